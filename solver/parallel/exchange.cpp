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
    : comm_(comm), exec_(&exec), routes_(std::move(routes)) {
  std::erase_if(routes_, [](const Route& route) { return route.send.empty() && route.receive.empty(); });
  const auto lay_out = [&](Side& side, std::vector<Index> Route::*list) {
    std::vector<Index> positions;
    for (const Route& route : routes_) {
      positions.insert(positions.end(), (route.*list).begin(), (route.*list).end());
      side.starts.push_back(count(positions));
    }
    side.positions = Array<Index>(exec, positions);
    side.buffer = Array<std::uint64_t>(exec, positions.size(), Executor::Memory::shared);
  };
  lay_out(sent_, &Route::send);
  lay_out(received_, &Route::receive);
}

void Exchange::transfer(Side& from, Side& to, std::size_t entry_size) {
  const auto bytes = [&](Side& side, Index route) {
    return std::span(as<std::byte>(side.buffer) + side.starts[route] * entry_size,
                     (side.starts[route + 1] - side.starts[route]) * entry_size);
  };
  exec_->synchronize();  // the packing is done, and so is the last exchange's unpacking
  Communicator::Transfers transfers(comm_.value());
  for (Index route = 0; route < count(routes_); ++route) {
    transfers.receive(routes_[route].rank, bytes(to, route));
    transfers.send(routes_[route].rank, bytes(from, route));
  }
  transfers.finish();
}

template <std::size_t Size>
void Exchange::forward_words(void* values) {
  using T = Word<Size>;
  for_each(*exec_, count(sent_.positions),
           Pack<T>{sent_.positions, static_cast<T*>(values), as<T>(sent_.buffer)});
  transfer(sent_, received_, Size);
  for_each(*exec_, count(received_.positions),
           Unpack<T>{received_.positions, as<T>(received_.buffer), static_cast<T*>(values)});
}

template void Exchange::forward_words<1>(void*);
template void Exchange::forward_words<4>(void*);
template void Exchange::forward_words<8>(void*);

void Exchange::forward(RowSet& set) {
  if (routes_.empty()) return;
  for_each(*exec_, count(sent_.positions), PackSet{sent_.positions, set, as<bool>(sent_.buffer)});
  transfer(sent_, received_, sizeof(bool));
  for_each(*exec_, count(received_.positions),
           UnpackSet{received_.positions, as<bool>(received_.buffer), set});
}

void Exchange::sum_back(std::span<double> values) {
  if (routes_.empty()) return;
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
