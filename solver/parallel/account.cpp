#include "solver/parallel/account.hpp"

#include <algorithm>
#include <chrono>
#include <string_view>
#include <utility>

namespace wetout {

Spending& Spending::add(const Spending& other, double factor) {
  for (std::size_t k = 0; k < items.size(); ++k) {
    items[k].seconds += factor * other.items[k].seconds;
    items[k].bytes += factor * other.items[k].bytes;
    items[k].calls += factor * other.items[k].calls;
  }
  syncs += factor * other.syncs;
  solver_seconds += factor * other.solver_seconds;
  solver_flops += factor * other.solver_flops;
  return *this;
}

double Account::now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Account::Entry::Entry(Account& account, Activity activity, double bytes, Meeting meeting)
    : account_(account), activity_(activity), meeting_(meeting), begin_(now()) {
  push_range(activity_names[std::to_underlying(activity)]);
  if (account.depth_++ > 0) return;
  account.spent_[activity].bytes += bytes;
  ++account.spent_[activity].calls;
}

Account::Entry::~Entry() {
  pop_range();
  const double end = now();
  const bool is_booked = --account_.depth_ == 0;
  if (is_booked) account_.spent_[activity_].seconds += end - begin_;
  if (meeting_ != Meeting::none) {
    (activity_ == Activity::halo ? account_.exchanges_ : account_.reductions_)
        .push_back({begin_, end, meeting_ == Meeting::barrier, is_booked});
  } else if (is_booked) {
    account_.trace(activity_names[static_cast<std::size_t>(activity_)], begin_, end);
  }
}

Account::Phase::Phase(Account& account, const char* name) : account_(account), name_(name), begin_(now()) {
  push_range(name);
}

Account::Phase::~Phase() {
  pop_range();
  account_.trace(name_, begin_, now());
}

void Account::count_solve(double seconds, double bytes, double flops) {
  spent_.solver_seconds += seconds;
  spent_[Activity::kernels].bytes += bytes;
  spent_.solver_flops += flops;
}

Spending Account::spending() const {
  Spending spent = spent_;
  double rest = now() - opened_;
  for (const Spending::Item& item : spent.items) rest -= item.seconds;
  spent[Activity::kernels].seconds = rest;
  return spent;
}

void Account::trace(const char* name, double begin, double end) {
  if (!is_tracing_ || events_.size() == most_events || end <= begin) return;
  Event& event = events_.emplace_back(Event{{}, begin, end});
  std::string_view(name).copy(event.name.data(), event.name.size() - 1);
}

double Account::lead_over(const std::vector<Visit>& roots) const {
  double least = -1e300;
  double most = 1e300;
  for (std::size_t k = 0; k < std::min(roots.size(), reductions_.size()); ++k) {
    if (!reductions_[k].is_barrier) continue;
    least = std::max(least, reductions_[k].begin - roots[k].end);
    most = std::min(most, reductions_[k].end - roots[k].begin);
  }
  return least <= lead_ && lead_ <= most ? lead_ : (least + most) / 2;
}

void Account::split_off_waiting(std::vector<Visit>& visits, Activity activity, const double* last_arrivals) {
  for (const Visit& visit : visits) {
    const double joined = std::clamp(*last_arrivals++ + lead_, visit.begin, visit.end);
    if (!visit.is_booked) continue;
    spent_[activity].seconds -= joined - visit.begin;
    spent_[Activity::waiting].seconds += joined - visit.begin;
    trace("waiting", visit.begin, joined);
    trace(activity_names[std::to_underlying(activity)], joined, visit.end);
  }
  visits.clear();
}

}  // namespace wetout
