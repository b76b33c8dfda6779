// What a checkpoint holds of a Fill, and how the rest follows from that.
#include "solver/flow/archive.hpp"
#include "solver/flow/fill.hpp"

namespace wetout {
namespace {

void persist_state(Archive& archive, State& state) {
  archive.record("totals", [&](Record& record) {
    record(state.time, state.steps, state.solves, state.iterations, state.resin, state.vented,
           state.misplaced, state.time_to_99, state.fill_time, state.worst_misfill, state.passed,
           state.sensor_times);
  });
  archive.record("valves", [&](Record& record) {
    record.list(state.valves, [&](ValveState& valve) {
      record(valve.opens, valve.closes, valve.is_open, valve.is_overruled);
    });
  });
  archive.record("gates", [&](Record& record) {
    record.list(state.gates, [&](GateState& gate) {
      record(gate.potential, gate.flow, gate.due, gate.given, gate.peak_pressure);
    });
  });
  archive.record("regions", [&](Record& record) {
    record.list(state.regions, [&](Region& region) {
      record(region.kind, region.pressure, region.gas, region.volume, region.pores, region.nodes,
             region.pinned);
    });
  });
  archive.field("role", state.role);
  archive.field("room", state.room);
  archive.field("pressure", state.pressure);
  archive.field("total_w", state.total_w);
  archive.field("arrival", state.arrival);
  archive.field("region", state.region);
}

void persist_history(Archive& archive, std::vector<Reading>& history) {
  archive.record("history", [&](Record& record) {
    record.list(history, [&](Reading& reading) {
      record(reading.time, reading.filled_fraction, reading.force, reading.sensors);
      record.list(reading.ports,
                  [&](Reading::OfPort& port) { record(port.pressure, port.flow, port.volume); });
    });
  });
}

}  // namespace

void Fill::persist(Archive& archive) {
  persist_state(archive, work_.state);
  archive.field("pores", work_.network.pores);
  air_.persist(archive);
  equations_.bag.persist(archive);
  gates_.persist(archive);
  pace_.persist(archive);
  valves_.persist(archive);
  persist_history(archive, history_);
  archive.record("fill", [&](Record& record) {
    std::vector<int> wet(wet_sensors_.begin(), wet_sensors_.end());
    record(wet, extent_.pores, extent_.reachable_pores, kept_until_, last_span_, highest_drive_, last_power_,
           swelling_, vented_unswept_, last_change_.time, last_change_.resin, last_change_.steps, progress_);
    wet_sensors_.assign(wet.begin(), wet.end());
  });
  // Without it, a flush under way is taken to begin after the next step.
  if (archive.format() >= 2) {
    archive.record("flush",
                   [&](Record& record) { record(standstill_.reading, standstill_.volume, standstill_.gas); });
  }
  if (archive.restores()) catch_up();
  equations_.pockets.persist(archive);
}

void Fill::catch_up() {
  State& state = work_.state;
  Exchange& halo = work_.matrix().halo;
  halo.forward(state.role);
  halo.forward(state.pressure);
  halo.forward(state.region);
  state.band.insert(work_.owned());
  if (!is_steady_) front_.refit();
  equations_.pockets.measure(equations_.balance());
  front_.follow_roles();
  // Gravity's heads need the wet set, and the matrix then needs them.
  begin({false, state.time, state.time, last_span_}, state.pressure);
  front_.follow_roles();
  front_.close_step();
  measure_rates();
}

}  // namespace wetout
