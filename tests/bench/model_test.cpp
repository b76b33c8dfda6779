#include <gmock/gmock.h>

#include <cmath>

#include "src/bench/model/check.hpp"
#include "src/bench/model/what_if.hpp"

namespace wetout::perf {
namespace {

constexpr double core_triad = 1e10, host_triad = 5e10, gpu_triad = 3e12, latency = 1e-6, bandwidth = 5e9;

/// A machine of 16 cores whose times are known exactly. A message costs three times its latency.
TimedFill exact_fill(const char* series, double nodes, int ranks, int threads = 1) {
  TimedFill fill;
  fill.workload = {"shell", 1, nodes};
  fill.layout.ranks = ranks;
  fill.layout.threads = threads;
  fill.series = {series};
  fill.iterations = 150 * std::pow(nodes, 0.1);
  fill.solver_bytes = 200 * fill.iterations * nodes / ranks;
  fill.solver_seconds = fill.solver_bytes / std::min(threads * core_triad, host_triad / ranks);
  fill.parts.kernels = fill.solver_seconds + 1e-5 * nodes / ranks / threads +
                       1e-6 * std::min(nodes / ranks, 25e4) * (1 - 1.0 / threads);
  if (ranks > 1) {
    const double neighbours = std::min(ranks - 1.0, 6 - 6 / std::sqrt(ranks));
    fill.halo_calls = 12 * fill.iterations;
    fill.reduction_calls = 4 * fill.iterations;
    fill.halo_bytes = 40 * fill.iterations * neighbours * std::sqrt(nodes / ranks);
    fill.parts.halo = fill.halo_calls * neighbours * 3 * latency + fill.halo_bytes / bandwidth;
    fill.parts.reductions = fill.reduction_calls * std::log2(ranks) * 2 * latency;
    fill.parts.waiting = 0.08 * std::log2(ranks) * fill.parts.kernels;
  }
  const double total = fill.parts.total();
  fill.seconds = {total, total, total, 1};
  return fill;
}

BenchFile exact_file() {
  BenchFile file;
  file.hosts = {{"", "", 16, 16, 0, {"card", "card", "card", "card"}}};
  const auto add_test = [&](const char* name, double value) {
    file.tests.push_back({name, "cpu", "", "", 1, {value, value, value, 1}, true});
  };
  add_test("stream.triad", host_triad);
  add_test("stream.triad.one", core_triad);
  add_test("pingpong.within.latency", latency);
  add_test("pingpong.within.bandwidth", bandwidth);
  for (const double nodes : {1e4, 4e4, 16e4}) file.fills.push_back(exact_fill("size", nodes, 1));
  for (const int ranks : {2, 4, 8}) file.fills.push_back(exact_fill("ranks", 4e4, ranks));
  for (const int threads : {2, 4, 8}) file.fills.push_back(exact_fill("threads", 4e4, 1, threads));
  return file;
}

Prediction predict(const BenchFile& file, const TimedFill& fill, const char* what_if = "memory=1") {
  return TimeModel(Hardware(file), file.fills)
      .predict(fill.workload, fill.layout, parse_what_if(what_if).changes);
}

TEST(TimeModel, GivesEachPartOfAFillThatItNeverSaw) {
  for (const TimedFill& fill :
       {exact_fill("", 1e7, 16), exact_fill("", 2e3, 2, 8), exact_fill("", 1e6, 1, 16)}) {
    const Prediction prediction = predict(exact_file(), fill);
    const double tolerance = 1e-9 * fill.parts.total();
    EXPECT_NEAR(prediction.parts.kernels, fill.parts.kernels, tolerance);
    EXPECT_NEAR(prediction.parts.halo, fill.parts.halo, tolerance);
    EXPECT_NEAR(prediction.parts.reductions, fill.parts.reductions, tolerance);
    EXPECT_NEAR(prediction.parts.waiting, fill.parts.waiting, tolerance);
    EXPECT_NEAR(prediction.causes[Cause::memory], fill.solver_seconds, tolerance);
    EXPECT_NEAR(prediction.causes.total(), fill.parts.total(), tolerance);
  }
}

TEST(TimeModel, NamesTheBottleneck) {
  EXPECT_EQ(predict(exact_file(), exact_fill("", 1e7, 16)).causes.largest(), Cause::memory);
  EXPECT_EQ(predict(exact_file(), exact_fill("", 1e7, 16), "memory=100").causes.largest(), Cause::processor);
  EXPECT_EQ(predict(exact_file(), exact_fill("", 1e3, 16)).causes.largest(), Cause::network);
}

TEST(TimeModel, AChangeActsOnItsOwnPartAlone) {
  const TimedFill fill = exact_fill("", 1e5, 8);
  const Parts parts = predict(exact_file(), fill, "latency=0.5").parts;
  const double transfer = fill.halo_bytes / bandwidth;
  EXPECT_NEAR(parts.halo, (fill.parts.halo - transfer) / 2 + transfer, 1e-9);
  EXPECT_NEAR(parts.reductions, fill.parts.reductions / 2, 1e-9);
  EXPECT_NEAR(parts.kernels, fill.parts.kernels, 1e-9);
}

TEST(TimeModel, AGivenNetworkAddsItsLatencyToTheSoftwaresCost) {
  TimedFill fill = exact_fill("", 1e5, 8);
  fill.layout.hosts = 2;
  EXPECT_THAT(predict(exact_file(), fill).assumptions,
              testing::ElementsAre(testing::HasSubstr("No network")));
  const Prediction given = predict(exact_file(), fill, "latency=11us");
  EXPECT_NEAR(given.parts.reductions, fill.reduction_calls * 3 * 12e-6, 1e-9);
  EXPECT_THAT(given.assumptions, testing::IsEmpty());
}

TEST(TimeModel, ACheckNeverSeesTheFillThatItPredicts) {
  BenchFile file = exact_file();
  TimedFill& odd = file.fills[4];
  odd.parts.kernels *= 2;
  odd.seconds.median *= 2;
  const std::vector<Check> checks = leave_one_out(file);
  ASSERT_EQ(checks.size(), file.fills.size());
  EXPECT_EQ(checks[4].unseen, "ranks");
  EXPECT_NEAR(checks[4].error(), -0.5, 1e-9);
}

/// One GPU whose times are known exactly. Its solver reaches half the triad from about 3M nodes.
TimedFill exact_gpu_fill(const char* mold, double nodes, double difficulty = 1, double node_seconds = 0) {
  TimedFill fill;
  fill.workload = {mold, 1, nodes};
  fill.layout.device = "gpu";
  fill.layout.gpus = 1;
  fill.series = {"size"};
  fill.iterations = 150 * std::pow(nodes, 0.1);
  fill.solver_bytes = 200 * fill.iterations * nodes;
  fill.solver_seconds = 0.1 + fill.solver_bytes / gpu_triad;
  fill.parts.kernels = fill.solver_seconds + difficulty * (2e-4 * std::sqrt(nodes) + node_seconds * nodes);
  fill.seconds = {fill.parts.kernels, fill.parts.kernels, fill.parts.kernels, 1};
  return fill;
}

BenchFile gpu_file(std::vector<TimedFill> fills) {
  BenchFile file = exact_file();
  file.tests.push_back({"stream.triad", "gpu", "", "", 1, {gpu_triad, gpu_triad, gpu_triad, 1}, true});
  file.fills.append_range(fills);
  return file;
}

double error_of(const BenchFile& file, const TimedFill& fill) {
  return predict(file, fill).parts.total() / fill.seconds.median - 1;
}

TEST(TimeModel, PricesAGpusNodesOnlyOnceAMoldKeepsItBusy) {
  // A straight line fits these best, but would make a large mold take over twice its time.
  const BenchFile idle = gpu_file(
      {exact_gpu_fill("shell", 16e3), exact_gpu_fill("shell", 64e3), exact_gpu_fill("shell", 256e3, 1.3)});
  EXPECT_NEAR(error_of(idle, exact_gpu_fill("shell", 4e6)), 0, 0.25);

  BenchFile busy = gpu_file({});
  for (const double nodes : {16e3, 256e3, 1e6, 16e6})
    busy.fills.push_back(exact_gpu_fill("shell", nodes, 1, 1e-7));
  EXPECT_NEAR(error_of(busy, exact_gpu_fill("shell", 1e8, 1, 1e-7)), 0, 1e-6);
}

TEST(TimeModel, KeepsAJumpInAMoldsCostWhereItWasMeasured) {
  const BenchFile file = gpu_file({exact_gpu_fill("shell", 1e4), exact_gpu_fill("shell", 1e6),
                                   exact_gpu_fill("laminate", 1e4, 1.5), exact_gpu_fill("laminate", 4e4, 6),
                                   exact_gpu_fill("laminate", 16e4, 6)});
  for (const Point known : {Point{2e3, 1.5}, {1e4, 1.5}, {2e4, 3}, {4e4, 6}, {1e7, 6}})
    EXPECT_NEAR(error_of(file, exact_gpu_fill("laminate", known.x, known.y)), 0, 1e-9) << known.x;
}

TEST(TimeModel, AnUnseenSizeLendsNeitherItsTimeNorItsWork) {
  BenchFile file = exact_file();
  const double predicted = leave_one_out(file)[2].predicted;
  TimedFill& odd = file.fills[2];
  for (double* figure : {&odd.parts.kernels, &odd.iterations, &odd.solver_bytes, &odd.solver_seconds})
    *figure *= 3;
  file.fills.push_back(odd);
  file.fills.back().layout.threads = 2;
  const Check check = leave_one_out(file)[2];
  EXPECT_EQ(check.unseen, "size");
  EXPECT_EQ(check.predicted, predicted);
}

TEST(TimeModel, IgnoresUnverifiedFills) {
  BenchFile file = exact_file();
  for (TimedFill& fill : file.fills) fill.verified = fill.layout.ranks == 1;
  const TimedFill fill = exact_fill("", 1e5, 8);
  EXPECT_THAT(TimeModel(Hardware(file), file.fills).obstacle(fill.workload, fill.layout),
              testing::HasSubstr("mpiexec"));
}

TEST(WhatIf, TakesAsManyHostsAsItNeeds) {
  const Hardware hardware(exact_file());
  EXPECT_EQ(layout_for(parse_what_if("gpus=64"), {}, hardware).hosts, 16);
  EXPECT_EQ(layout_for(parse_what_if("ranks=17"), {}, hardware).hosts, 2);
  EXPECT_EQ(layout_for(parse_what_if("ranks=8,threads=8"), {}, hardware).hosts, 4);
  EXPECT_EQ(layout_for(parse_what_if("hosts=3"), {}, hardware).ranks, 3);
}

}  // namespace
}  // namespace wetout::perf
