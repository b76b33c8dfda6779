#include "solver/flow/gates.hpp"

#include <algorithm>

#include "solver/flow/archive.hpp"
#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

/// In the energy norm. What is taken from a response errs by the square of this.
constexpr double loose_response = 3e-2;

struct HoldResponse {
  std::span<const Role> role;
  std::span<const int> ports;
  int gate;
  SetView free;
  std::span<double> response;

  WETOUT_HD void operator()(Index node) const {
    if (!free.contains(node)) response[node] = role[node] == Role::gate && ports[node] == gate ? 1 : 0;
  }
};

struct MutualConductance {
  OperatorView matrix;
  std::span<const double> a, b;

  WETOUT_HD double operator()(Index node) const {
    return a[node] == 0 ? 0 : a[node] * matrix.apply<double>(node, b);
  }
};

/// What leaves a gate's nodes, and its part of what the solve has left over at the others, which it will
/// have to make good. At the gate alone, a loose solve's error in a race-track could outweigh the flow.
struct GateOutflow {
  Balance balance;
  SetView free;
  std::span<const double> response, x, pores;  ///< with no x, only what has left so far
  bool with_room;

  WETOUT_HD double operator()(Index node) const {
    const bool is_gate = balance.role[node] == Role::gate;
    if (response[node] == 0 || !(is_gate || free.contains(node))) return 0;
    const double own = with_room && is_gate ? balance.room[node] + pores[node] : 0;
    if (x.empty()) return response[node] * (is_wet(balance.role[node]) ? balance.room[node] : own);
    if (is_gate) return own + balance.outflow(node, x);
    return response[node] *
           (balance.matrix.apply<double>(node, x) + (balance.sink.empty() ? 0 : balance.sink[node]));
  }
};

struct AddResponse {
  std::span<const Role> role;
  SetView free;
  double factor;
  std::span<const double> response;
  std::span<double> x;

  WETOUT_HD void operator()(Index node) const {
    if (free.contains(node) || role[node] == Role::gate) x[node] += factor * response[node];
  }
};

}  // namespace

Gates::Gates(Workspace& work, Equations& equations, Front& front)
    : work_(work), equations_(equations), front_(front) {
  for (int g = 0; g < count(work.process.gates); ++g) {
    if (work.process.gates[g].is_coupled()) coupled_.push_back({g, Array<double>(work.exec, work.size())});
  }
  conductances_.assign(coupled_.size(), std::vector<double>(coupled_.size()));
}

double Gates::source_value(int gate, const Phase& phase) const {
  const Process& process = work_.process;
  const Port& port = process.gates[gate];
  const double own = phase.is_step
                         ? integral_of_ratio(port.pressure, process.resin.viscosity, phase.start, phase.end)
                         : port.pressure.at(phase.end);
  return own + phase.scale() * (equations_.gravity.lift_at(port.level) - process.air_pressure);
}

std::vector<double> Gates::begin(const Phase& phase) {
  const Process& process = work_.process;
  values_.clear();
  for (int g = 0; g < count(process.gates); ++g) {
    double& potential = work_.state.gates[g].potential;
    const bool is_coupled = process.gates[g].is_coupled();
    values_.push_back(is_coupled ? phase.scale() * potential : source_value(g, phase));
    if (!is_coupled && !phase.is_step) potential = values_.back();
  }
  for (const Port& vent : process.vents)
    values_.push_back(phase.scale() * (vent.pressure.at(0) - process.air_pressure));
  return values_;
}

double Gates::outflow(const Coupled& coupled, std::span<const double> x, bool with_room) const {
  const GateOutflow sum{
      equations_.balance(), work_.matrix().free, coupled.response, x, work_.network.pores, with_room};
  return work_.comm.combine(reduce(work_.exec, work_.owned(), sum));
}

void Gates::respond() {
  const auto between = [&](const Coupled& a, const Coupled& b) {
    return work_.comm.combine(
        reduce(work_.exec, work_.owned(), MutualConductance{work_.matrix(), a.response, b.response}));
  };
  for (int k = 0; k < count(coupled_); ++k) {
    Coupled& coupled = coupled_[k];
    if (!is_open(coupled)) continue;
    for_each(
        work_.exec, work_.owned(),
        HoldResponse{work_.state.role, work_.ports, coupled.gate, work_.matrix().free, coupled.response});
    double& own = conductances_[k][k];
    // The tolerance goes by the last conductance, which was too large if the front has met a dense fabric.
    for (double last = never, tries = 0; own < last / 10 && tries < 3; ++tries) {
      last = own;
      front_.solve(coupled.response, {},
                   own > 0 ? Tolerance{.error_energy = loose_response * loose_response * own}
                           : Tolerance{.relative_residual = 1e-4});
      own = between(coupled, coupled);
    }
    for (int j = 0; j < k; ++j)
      conductances_[j][k] = conductances_[k][j] = is_open(coupled_[j]) ? between(coupled_[j], coupled) : 0;
    std::optional<double>& given = work_.state.gates[coupled.gate].given;
    if (!given) given = outflow(coupled, {}, true);
  }
}

