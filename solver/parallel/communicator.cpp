#include "solver/parallel/communicator.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>

#include "mesh/index.hpp"
#include "mesh/input_error.hpp"
#include "solver/parallel/stopwatch.hpp"

namespace wetout {
namespace {

constexpr int tag = 0;
constexpr std::size_t largest_message = std::size_t{1} << 30U;  // MPI counts in int

/// Every wait comes here. MPI's own waits spin, which starves the awaited rank when cores are short;
/// this one soon offers its core, and sleeps through the long waits, such as for the mesh to be read.
void wait(std::span<MPI_Request> requests) {
  constexpr int eager_polls = 32;
  constexpr double long_wait = 0.01;  // [s]
  const Stopwatch watch;
  for (int polls = 0;; polls = std::min(polls + 1, eager_polls)) {
    int done = 0;
    MPI_Testall(count(requests), requests.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) return;
    if (polls < eager_polls) continue;
    if (watch.seconds() < long_wait) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
}

/// Starts a nonblocking MPI call, whose last argument is its request, and waits for it.
template <class Call, class... Arguments>
void call_and_wait(Call call, Arguments... arguments) {
  MPI_Request request = MPI_REQUEST_NULL;
  call(arguments..., &request);
  wait({&request, 1});
}

template <class Byte, class Post>
void in_pieces(std::span<Byte> bytes, Post post) {
  for (std::size_t done = 0; done < bytes.size(); done += largest_message) {
    post(bytes.data() + done, static_cast<int>(std::min(largest_message, bytes.size() - done)));
  }
}

}  // namespace

Communicator::Communicator(MPI_Comm comm) : comm_(comm) {
  MPI_Comm_rank(comm, &rank_);
  MPI_Comm_size(comm, &size_);
}

void Communicator::Transfers::send(int to, std::span<const std::byte> bytes) {
  in_pieces(bytes, [&](const std::byte* data, int size) {
    MPI_Isend(data, size, MPI_BYTE, to, tag, comm_, &requests_.emplace_back());
  });
}

void Communicator::Transfers::receive(int from, std::span<std::byte> bytes) {
  in_pieces(bytes, [&](std::byte* data, int size) {
    MPI_Irecv(data, size, MPI_BYTE, from, tag, comm_, &requests_.emplace_back());
  });
}

void Communicator::Transfers::finish() {
  wait(requests_);
  requests_.clear();
}

void Communicator::broadcast_bytes(std::span<std::byte> bytes, int from) const {
  in_pieces(bytes,
            [&](std::byte* data, int size) { call_and_wait(MPI_Ibcast, data, size, MPI_BYTE, from, comm_); });
}

void Communicator::gather_bytes(std::span<std::byte> all) const {
  call_and_wait(MPI_Iallgather, MPI_IN_PLACE, 0, MPI_BYTE, all.data(), count(all) / size_, MPI_BYTE, comm_);
}

void Communicator::sum(std::span<double> values) const {
  if (size_ == 1 || values.empty()) return;
  call_and_wait(MPI_Iallreduce, MPI_IN_PLACE, values.data(), count(values), MPI_DOUBLE, MPI_SUM, comm_);
}

std::vector<std::size_t> Communicator::swap_sizes(const std::vector<std::size_t>& sizes) const {
  std::vector<std::size_t> theirs(size_);
  constexpr int bytes = sizeof(std::size_t);
  call_and_wait(MPI_Ialltoall, sizes.data(), bytes, MPI_BYTE, theirs.data(), bytes, MPI_BYTE, comm_);
  return theirs;
}

void Communicator::fail_together(const std::function<void()>& work) const {
  std::string message;
  try {
    work();
  } catch (const InputError& error) {
    message = error.what();
  }
  const std::vector<int> failed = gather(static_cast<int>(!message.empty()));
  const auto first = std::ranges::find(failed, 1);
  if (first == failed.end()) return;
  broadcast(message, static_cast<int>(first - failed.begin()));
  throw InputError(message);
}

}  // namespace wetout
