#include <algorithm>
#include <numeric>

#include "src/bench/probes/tests.hpp"

namespace wetout::probes {
namespace {

/// Its samples are the times of one way.
Figure bounce(const Team& team, std::size_t words, double seconds) {
  std::vector<std::uint64_t> message(words);
  std::vector<std::uint64_t> echo(words);
  std::ranges::iota(message, 1);
  const int other = 1 - team.comm.rank();
  Communicator::Transfers transfers(team.comm);
  std::vector<double> times = team.sample(seconds, [&] {
    ++message.front();
    if (team.comm.is_root()) transfers.send(other, std::as_bytes(std::span(message)));
    transfers.receive(other, std::as_writable_bytes(std::span(echo)));
    transfers.finish();
    if (team.comm.is_root()) return;
    transfers.send(other, std::as_bytes(std::span(echo)));
    transfers.finish();
  });
  for (double& time : times) time /= 2;
  return {"", "", "s", times, echo == message};
}

}  // namespace

Figures ping_pong(const Team& team, const std::string& where, double seconds) {
  constexpr std::size_t large = 1 << 19;
  const Figure one = bounce(team, 1, seconds / 2);
  const Figure many = bounce(team, large, seconds / 2);
  const std::string name = "pingpong." + where;
  return {{name + ".latency", "8 B", "s", one.samples, one.verified},
          {name + ".bandwidth", "4 MiB", "B/s", rates(8.0 * large, many.samples), many.verified}};
}

Figures allreduce(const Team& team, const std::string& where, double seconds) {
  const int ranks = team.comm.size();
  double round = 0;
  bool verified = true;
  const std::vector<double> times = team.sample(seconds, [&] {
    ++round;
    verified = team.comm.combine(round + team.comm.rank()) == ranks * (round + (ranks - 1) / 2.0) && verified;
  });
  return {{"allreduce." + where, "8 B", "s", times, verified, {{"ranks", ranks}}}};
}

}  // namespace wetout::probes