double Gates::due_by(int gate, const Phase& phase) const {
  return work_.state.gates[gate].due +
         integral_of_ratio(work_.process.gates[gate].flow_rate.value_or(0), 1, phase.start, phase.end);
}

bool Gates::correct(std::span<double> x) {
  const Phase& phase = equations_.phase();
  const int size = count(coupled_);
  // Flows are volumes in a step, and rates times the viscosity at a moment.
  std::vector<double> flows(size), wanted(size, never), changes(size), sources(size);
  for (int k = 0; k < size; ++k) {
    const int g = coupled_[k].gate;
    if (!is_open(coupled_[k])) continue;
    const double before = phase.is_step ? work_.state.gates[g].given.value_or(0) : 0;
    flows[k] = outflow(coupled_[k], x, phase.is_step) - before;
    sources[k] = source_value(g, phase);
    const std::optional<Curve>& rate = work_.process.gates[g].flow_rate;
    if (rate)
      wanted[k] = phase.is_step ? std::max(0.0, due_by(g, phase) - before)
                                : rate->at(phase.end) * work_.process.resin.viscosity.at(phase.end);
  }
  const std::vector<double> first_flows = flows;

  // Each gate gives what is wanted, or what its source's pressure drives if that is less.
  for (int sweep = 0; sweep < (size == 1 ? 1 : 2000); ++sweep) {
    for (int k = 0; k < size; ++k) {
      const double own = conductances_[k][k];
      if (!is_open(coupled_[k]) || own <= 0) continue;
      const int g = coupled_[k].gate;
      const double hose = work_.process.gates[g].hose;
      const double to_limit = (sources[k] - hose * flows[k] - values_[g]) / (1 + hose * own);
      const double change = std::min((wanted[k] - flows[k]) / own, to_limit);
      coupled_[k].is_limited = change == to_limit;
      values_[g] += change;
      changes[k] += change;
      for (int j = 0; j < size; ++j) flows[j] += conductances_[j][k] * change;
    }
  }

  double moved = 0;
  double total = 0;
  for (int k = 0; k < size; ++k) {
    Coupled& coupled = coupled_[k];
    if (!is_open(coupled)) continue;
    for_each(work_.exec, work_.owned(),
             AddResponse{work_.state.role, work_.matrix().free, changes[k], coupled.response, x});
    GateState& gate = work_.state.gates[coupled.gate];
    coupled.given = gate.given.value_or(0) + flows[k];
    if (!phase.is_step) {
      gate.potential = values_[coupled.gate];
      gate.flow = flows[k] / work_.process.resin.viscosity.at(phase.end);
    }
    moved += std::abs(flows[k] - first_flows[k]);
    total += std::abs(flows[k]);
  }
  work_.matrix().halo.forward(x);
  return moved <= 0.2 * total;
}

void Gates::commit() {
  for (const Coupled& coupled : coupled_) {
    if (!is_open(coupled)) continue;
    const double due = due_by(coupled.gate, equations_.phase());
    work_.state.gates[coupled.gate].given = coupled.given;
    // A pump at its limit does not catch up later.
    work_.state.gates[coupled.gate].due = coupled.is_limited ? std::min(due, coupled.given) : due;
  }
}

void Gates::persist(Archive& archive) {
  for (Coupled& coupled : coupled_) {
    archive.field("response_" + std::to_string(coupled.gate), coupled.response);
    work_.matrix().halo.forward(coupled.response);
  }
  archive.record("responses", [&](Record& record) { record(conductances_); });
}

double Gates::drive() const {
  double most = 0;
  for (int g = 0; g < count(work_.state.gates); ++g) {
    if (work_.state.valves[g].is_open) most = std::max(most, std::abs(work_.state.gates[g].potential));
  }
  return most;
}

double Gates::pressure_of(int gate) const {
  return work_.process.air_pressure + work_.state.gates[gate].potential -
         equations_.gravity.lift_at(work_.process.gates[gate].bottom);
}

}  // namespace wetout
