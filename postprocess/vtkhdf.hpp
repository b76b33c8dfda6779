#pragma once
#include "postprocess/hdf5_file.hpp"
#include "solver/flow/fields.hpp"
#include "solver/parallel/index_map.hpp"

namespace wetout {

/// Writes a fill as transient VTKHDF: the mesh once, as one piece in which each rank has a run of the
/// points and of the cells, and then frames. All calls are collective.
class VtkhdfWriter {
 public:
  VtkhdfWriter(const Communicator& comm, const std::filesystem::path& path, const Model& model);

  /// Takes the place of any frames that are not earlier.
  void add_frame(double time, const Frame& frame);
  /// The frames so far.
  void persist(Archive& archive);
  /// Adds the owned nodes' arrival times and closes the file.
  void finish(std::span<const float> arrival);

 private:
  void write_cells(const Communicator& comm, const Model& model);

  Hdf5File file_;
  IndexMap nodes_;
  std::vector<std::pair<std::string, std::vector<float> Frame::*>> fields_;  ///< of each frame
  std::vector<std::string> static_fields_;
  std::vector<double> times_;
};

}  // namespace wetout
