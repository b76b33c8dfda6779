#include "postprocess/vtkhdf.hpp"

#include <algorithm>

#include "mesh/element_geometry.hpp"
#include "postprocess/annotations.hpp"
#include "postprocess/vtkhdf_format.hpp"
#include "solver/flow/archive.hpp"

namespace wetout {
namespace {

constexpr std::int64_t largest_chunk = 1 << 24;

/// Where a rank's run lies in a list that all ranks fill in turn.
struct Run {
  std::int64_t first = 0, total = 0;

  Run(const Communicator& comm, std::size_t size) {
    const std::vector<std::int64_t> sizes = comm.gather(static_cast<std::int64_t>(size));
    first = std::accumulate(sizes.begin(), sizes.begin() + comm.rank(), first);
    total = std::accumulate(sizes.begin(), sizes.end(), total);
  }
};

template <class T>
void write_run(Hdf5File& file, const std::string& name, std::int64_t first, std::int64_t total,
               std::span<const T> values, int columns = 0) {
  file.create<T>("VTKHDF/" + name, total, columns);
  file.write_rows("VTKHDF/" + name, first, values);
}

}  // namespace

VtkhdfWriter::VtkhdfWriter(const Communicator& comm, const std::filesystem::path& path, const Model& model)
    : file_(comm, path), nodes_(comm, model.subdomain.owned(), model.subdomain.ghosts) {
  fields_ = {{"pressure", &Frame::pressure}, {"fill", &Frame::fill}};
  if (model.process.swells())
    fields_.insert(fields_.end(),
                   {{"thickness", &Frame::thickness}, {"fibre_fraction", &Frame::fibre_fraction}});
  const Subdomain& subdomain = model.subdomain;
  const std::int64_t total = nodes_.global_size();
  const auto owned = static_cast<std::size_t>(nodes_.owned());
  static_assert(sizeof(Vec3) == 3 * sizeof(double));
  write_run<double>(file_, "Points", nodes_.first(), total,
                    {reinterpret_cast<const double*>(subdomain.mesh.points.data()), 3 * owned}, 3);
  write_run<Id>(file_, "PointData/node_id", nodes_.first(), total, {subdomain.mesh.node_ids.data(), owned});
  file_.write_shared<std::int64_t>("VTKHDF/NumberOfPoints", {total});
  write_run<int>(file_, "PointData/port", nodes_.first(), total, {subdomain.node_labels.data(), owned});
  static_fields_ = {"PointDataOffsets/arrival_time", "PointDataOffsets/node_id", "PointDataOffsets/port",
                    "CellDataOffsets/subdomain", "CellDataOffsets/material"};
  if (std::ranges::any_of(model.sections, &Section::resolved)) {
    write_run<std::uint8_t>(file_, "PointData/level", nodes_.first(), total,
                            {model.columns.level.data(), owned});
    static_fields_.emplace_back("PointDataOffsets/level");
  }
  write_cells(comm, model);
  const std::string about = describe_model(comm, model);
  file_.write_shared("wetout/model", std::vector<std::uint8_t>(about.begin(), about.end()));
  file_.write_shared("wetout/fibres", sample_fibres(comm, model), fibre_columns);
  for (const auto& [field, values] : fields_) {
    file_.create<float>("VTKHDF/PointData/" + field, 0, 0, std::min(total, largest_chunk));
  }
  file_.set_attribute("VTKHDF", "Version", std::vector<std::int64_t>{2, 0});
  file_.set_attribute("VTKHDF", "Type", "UnstructuredGrid");
  file_.set_attribute("/", "wetout_format", std::vector{results_format});
}

void VtkhdfWriter::write_cells(const Communicator& comm, const Model& model) {
  const Elements& elements = model.cells();
  const Run cells(comm, elements.kinds.size());
  const Run corners(comm, elements.corners.size());
  std::vector<std::uint8_t> types(elements.size());
  std::vector<std::int64_t> connectivity(elements.corners.size());
  std::vector<std::int64_t> offsets(elements.size());
#pragma omp parallel for
  for (Index e = 0; e < elements.size(); ++e) {
    const VtkCell& cell = vtk_cells[static_cast<std::size_t>(elements.kinds[e])];
    const auto& order = ElementGeometry(model.subdomain.mesh.points, elements, e).is_inside_out()
                            ? cell.mirrored
                            : cell.order;
    const std::span<const Index> nodes = elements.nodes(e);
    for (int k = 0; k < count(nodes); ++k)
      connectivity[elements.offsets[e] + k] = nodes_.global(nodes[order[k]]);
    types[e] = cell.type;
    offsets[e] = corners.first + elements.offsets[e];
  }
  if (comm.rank() == comm.size() - 1) offsets.push_back(corners.total);

  write_run<std::uint8_t>(file_, "Types", cells.first, cells.total, types);
  write_run<std::int64_t>(file_, "Connectivity", corners.first, corners.total, connectivity);
  write_run<std::int64_t>(file_, "Offsets", cells.first, cells.total + 1, offsets);
  write_run<std::int32_t>(file_, "CellData/subdomain", cells.first, cells.total,
                          std::vector(types.size(), comm.rank()));
  write_run<int>(file_, "CellData/material", cells.first, cells.total, cell_materials(model));
  file_.write_shared<std::int64_t>("VTKHDF/NumberOfCells", {cells.total});
  file_.write_shared<std::int64_t>("VTKHDF/NumberOfConnectivityIds", {corners.total});
}

void VtkhdfWriter::add_frame(double time, const Frame& frame) {
  times_.erase(std::ranges::lower_bound(times_, time), times_.end());
  const std::int64_t start = std::ssize(times_) * nodes_.global_size();
  times_.push_back(time);
  for (const auto& [field, values] : fields_) {
    file_.resize("VTKHDF/PointData/" + field, start + nodes_.global_size());
    file_.write_rows<float>("VTKHDF/PointData/" + field, start + nodes_.first(), frame.*values);
  }
}

void VtkhdfWriter::persist(Archive& archive) {
  std::vector<double> times = times_;
  archive.record("frames", [&](Record& record) { record(times); });
  Frame frame;
  for (int k = 0; k < count(times); ++k) {
    for (const auto& [field, member] : fields_) {
      std::vector<float>& values = frame.*member;
      values.resize(nodes_.owned());
      if (!archive.restores())
        file_.read_rows("VTKHDF/PointData/" + field, k * nodes_.global_size() + nodes_.first(), values);
      archive.field("frames/" + std::to_string(k) + "/" + field, values);
    }
    if (archive.restores()) add_frame(times[k], frame);
  }
}

void VtkhdfWriter::finish(std::span<const float> arrival) {
  write_run(file_, "PointData/arrival_time", nodes_.first(), nodes_.global_size(), arrival);

  const std::string steps = "VTKHDF/Steps/";
  const std::vector<std::int64_t> unchanging(times_.size(), 0);
  std::vector<std::int64_t> frame_starts;
  for (std::int64_t frame = 0; frame < std::ssize(times_); ++frame)
    frame_starts.push_back(frame * nodes_.global_size());
  file_.write_shared(steps + "Values", times_);
  file_.write_shared(steps + "NumberOfParts", std::vector<std::int64_t>(times_.size(), 1));
  for (const char* name : {"PartOffsets", "PointOffsets"}) file_.write_shared(steps + name, unchanging);
  for (const std::string& name : static_fields_) file_.write_shared(steps + name, unchanging);
  for (const char* name : {"CellOffsets", "ConnectivityIdOffsets"})
    file_.write_shared(steps + name, unchanging, 1);
  for (const auto& [field, values] : fields_)
    file_.write_shared("VTKHDF/Steps/PointDataOffsets/" + field, frame_starts);
  file_.set_attribute(steps, "NSteps", std::vector<std::int64_t>{std::ssize(times_)});
  file_.close();
}

}  // namespace wetout
