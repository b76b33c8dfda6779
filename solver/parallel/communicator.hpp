#pragma once
#include <mpi.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "solver/parallel/account.hpp"

namespace wetout {

/// A group of MPI ranks. It does not own the MPI communicator that it is given, and nothing else may send on
/// that while a call is under way. Values travel as plain bytes. All but `send` and `receive` are collective.
class Communicator {
 public:
  explicit Communicator(MPI_Comm comm);

  [[nodiscard]] MPI_Comm handle() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// The rank that reads the input and speaks to the user.
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// Of the ranks that take part, in their order; the others get none. It goes on from a copy of the account.
  [[nodiscard]] std::optional<Communicator> subset(bool takes_part) const;

  /// Copies of a communicator share it.
  [[nodiscard]] Account& account() const { return *account_; }
  [[nodiscard]] std::shared_ptr<Account> shared_account() const { return account_; }
  /// Compares the ranks' times, to tell waiting from communicating, and returns this rank's spending so far.
  Spending settle_account() const;

  /// Messages under way. `finish` completes them; until then their buffers must stay as they are.
  class Transfers {
   public:
    explicit Transfers(const Communicator& comm) : comm_(comm.comm_), account_(*comm.account_) {}
    Transfers(const Transfers&) = delete;
    Transfers& operator=(const Transfers&) = delete;
    /// Calls off what a failure has left under way, since its buffers are about to go.
    ~Transfers();

    void send(int to, std::span<const std::byte> bytes);
    void receive(int from, std::span<std::byte> bytes);
    void finish(Account::Entry::Meeting meeting = Account::Entry::Meeting::none);

   private:
    MPI_Comm comm_;
    Account& account_;
    double bytes_ = 0;  ///< sent
    std::vector<MPI_Request> requests_;
  };

  template <class T>
  void send(int to, const std::vector<T>& values) const {
    const std::size_t size = values.size();
    Transfers transfers(*this);
    transfers.send(to, std::as_bytes(std::span(&size, 1)));
    transfers.send(to, std::as_bytes(std::span(values)));
    transfers.finish();
  }

  template <class T>
  void receive(int from, std::vector<T>& values) const {
    std::size_t size = 0;
    Transfers transfers(*this);
    transfers.receive(from, std::as_writable_bytes(std::span(&size, 1)));
    transfers.finish();
    values.resize(size);
    transfers.receive(from, std::as_writable_bytes(std::span(values)));
    transfers.finish();
  }

  /// Copies one rank's vector or string to all.
  template <class Container>
  void broadcast(Container& values, int from = 0) const {
    std::size_t size = values.size();
    broadcast_bytes(std::as_writable_bytes(std::span(&size, 1)), from);
    values.resize(size);
    broadcast_bytes(std::as_writable_bytes(std::span(values)), from);
  }

  /// That rank's value.
  template <class T>
  [[nodiscard]] T value_of(int rank, T value) const {
    broadcast_bytes(std::as_writable_bytes(std::span(&value, 1)), rank);
    return value;
  }

  /// Every rank's value, in the order of the ranks.
  template <class T>
  [[nodiscard]] std::vector<T> gather(const T& value) const {
    std::vector<T> values(size_, value);
    gather_bytes(std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// Merges the ranks' values with +, as a reduction does, to the same bits on every rank.
  template <class T>
  [[nodiscard]] T combine(const T& value) const {
    if (size_ == 1) return value;
    const std::vector<T> values = gather(value);
    return std::accumulate(values.begin(), values.end(), T{});
  }

  [[nodiscard]] bool any(bool flag) const { return combine(static_cast<int>(flag)) > 0; }

  /// Adds up arrays of equal length, in place.
  void sum(std::span<double> values) const;

  /// Sends `outgoing[r]` to rank r, and returns what each rank sent here.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> deliver(std::vector<std::vector<T>> outgoing) const {
    std::vector<std::size_t> sizes(size_);
    for (int other = 0; other < size_; ++other) sizes[other] = outgoing[other].size();
    sizes = swap_sizes(sizes);
    std::vector<std::vector<T>> incoming(size_);
    incoming[rank_] = std::move(outgoing[rank_]);
    Transfers transfers(*this);
    for (int other = 0; other < size_; ++other) {
      if (other == rank_) continue;
      incoming[other].resize(sizes[other]);
      transfers.receive(other, std::as_writable_bytes(std::span(incoming[other])));
      transfers.send(other, std::as_bytes(std::span(outgoing[other])));
    }
    transfers.finish();
    return incoming;
  }

  /// All ranks' values, rank after rank. For short lists.
  template <class T>
  [[nodiscard]] std::vector<T> concatenate(const std::vector<T>& values) const {
    std::vector<T> all;
    for (const std::vector<T>& some : deliver(std::vector(size_, values))) {
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }

  /// All ranks' values, rank after rank, on the root. The others get none.
  template <class T>
  [[nodiscard]] std::vector<T> collect(std::vector<T> values) const {
    if (!is_root()) {
      send(0, values);
      return {};
    }
    std::vector<T> more;
    for (int other = 1; other < size_; ++other) {
      receive(other, more);
      values.insert(values.end(), more.begin(), more.end());
    }
    return values;
  }

  /// Runs work that does not communicate, or that fails on all the ranks it involves. If it throws InputError
  /// on any rank, the first such rank's error is thrown on all, so that none is left waiting and one can
  /// report it.
  void fail_together(const std::function<void()>& work) const;

 private:
  void broadcast_bytes(std::span<std::byte> bytes, int from) const;
  void gather_bytes(std::span<std::byte> all) const;
  [[nodiscard]] std::vector<std::size_t> swap_sizes(const std::vector<std::size_t>& sizes) const;
  /// Runs a collective call, and books it.
  template <class Call>
  void meet(double bytes, Account::Entry::Meeting meeting, Call call) const;

  MPI_Comm comm_;
  std::shared_ptr<MPI_Comm> owned_;  ///< a subset's, which its last copy frees
  std::shared_ptr<Account> account_ = std::make_shared<Account>();
  int rank_ = 0;
  int size_ = 1;
};

/// Whether the MPI library says that it can send from and receive into a GPU's memory.
bool mpi_takes_device_memory();

}  // namespace wetout
