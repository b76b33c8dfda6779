#pragma once
#include "mesh/index.hpp"
#include "solver/parallel/communicator.hpp"

namespace wetout {

/// Brings values from where their ids are held to where they are wanted, on whichever rank. Each rank holds
/// as many as it wants. All calls are collective.
class IdShuffle {
 public:
  IdShuffle(const Communicator& comm, std::span<const Id> held, std::span<const Id> wanted);

  /// Whether the two lists have the same ids over all ranks. If not, nothing may be applied.
  [[nodiscard]] bool is_complete() const { return is_complete_; }

  template <class T>
  void apply(std::span<T> values) const {
    if (sent_.empty()) return;
    std::vector<std::vector<T>> outgoing(sent_.size());
    for (int rank = 0; rank < count(sent_); ++rank) {
      for (const Index at : sent_[rank]) outgoing[rank].push_back(values[at]);
    }
    const std::vector<std::vector<T>> incoming = comm_.deliver(std::move(outgoing));
    for (int rank = 0; rank < count(received_); ++rank) {
      for (Index k = 0; k < count(received_[rank]); ++k) values[received_[rank][k]] = incoming[rank][k];
    }
  }

 private:
  Communicator comm_;
  bool is_complete_ = true;
  std::vector<std::vector<Index>> sent_, received_;  ///< for each rank; none if all is in its place
};

}  // namespace wetout
