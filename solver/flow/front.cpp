#include "solver/flow/front.hpp"

#include "solver/parallel/kernels.hpp"
#include "solver/parallel/tune.hpp"

namespace wetout {
namespace {

/// The front is close enough when no node on it is off by more than this many of its own pore volumes.
const double slack = TUNE("SLACK", 2.0);
constexpr int most_passes = 20;

struct Mismatch {
  Largest overflow, shortfall;  ///< in pore volumes
  Index over = 0, under = 0;

  WETOUT_HD Mismatch operator+(const Mismatch& other) const {
    return {overflow + other.overflow, shortfall + other.shortfall, over + other.over, under + other.under};
  }
};

/// Finds what the present w leaves over or short at the front, for the spill to act on.
struct Assess {
  OperatorView matrix;
  std::span<const double> w, room, pores;
  std::span<Role> role;
  std::span<float> capacity, shortfall;

  WETOUT_HD Mismatch operator()(Index node) const {
    shortfall[node] = 0;
    // A node that the last step left overfull is never taken back, so it always gets wet.
    if (role[node] == Role::fresh) role[node] = room[node] > 0 ? Role::trial : Role::wet;
    if (role[node] == Role::trial) capacity[node] = static_cast<float>(room[node]);
    if (role[node] != Role::dry && role[node] != Role::vent) return {};

    const double after = room[node] + matrix.apply<double>(node, w);
    // Resin lost through a negative conductance is part of the answer, and no shortfall.
    const double drawn = matrix.edges.sum(node, {}, [&](float c, Index other) {
      return larger(c, 0.0F) * larger(-w[other], 0.0);
    });
    const double lacking = smaller(after - (role[node] == Role::vent ? room[node] : larger(room[node], 0.0)), drawn);
    const double overflow = role[node] == Role::dry ? -after : 0;
    capacity[node] = static_cast<float>(after);
    shortfall[node] = static_cast<float>(larger(lacking, 0.0));
    return {{overflow / pores[node]}, {lacking / pores[node]}, overflow > slack * pores[node], lacking > slack * pores[node]};
  }
};

struct DryIfEarly {
  std::span<const double> w;
  std::span<Role> role;

  WETOUT_HD void operator()(Index node) const {
    if (role[node] == Role::trial && w[node] < 0) role[node] = Role::dry;
  }
};

struct FollowRole {
  std::span<const Role> role;
  SetView wet;
  std::span<double> w;

  WETOUT_HD void operator()(Index node) const {
    wet.assign(node, is_wet(role[node]));
    if (role[node] == Role::dry) w[node] = 0;
  }
};

struct CloseNode {
  SparseView edges;
  std::span<const double> room, pores;
  SetView wet, band;
  std::span<Role> role;
  std::span<float> capacity;
  std::span<const double> pressure;

  WETOUT_HD void operator()(Index node) const {
    if (is_wet(role[node])) {
      role[node] = Role::wet;
      return band.erase(node);
    }
    capacity[node] = static_cast<float>(room[node]);
    bool is_fed = role[node] == Role::gate || room[node] != pores[node];
    for (const Index at : edges.entries(node)) {
      is_fed = is_fed || wet.contains(edges.columns[at]) || pressure[edges.columns[at]] != 0;
    }
    if (!is_fed) band.erase(node);
  }
};

}  // namespace

Front::Front(const Communicator& comm, Executor& exec, Network& network, State& state, SolverOptions options)
    : comm_(comm),
      exec_(exec),
      network_(network),
      state_(state),
      solver_(comm, exec, network.conductance, options),
      spill_(comm, exec, network, state) {
  solver_.hold_all();
}

void Front::solve(std::span<double> x, std::span<const double> sink, double tolerance) {
  ++state_.solves;
  const int its = solver_.solve(x, sink, {.error_energy = tolerance});
  state_.iterations += its;
  if (TUNE("VERBOSE", 0) > 1) fprintf(stderr, " [%d]", its);
}

bool Front::follow_roles(std::span<double> w) {
  Operator& matrix = network_.conductance;
  for_each(exec_, state_.band.below(matrix.owned), FollowRole{state_.role, state_.wet, w});
  const Operator::Change change = solver_.set_free(state_.wet);
  state_.band.insert(matrix.changed.below(matrix.owned));
  wet_nodes_ = change.free;
  return change.toggled > 0;
}

void Front::settle(std::span<double> w, double tolerance) {
  Operator& matrix = network_.conductance;
  const Rows band = state_.band.below(matrix.owned);
  for (int pass = 0;; ++pass) {
    const Mismatch off = comm_.combine(
        reduce(exec_, band, Assess{matrix, w, state_.room, network_.pores, state_.role, spill_.capacity, spill_.shortfall}));
    if (TUNE("VERBOSE", 0) > 1) fprintf(stderr, " (+%.0f/%d -%.0f/%d)", off.overflow.value, off.over, off.shortfall.value, off.under);
    if (pass == most_passes || (pass > 0 && (off.overflow + off.shortfall).value <= slack)) break;
    matrix.halo.forward(state_.role);
    if (off.overflow.value > 0) spill_.advance();
    if (off.shortfall.value > 0) spill_.retreat();
    if (!follow_roles(w) && pass > 0) break;
    solve(w, state_.room, tolerance);
  }
  for_each(exec_, band, DryIfEarly{w, state_.role});
  if (follow_roles(w)) matrix.halo.forward(w);
}

void Front::close_step() {
  Operator& matrix = network_.conductance;
  const Rows band = state_.band.below(matrix.owned);
  for_each(exec_, band,
           CloseNode{matrix.edges, state_.room, network_.pores, state_.wet, state_.band, state_.role, spill_.capacity, state_.pressure});
}

}  // namespace wetout
