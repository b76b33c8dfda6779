#include "solver/parallel/communicator.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>
#include <utility>

#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include "mesh/index.hpp"
#include "mesh/input_error.hpp"
#include "solver/parallel/stopwatch.hpp"

namespace wetout {
namespace {

using Meeting = Account::Entry::Meeting;

constexpr int tag = 0;
constexpr std::size_t largest_message = std::size_t{1} << 30U;  // MPI counts in int

/// Every wait comes here. MPI's own waits spin, which starves the awaited rank when cores are short;
/// this one soon offers its core, and sleeps through the long waits, such as for the mesh to be read.
void wait(std::span<MPI_Request> requests) {
  constexpr int eager_polls = 32;
  constexpr double long_wait = 0.01;  // [s]
  if (requests.empty()) return;
  const Stopwatch watch;
  for (int polls = 0;; polls = std::min(polls + 1, eager_polls)) {
    int done = 0;
    MPI_Testall(count(requests), requests.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) return;
    if (polls < eager_polls) continue;
    if (watch.seconds() < long_wait) {
      std::this_thread::yield();
    } else {
      // A rank that is idle must not keep disturbing the others' threads.
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(watch.seconds() / 100, 2e-3)));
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
  if (comm == MPI_COMM_SELF) return;  // it then makes no MPI call, so any thread may have one of its own
  MPI_Comm_rank(comm, &rank_);
  MPI_Comm_size(comm, &size_);
}

Communicator::Transfers::~Transfers() {
  for (MPI_Request& request : requests_) {
    if (request != MPI_REQUEST_NULL) MPI_Cancel(&request);
  }
}

void Communicator::Transfers::send(int to, std::span<const std::byte> bytes) {
  const double begin = Account::now();
  if (bytes.empty()) return;
  bytes_ += static_cast<double>(bytes.size());
  in_pieces(bytes, [&](const std::byte* data, int size) {
    MPI_Isend(data, size, MPI_BYTE, to, tag, comm_, &requests_.emplace_back());
  });
  account_.count_seconds(Activity::halo, Account::now() - begin);  // a short message leaves within the call
}

void Communicator::Transfers::receive(int from, std::span<std::byte> bytes) {
  in_pieces(bytes, [&](std::byte* data, int size) {
    MPI_Irecv(data, size, MPI_BYTE, from, tag, comm_, &requests_.emplace_back());
  });
}

void Communicator::Transfers::finish(Meeting meeting) {
  const Account::Entry entry(account_, Activity::halo, std::exchange(bytes_, 0), meeting);
  wait(requests_);
  requests_.clear();
}

std::optional<Communicator> Communicator::subset(bool takes_part) const {
  std::ignore = any(true);  // MPI's own wait would spin
  settle_account();
  MPI_Comm some = MPI_COMM_NULL;
  MPI_Comm_split(comm_, takes_part ? 0 : MPI_UNDEFINED, rank_, &some);
  if (!takes_part) return std::nullopt;
  Communicator part(some);
  part.owned_.reset(new MPI_Comm(some), [](MPI_Comm* comm) {
    if (std::uncaught_exceptions() == 0)
      MPI_Comm_free(comm);  // it is collective, and the others may not come
    delete comm;
  });
  *part.account_ = *account_;
  return part;
}

Spending Communicator::settle_account() const {
  Account& own = *account_;
  if (size_ > 1) {
    const auto largest = [&](std::span<double> values) {
      call_and_wait(MPI_Iallreduce, MPI_IN_PLACE, values.data(), count(values), MPI_DOUBLE, MPI_MAX, comm_);
    };
    double exchanges = count(own.exchanges_);
    {
      const Account::Entry entry(own, Activity::reductions, 0, Meeting::barrier);
      largest({&exchanges, 1});
    }
    own.exchanges_.resize(static_cast<std::size_t>(exchanges));
    const Account::Entry entry(own, Activity::reductions);
    std::vector<Account::Visit> roots = own.reductions_;
    call_and_wait(MPI_Ibcast, roots.data(), count(std::as_bytes(std::span(roots))), MPI_BYTE, 0, comm_);
    own.lead_ = own.lead_over(roots);
    std::vector<double> arrivals;
    for (const auto* visits : {&own.reductions_, &own.exchanges_}) {
      for (const Account::Visit& visit : *visits) arrivals.push_back(visit.begin - own.lead_);
    }
    largest(arrivals);
    own.split_off_waiting(own.exchanges_, Activity::halo, arrivals.data() + own.reductions_.size());
    own.split_off_waiting(own.reductions_, Activity::reductions, arrivals.data());
  }
  for (; own.settled_events_ < own.events_.size(); ++own.settled_events_) {
    own.events_[own.settled_events_].begin -= own.lead_;
    own.events_[own.settled_events_].end -= own.lead_;
  }
  return own.spending();
}

template <class Call>
void Communicator::meet(double bytes, Meeting meeting, Call call) const {
  // Often enough that little is kept, and that hosts' clocks have no time to drift apart.
  constexpr std::size_t most_unsettled = 1024;
  if (size_ == 1) return;
  if (account_->reductions_.size() >= most_unsettled) settle_account();
  const Account::Entry entry(*account_, Activity::reductions, bytes, meeting);
  call();
}

void Communicator::broadcast_bytes(std::span<std::byte> bytes, int from) const {
  in_pieces(bytes, [&](std::byte* data, int size) {
    meet(size, Meeting::loose, [&] { call_and_wait(MPI_Ibcast, data, size, MPI_BYTE, from, comm_); });
  });
}

void Communicator::gather_bytes(std::span<std::byte> all) const {
  const int each = count(all) / size_;
  meet(each, Meeting::barrier,
       [&] { call_and_wait(MPI_Iallgather, MPI_IN_PLACE, 0, MPI_BYTE, all.data(), each, MPI_BYTE, comm_); });
}

void Communicator::sum(std::span<double> values) const {
  if (values.empty()) return;
  meet(static_cast<double>(values.size_bytes()), Meeting::barrier, [&] {
    call_and_wait(MPI_Iallreduce, MPI_IN_PLACE, values.data(), count(values), MPI_DOUBLE, MPI_SUM, comm_);
  });
}

std::vector<std::size_t> Communicator::swap_sizes(const std::vector<std::size_t>& sizes) const {
  std::vector<std::size_t> theirs = sizes;
  constexpr int bytes = sizeof(std::size_t);
  meet(bytes * size_, Meeting::barrier, [&] {
    call_and_wait(MPI_Ialltoall, sizes.data(), bytes, MPI_BYTE, theirs.data(), bytes, MPI_BYTE, comm_);
  });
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

bool mpi_takes_device_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || (defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40000000)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

}  // namespace wetout
