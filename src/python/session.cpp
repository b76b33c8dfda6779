#include "src/python/session.hpp"

#include <fmt/format.h>

#include "src/api/runtime.hpp"
#include "src/api/warnings.hpp"
#include "src/case/spelling.hpp"

namespace wetout::python {
namespace {

[[noreturn]] void refuse_name(const char* kind, const std::string& name,
                              const std::vector<std::string>& names) {
  throw InputError(fmt::format("the case has no {} \"{}\". It has: {}.{}", kind, name,
                               names.empty() ? "none" : list_of(names), did_you_mean(name, names)));
}

int find_port(const Process& process, const std::string& name) {
  std::vector<std::string> names;
  std::vector<int> found;
  for (int p = 0; p < process.ports(); ++p) {
    names.push_back(process.port(p).name);
    if (name == (process.is_gate(p) ? "gate." : "vent.") + names.back()) return p;
    if (name == names.back()) found.push_back(p);
  }
  if (found.empty()) refuse_name("gate or vent", name, names);
  if (found.size() == 1) return found.front();
  throw InputError(
      fmt::format(R"(a gate and a vent are called "{0}". Say which: "gate.{0}" or "vent.{0}".)", name));
}

int find_sensor(const Model& model, const std::string& name) {
  std::vector<std::string> names;
  for (const Sensor& sensor : model.sensors) names.push_back(sensor.name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse_name("sensor", name, names);
  return static_cast<int>(found - names.begin());
}

Case under_control(Case input, const Control& control) {
  Process& process = input.process;
  const auto valve = [&](int p) -> Valve& {
    return (process.is_gate(p) ? process.gates[p] : process.vents[p - count(process.gates)]).valve;
  };
  for (int p = 0; p < process.ports(); ++p) valve(p).is_controlled = !control.ports;
  for (const std::string& name : control.ports.value_or(std::vector<std::string>{}))
    valve(find_port(process, name)).is_controlled = true;
  for (const std::string& name : control.closed)
    valve(find_port(process, name)) = {Trigger{}, Trigger{}, true};
  return input;
}

Communicator alone(bool traces) {
  Communicator comm(MPI_COMM_SELF);
  if (traces) comm.account().start_tracing();
  return comm;
}

Moment moment_of(const Fill& fill) {
  const Model& model = fill.model();
  const State& state = fill.state();
  const Reading& reading = fill.history().back();
  Moment now{
      state.time, reading.filled_fraction, reading.force, fill.progress(), state.fill_time, fill.ended(), {},
      {}};
  for (int p = 0; p < model.process.ports(); ++p) {
    now.ports.push_back(
        {reading.ports[p], model.process.port(p).name, model.process.is_gate(p), state.valves[p].is_open});
  }
  for (int s = 0; s < count(model.sensors); ++s)
    now.sensors.push_back({model.sensors[s].name, reading.sensors[s], fill.has_passed(s)});
  return now;
}

}  // namespace

Case CaseText::parse() const {
  std::optional<GivenMesh> given;
  if (mesh) given = {[arrays = mesh] { return arrays->mesh(); }, mesh_unit};
  return parse_case(text, path, overrides, read_text_file, given);
}

struct Session::Running {
  Stopwatch since_start;
  Communicator comm;
  double read_seconds = 0;
  Job job;
  RecordedFill recorded;

  Running(const std::function<Case()>& read_case, const PlanRequest& plan, const RecordedFill::Output& output)
      : comm(alone(output.trace)),
        job(prepare_job(comm, read_case, plan, read_seconds)),
        recorded(comm, job, output, read_seconds, [](const Model&) {}) {}

  /// Ports that a script switches at one time switch together, when the fill is next looked at.
  Fill& switched_fill() {
    recorded.fill().switch_valves();
    return recorded.fill();
  }
};

template <class Work>
auto Session::in_turn(Work work) {
  const Turn turn(threads_);
  if (!running_) throw std::runtime_error("this fill is finished or discarded. Start a new one.");
  try {
    return work(*running_);
  } catch (const InputError&) {
    throw;
  } catch (...) {
    running_.reset();  // it may be halfway through a step
    throw;
  }
}

Session::Session(const CaseText& text, const PlanRequest& plan, const RecordedFill::Output& output,
                 const Control& control) {
  const Turn turn;
  running_ = std::make_unique<Running>([&] { return under_control(text.parse(), control); }, plan, output);
  threads_ = running_->job.placement.threads;
  warnings_ = warnings_of(running_->job, running_->recorded);
}

Session::~Session() { close(); }

void Session::close() {
  const std::unique_lock turn = turn_to_tidy();
  if (turn) {
    running_.reset();
  } else {
    std::ignore = running_.release();  // its file is the parent's, or has gone with MPI
  }
}

bool Session::step(double until, const std::optional<std::string>& sensor) {
  return in_turn([&](Running& running) {
    Fill& fill = running.recorded.fill();
    const double now = fill.state().time;
    if (!(until >= now))
      throw InputError(fmt::format("until = {}: the fill is already at {} s.", until, now));
    const std::optional<int> watched =
        sensor ? std::optional(find_sensor(fill.model(), *sensor)) : std::nullopt;
    if (until == now || (watched && fill.has_passed(*watched))) return false;
    fill.keep_going(until);
    if (fill.ended()) return false;
    fill.watch(watched);
    running.recorded.step(until);
    return true;
  });
}

void Session::switch_port(const std::string& name, bool open) {
  in_turn([&](Running& running) {
    Fill& fill = running.recorded.fill();
    const Process& process = fill.model().process;
    const int port = find_port(process, name);
    const std::string title = running.job.input.port_title(port);
    if (!process.valve(port).is_controlled)
      throw InputError(fmt::format("{} is not among this fill's controls. Add it to them.", title));
    if (!open && fill.state().steps == 0 && process.is_gate(port) && fill.state().valves[port].is_open) {
      throw InputError(fmt::format(
          R"({} has opened with the start, and its nodes hold resin. To start with it closed, give closed=["{}"].)",
          title, name));
    }
    fill.control(port, open);
  });
}

Moment Session::moment() {
  return in_turn([](Running& running) { return moment_of(running.switched_fill()); });
}

Frame Session::frame() {
  return in_turn([](Running& running) { return draw_frame(running.switched_fill()); });
}

std::vector<float> Session::arrival() {
  return in_turn([](Running& running) { return arrival_times(running.switched_fill()); });
}

std::vector<Id> Session::node_ids() {
  return in_turn([](Running& running) { return running.recorded.fill().model().subdomain.mesh.node_ids; });
}

std::vector<double> Session::coordinates() {
  return in_turn([](Running& running) {
    std::vector<double> all;
    for (const Vec3 point : running.recorded.fill().model().subdomain.mesh.points)
      all.insert(all.end(), {point.x, point.y, point.z});
    return all;
  });
}

void Session::finish() {
  in_turn([&](Running& running) {
    if (!running.recorded.fill().ended()) throw InputError("the fill has not ended.");
    running.recorded.finish(running.since_start);
    running_.reset();
  });
}

}  // namespace wetout::python
