#include "postprocess/report/shown_run.hpp"

#include "mesh/input_error.hpp"
#include "mesh/nearest.hpp"
#include "mesh/stored_format.hpp"
#include "postprocess/spoken.hpp"
#include "postprocess/vtkhdf_format.hpp"

namespace wetout {
namespace {

void read_annotations(const Hdf5Reader& file, ShownRun& run) {
  check_format(run.stored.fields.string(), file.attribute("wetout_format"), results_format);
  const Json none = Json::array();
  run.model = {{"fabrics", none}, {"materials", none}, {"ports", none}, {"sensors", none}};
  if (!file.has("wetout/model")) return;  // it is from before there were reports
  run.model = Json::parse(file.read_all<std::uint8_t>("wetout/model"), nullptr, false);
  file.require(run.model.is_object());
  run.fibres = file.read_all<float>("wetout/fibres", fibre_columns);
}

/// The centre of a ring or of a curved patch is not in it, so a spot of many nodes is marked on the nearest
/// dry one.
void add_dry_spots(const ShownRun& run, std::vector<Marker>& markers) {
  const Json& summary = run.stored.summary;
  std::vector<Vec3> dry;
  for (Index node = 0; node < count(run.sketch.arrival) && !summary.at("dry_spots").empty(); ++node) {
    if (!run.sketch.ends_wet(node)) dry.push_back(run.sketch.mesh.points[node]);
  }
  const auto search = dry.empty() ? nullptr : std::make_unique<PointSearch>(dry);
  const double of_a_node =
      summary.at("resin").at("in_mold").get<double>() / summary.at("mesh").at("nodes").get<double>();
  for (const Json& spot : summary.at("dry_spots")) {
    const double volume = spot.at("volume");
    const Vec3 centre = spot.at("centre");
    markers.push_back({Marker::Role::dry_spot, "dry: " + spoken_volume(volume),
                       search && volume > 10 * of_a_node ? dry[search->nearest(centre)] : centre});
  }
}

std::vector<Marker> list_markers(const ShownRun& run) {
  using Role = Marker::Role;
  const Json& summary = run.stored.summary;
  std::vector<Marker> markers;
  for (const Json& row : run.measured) {
    const Json& time = row.at("measured");
    markers.push_back({Role::measured, "", row.at("at"),
                       time.is_null() ? std::nullopt : std::optional(time.get<double>())});
  }
  add_dry_spots(run, markers);
  for (const Json& port : run.model.at("ports"))
    markers.push_back({port.at("kind") == "gate" ? Role::gate : Role::vent, port.at("name"), port.at("at")});
  for (const Json& sensor : run.model.at("sensors"))
    markers.push_back({Role::sensor, sensor.at("name"), sensor.at("at")});
  if (const Json& last = summary.at("last_filled"); !last.is_null())
    markers.push_back({Role::last_filled, "", last});
  for (const Json& closure : summary.at("closures"))
    markers.push_back({Role::closure, "", closure.at("centre")});
  return markers;
}

}  // namespace

ShownRun::ShownRun(const Communicator& comm, StoredRun files, const std::vector<Measurement>& measurements,
                   double bytes)
    : stored(std::move(files)) {
  std::unique_ptr<Hdf5Reader> file;
  comm.fail_together([&] {
    file = std::make_unique<Hdf5Reader>(stored.fields);
    read_annotations(*file, *this);
  });
  const Piece piece = stored.model == nullptr ? Piece(comm, *file) : Piece(comm, *file, *stored.model);
  if (piece.nodes.global_size() != stored.summary.at("mesh").at("nodes") ||
      piece.times.back() != stored.summary.at("end_time"))
    throw InputError(stored.fields.string(),
                     "this is not of the same run as summary.json. Run the case again.");
  Json sensors = model.at("sensors");
  for (Json& sensor : sensors)
    sensor.update(stored.summary.at("sensors").at(sensor.at("name").get<std::string>()));
  measured = compare_measurements(comm, piece, stored.name, sensors, measurements);
  sketch = make_sketch(comm, *file, piece, bytes);
  markers = list_markers(*this);
}

}  // namespace wetout
