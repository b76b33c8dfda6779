#pragma once
#include "solver/parallel/stopwatch.hpp"

namespace wetout {

/// One line on standard error that is drawn over and over, and wiped at the end. It shows only on a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// @param progress  from 0 to 1
  /// @param filled    the share of the pores
  /// @param time      in the mold [s]
  void show(double progress, double filled, double time);

 private:
  bool on_terminal_;
  Stopwatch watch_;
  double last_drawn_ = -1;
};

}  // namespace wetout
