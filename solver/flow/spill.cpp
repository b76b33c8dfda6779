#include "solver/flow/spill.hpp"

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

/// Asking whether the cascade has ended costs as much as a layer, so it is not asked after each.
constexpr int layers_in_a_batch = 4;

struct SeedOverflow {
  std::span<const float> capacity;
  std::span<Role> role;
  SetView givers;

  WETOUT_HD void operator()(Index node) const {
    if (role[node] != Role::dry || capacity[node] >= 0) return;
    role[node] = Role::fresh;
    givers.insert(node);
  }
};

struct SeedShortfall {
  std::span<const float> shortfall;
  std::span<float> capacity;
  SetView givers;

  WETOUT_HD void operator()(Index node) const {
    if (shortfall[node] <= 0) return;
    capacity[node] = -shortfall[node];
    givers.insert(node);
  }
};

struct Takers {
  SparseView edges;
  std::span<const Role> role;
  Role from;
  SetView marked;

  /// Marks the neighbours that take from a node, and returns the conductance to them. A vent takes its
  /// part of an overflow, and that goes no further.
  WETOUT_HD float mark_round(Index node) const {
    return edges.sum(node, {}, [&](float c, Index other) {
      const Role theirs = role[other];
      if (c > 0 && theirs == from) marked.insert(other);
      return c > 0 && (theirs == from || (theirs == Role::vent && from == Role::dry)) ? c : 0.0F;
    });
  }
};

struct HandOn {
  Takers takers;
  std::span<const float> capacity;
  std::span<float> share;
  SetView givers;

  WETOUT_HD void operator()(Index node) const {
    givers.erase(node);
    const float conductance = takers.mark_round(node);
    share[node] = conductance > 0 ? -capacity[node] / conductance : 0;
  }
};

struct HandOnFromGhost {
  Takers takers;
  std::span<const float> share;

  WETOUT_HD void operator()(Index ghost) const {
    if (share[ghost] > 0) takers.mark_round(ghost);
  }
};

/// Shares stay as they are for the whole cascade, so the sum is all that the node has been handed so far.
struct Take {
  SparseView edges;
  std::span<const float> share;
  Role to;
  std::span<float> capacity;
  std::span<Role> role;
  SetView takers, givers, band;

  WETOUT_HD void operator()(Index node) const {
    takers.erase(node);
    const float taken = edges.sum(node, {}, [&](float c, Index other) { return larger(c, 0.0F) * share[other]; });
    if (taken <= capacity[node]) return;
    capacity[node] -= taken;
    role[node] = to;
    givers.insert(node);
    band.insert(node);
  }
};

struct ClearShare {
  std::span<float> share;

  WETOUT_HD void operator()(Index node) const { share[node] = 0; }
};

struct CopyRoom {
  std::span<const double> room;
  std::span<float> capacity;

  WETOUT_HD void operator()(Index node) const { capacity[node] = static_cast<float>(room[node]); }
};

}  // namespace

Spill::Spill(const Communicator& comm, Executor& exec, Network& network, State& state)
    : capacity(exec, network.conductance.owned),
      shortfall(exec, network.conductance.owned),
      comm_(comm),
      exec_(exec),
      graph_(network.conductance),
      state_(state),
      share_(exec, graph_.size()),
      givers_(exec, graph_.owned),
      takers_(exec, graph_.size()) {
  for_each(exec, graph_.owned, CopyRoom{state.room, capacity});
  for (Direction* direction : {&forward_, &backward_}) {
    direction->layers = [this, direction] {
      for (int layer = 0; layer < layers_in_a_batch; ++layer) pass_one_layer(direction->from, direction->to);
    };
    if (comm.size() == 1) direction->layers = exec.record(direction->layers);
  }
}

void Spill::advance() {
  for_each(exec_, state_.band.below(graph_.owned), SeedOverflow{capacity, state_.role, givers_});
  graph_.halo.forward(state_.role);
  cascade(forward_);
}

void Spill::retreat() {
  for_each(exec_, state_.band.below(graph_.owned), SeedShortfall{shortfall, capacity, givers_});
  cascade(backward_);
}

void Spill::cascade(Direction& direction) {
  do {
    direction.layers();
  } while (comm_.any(givers_.size() > 0));
  for_each(exec_, state_.band.below(graph_.owned), ClearShare{share_});
}

void Spill::pass_one_layer(Role from, Role to) {
  const Takers takers{graph_.edges, state_.role, from, takers_};
  for_each(exec_, givers_.all(), HandOn{takers, capacity, share_, givers_});
  graph_.halo.forward(share_);
  for_each(exec_, {graph_.owned, graph_.size()}, HandOnFromGhost{takers, share_});
  for_each(exec_, takers_.below(graph_.owned),
           Take{graph_.edges, share_, to, capacity, state_.role, takers_, givers_, state_.band});
  graph_.halo.forward(state_.role);
}

}  // namespace wetout
