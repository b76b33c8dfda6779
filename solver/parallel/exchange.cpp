#include "solver/parallel/exchange.hpp"

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

template <std::size_t Size>
struct alignas(Size) Word {
  std::byte bytes[Size];
};

template <class T>
struct Pack {
  std::span<const Index> positions;
  const T* values;
  T* buffer;

  WETOUT_HD void operator()(Index k) const { buffer[k] = values[positions[k]]; }
};

template <class T>
struct Unpack {
  std::span<const Index> positions;
  const T* buffer;
  T* values;

  WETOUT_HD void operator()(Index k) const { values[positions[k]] = buffer[k]; }
};

struct PackSet {
  std::span<const Index> positions;
  SetView set;
  bool* buffer;

  WETOUT_HD void operator()(Index k) const { buffer[k] = set.contains(positions[k]); }
};

struct UnpackSet {
  std::span<const Index> positions;
  const bool* buffer;
  SetView set;

  WETOUT_HD void operator()(Index k) const { set.assign(positions[k], buffer[k]); }
};

struct UnpackAdding {
  std::span<const Index> positions;
  const double* buffer;
  double* values;

  WETOUT_HD void operator()(Index k) const { values[positions[k]] += buffer[k]; }
};

template <class T>
T* as(Array<std::uint64_t>& buffer) {
  return reinterpret_cast<T*>(buffer.data());
}

}  // namespace

Exchange::Exchange(const Communicator& comm, Executor& exec, std::vector<Route> routes)
    : comm_(comm), exec_(&exec), route_(exec.halo_route()), routes_(std::move(routes)) {
  std::erase_if(routes_, [](const Route& route) { return route.send.empty() && route.receive.empty(); });
  const bool packs_on_gpu = exec.is_gpu() && (route_ == HaloRoute::pinned || route_ == HaloRoute::device);
  const auto lay_out = [&](Side& side, std::vector<Index> Route::* list) {
    std::vector<Index> positions;
    for (const Route& route : routes_) {
      positions.insert(positions.end(), (route.*list).begin(), (route.*list).end());
      side.starts.push_back(count(positions));
    }
    side.positions = Array<Index>(exec, positions);
    side.buffer = Array<std::uint64_t>(exec, positions.size(),
                                       packs_on_gpu ? Executor::Memory::own : Executor::Memory::shared);
    if (packs_on_gpu && route_ == HaloRoute::pinned)
      side.staged = Array<std::uint64_t>(exec, positions.size(), Executor::Memory::shared);
  };
  lay_out(sent_, &Route::send);
  lay_out(received_, &Route::receive);
}

bool Exchange::sits_out() {
  if (routes_.empty() && comm_ && comm_->size() > 1) comm_->account().skip_exchange();
  return routes_.empty();
}

void Exchange::transfer(Side& from, Side& to, std::size_t entry_size,
                        const std::function<void()>& meanwhile) {
  const auto bytes = [&](Side& side, Index route) {
    return std::span(
        as<std::byte>(side.staged.size() > 0 ? side.staged : side.buffer) + side.starts[route] * entry_size,
        (side.starts[route + 1] - side.starts[route]) * entry_size);
  };
  if (from.staged.size() > 0)
    exec_->copy_later(from.staged.data(), from.buffer.data(), from.staged.size() * entry_size);
  // A GPU takes its work and lets the host go on, so it is given that first; a CPU does it once the messages
  // are out. Either wait is for the packing, and so for the last exchange's unpacking too.
  if (meanwhile && exec_->is_gpu()) {
    exec_->set_mark();
    meanwhile();
    exec_->await_mark();
  } else {
    exec_->synchronize();
  }
  Communicator::Transfers transfers(comm_.value());
  for (Index route = 0; route < count(routes_); ++route) {
    transfers.receive(routes_[route].rank, bytes(to, route));
    transfers.send(routes_[route].rank, bytes(from, route));
  }
  if (meanwhile && !exec_->is_gpu()) meanwhile();
  transfers.finish(Account::Entry::Meeting::loose);
  if (to.staged.size() > 0)
    exec_->copy_later(to.buffer.data(), to.staged.data(), to.staged.size() * entry_size);
}

template <std::size_t Size>
void Exchange::forward_words(void* values, const std::function<void()>& meanwhile) {
  using T = Word<Size>;
  if (sits_out()) return;
  for_each(*exec_, count(sent_.positions),
           Pack<T>{sent_.positions, static_cast<T*>(values), as<T>(sent_.buffer)});
  transfer(sent_, received_, Size, meanwhile);
  for_each(*exec_, count(received_.positions),
           Unpack<T>{received_.positions, as<T>(received_.buffer), static_cast<T*>(values)});
}

template void Exchange::forward_words<1>(void*, const std::function<void()>&);
template void Exchange::forward_words<4>(void*, const std::function<void()>&);
template void Exchange::forward_words<8>(void*, const std::function<void()>&);

void Exchange::forward(RowSet& set) {
  if (sits_out()) return;
  for_each(*exec_, count(sent_.positions), PackSet{sent_.positions, set, as<bool>(sent_.buffer)});
  transfer(sent_, received_, sizeof(bool));
  for_each(*exec_, count(received_.positions),
           UnpackSet{received_.positions, as<bool>(received_.buffer), set});
}

void Exchange::sum_back(std::span<double> values) {
  if (sits_out()) return;
  for_each(*exec_, count(received_.positions),
           Pack<double>{received_.positions, values.data(), as<double>(received_.buffer)});
  transfer(received_, sent_, sizeof(double));
  // Route by route, because several ranks may add to one entry.
  for (Index route = 0; route < count(routes_); ++route) {
    for_each(*exec_, {sent_.starts[route], sent_.starts[route + 1]},
             UnpackAdding{sent_.positions, as<double>(sent_.buffer), values.data()});
  }
}

}  // namespace wetout
