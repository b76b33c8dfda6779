#pragma once
#include <algorithm>
#include <utility>

#include "solver/flow/archive.hpp"
#include "solver/flow/fill.hpp"

namespace wetout {

/// Says which steps end in a frame: those at the case's own times, or else about twenty over the fill and
/// a few while a bag settles.
class FrameSchedule {
 public:
  explicit FrameSchedule(std::vector<double> times) : times_(std::move(times)) {}

  /// The time that the next step must not pass.
  [[nodiscard]] double next_time(const Fill& fill) const {
    const auto next = std::ranges::upper_bound(times_, fill.state().time);
    return next == times_.end() ? std::numeric_limits<double>::infinity() : *next;
  }

  bool is_due(const Fill& fill) {
    if (fill.ended()) return true;
    if (!times_.empty()) return std::ranges::binary_search(times_, fill.state().time);
    if (fill.state().fill_time) return settling_steps_++ % settling_stride == 0;
    const int mark = std::min(frames - 2, static_cast<int>(fill.progress() * (frames - 1)));
    return std::exchange(last_mark_, mark) < mark;
  }

  void persist(Archive& archive) {
    archive.record("frame_schedule", [&](Record& record) { record(settling_steps_, last_mark_); });
  }

 private:
  static constexpr int frames = 20;
  static constexpr int settling_stride = 8;
  std::vector<double> times_;
  int settling_steps_ = 0;
  int last_mark_ = -1;
};

}  // namespace wetout
