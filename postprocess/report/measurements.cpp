#include "postprocess/report/measurements.hpp"

#include <fmt/format.h>

#include "mesh/element_geometry.hpp"
#include "mesh/input_error.hpp"
#include "mesh/locate.hpp"
#include "mesh/nearest.hpp"
#include "postprocess/spoken.hpp"

namespace wetout {
namespace {

/// Of the part's size. A probe on the surface of a shell is off its mesh by the thickness.
constexpr double slack = 0.02;

struct Found {
  double distance = Box::far;
  double time = 0;
};

/// For each point, the cells that may be the nearest one within `reach`.
std::vector<std::vector<Index>> cells_near(const Mesh& mesh, const std::vector<Vec3>& points, double reach) {
  const PointSearch search(points);
  Box all;
  for (const Vec3 point : points) all.include(point);
  std::vector<std::vector<Index>> cells(points.size());
#pragma omp parallel for schedule(dynamic, 4096)
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    const Box box = ElementGeometry(mesh, e).bounds();
    const double radius = box.diagonal() + reach;
    if (all.distance(box.low) > radius) continue;
    for (const Index point : search.within(box.low, radius)) {
#pragma omp critical
      cells[point].push_back(e);
    }
  }
  return cells;
}

Found arrival_at(const Piece& piece, Vec3 point, std::vector<Index> cells) {
  std::ranges::sort(cells);
  // A probe under a runner is in the preform.
  const auto is_line = [&](Index e) { return piece.mesh.elements.dimension(e) == 1; };
  if (!std::ranges::all_of(cells, is_line)) std::erase_if(cells, is_line);
  const Location found = locate(piece.mesh, point, cells);
  if (found.element < 0) return {};
  double time = 0;
  for (int k = 0; const Index node : piece.mesh.elements.nodes(found.element)) {
    if (const double weight = found.weights[k++]; weight > 1e-9) time += weight * piece.arrival[node];
  }
  return {found.distance, time};
}

std::vector<Found> arrivals_within(const Communicator& comm, const Piece& piece,
                                   const std::vector<Vec3>& points, double reach) {
  if (points.empty()) return {};
  const auto cells = cells_near(piece.mesh, points, reach);
  std::vector<Found> found(points.size());
#pragma omp parallel for schedule(dynamic)
  for (Index k = 0; k < count(points); ++k) found[k] = arrival_at(piece, points[k], cells[k]);
  const std::vector<Found> of_ranks = comm.concatenate(found);
  for (Index k = 0; k < count(of_ranks); ++k) {
    Found& best = found[k % count(found)];
    if (k < count(found) || of_ranks[k].distance < best.distance) best = of_ranks[k];
  }
  return found;
}

/// Most points are on the mesh, and the wide search is for the others alone.
std::vector<Found> arrivals_at(const Communicator& comm, const Piece& piece,
                               const std::vector<Vec3>& points) {
  const double near = 1e-3 * piece.bounds.diagonal();
  std::vector<Found> found = arrivals_within(comm, piece, points, near);
  std::vector<Index> rest;
  for (Index k = 0; k < count(found); ++k) {
    if (found[k].distance > near) rest.push_back(k);
  }
  const std::vector<Found> further =
      arrivals_within(comm, piece, select(points, rest), slack * piece.bounds.diagonal());
  for (Index k = 0; k < count(rest); ++k) found[rest[k]] = further[k];
  return found;
}

Vec3 whole_point(const Measurement& measurement, Vec3 at, const Box& bounds) {
  if (measurement.has_z) return at;
  if (bounds.high.z - bounds.low.z > slack * bounds.diagonal())
    throw InputError(measurement.place, "this part is not flat, so its points need a column z too.");
  return {at.x, at.y, bounds.high.z};
}

const Json& sensor_of(const Measurement& measurement, const std::string& run, const Json& sensors) {
  std::vector<std::string> names;
  for (const Json& sensor : sensors) {
    if (sensor.at("name") == measurement.name) return sensor;
    names.push_back(sensor.at("name"));
  }
  throw InputError(
      measurement.place,
      fmt::format("{} has no sensor \"{}\"{}{}.\n  Mend the name, or add columns x, y and z.", run,
                  measurement.name, names.empty() ? "" : ". It has: ", fmt::join(names, ", ")));
}

}  // namespace

Json compare_measurements(const Communicator& comm, const Piece& piece, const std::string& run,
                          const Json& sensors, const std::vector<Measurement>& measurements) {
  std::vector<Vec3> points;
  for (const Measurement& measurement : measurements) {
    if (measurement.at) points.push_back(whole_point(measurement, *measurement.at, piece.bounds));
  }
  const std::vector<Found> found = arrivals_at(comm, piece, points);
  Json compared = Json::array();
  for (std::size_t next = 0; const Measurement& measurement : measurements) {
    Json row{{"name", measurement.name}, {"at", {}}, {"measured", or_null(measurement.time)}};
    if (!measurement.at) {
      const Json& sensor = sensor_of(measurement, run, sensors);
      row["at"] = sensor.at("at");
      row["simulated"] = sensor.at("arrival");
    } else if (found[next].distance <= slack * piece.bounds.diagonal()) {
      row["at"] = points[next];
      row["simulated"] = std::isnan(found[next].time) ? Json() : Json(found[next].time);
      ++next;
    } else {
      throw InputError(
          measurement.place,
          fmt::format("{} is off the part, which runs from {} to {}.\n  Plain numbers are metres; "
                      "give another unit in the heading, as in \"x [mm]\".",
                      spoken_point(points[next]), spoken_point(piece.bounds.low),
                      spoken_point(piece.bounds.high)));
    }
    compared.push_back(row);
  }
  return compared;
}

int wet_in_only_one(const Json& compared) {
  const auto disagrees = [](const Json& row) {
    return row.at("measured").is_null() != row.at("simulated").is_null();
  };
  return static_cast<int>(std::count_if(compared.begin(), compared.end(), disagrees));
}

Json rms_difference(const Json& compared) {
  double sum = 0;
  int pairs = 0;
  for (const Json& row : compared) {
    if (row.at("measured").is_null() || row.at("simulated").is_null()) continue;
    sum += std::pow(row.at("simulated").get<double>() - row.at("measured").get<double>(), 2);
    ++pairs;
  }
  return pairs == 0 ? Json() : Json(std::sqrt(sum / pairs));
}

}  // namespace wetout
