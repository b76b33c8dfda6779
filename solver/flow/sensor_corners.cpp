#include "solver/flow/sensor_corners.hpp"

#include <unordered_map>

namespace wetout {

std::vector<Probes::Corner> find_corners(const Model& model) {
  std::unordered_multimap<Id, Probes::Corner> watched;
  for (int s = 0; s < count(model.sensors); ++s) {
    const Sensor& sensor = model.sensors[s];
    for (int k = 0; k < count(sensor.nodes); ++k)
      watched.insert({sensor.nodes[k], {0, s, sensor.weights[k]}});
  }
  std::vector<Probes::Corner> corners;
  for (Index node = 0; node < model.subdomain.owned() && !watched.empty(); ++node) {
    for (auto [entry, end] = watched.equal_range(model.subdomain.mesh.node_ids[node]); entry != end;
         ++entry) {
      corners.push_back({node, entry->second.sensor, entry->second.weight});
    }
  }
  return corners;
}

}  // namespace wetout
