#include "postprocess/report/piece.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/input_error.hpp"
#include "postprocess/annotations.hpp"
#include "postprocess/vtkhdf_format.hpp"
#include "solver/parallel/host_halo.hpp"

namespace wetout {
namespace {

const std::string levels_name = "VTKHDF/PointData/level";

Index share_of_points(const Communicator& comm, const Hdf5Reader& file) {
  GlobalIndex share = 0;
  comm.fail_together([&] {
    const std::int64_t total = file.rows("VTKHDF/Points");
    const auto start_of = [&](int rank) {
      const std::int64_t even = total * rank / comm.size();
      return even < total && file.has(levels_name) ? even - file.read<std::uint8_t>(levels_name, even, 1)[0]
                                                   : even;
    };
    share = start_of(comm.rank() + 1) - start_of(comm.rank());
    file.require(total > 0 && share >= 0);
    if (share > std::numeric_limits<Index>::max() / 8)
      throw InputError(fmt::format("these results have {} nodes. Start wetout report on more ranks.", total));
  });
  return static_cast<Index>(share);
}

/// Results of earlier versions lack some fields.
template <class T>
std::vector<T> read_or(const Hdf5Reader& file, const std::string& name, std::int64_t first, Index rows,
                       T usual) {
  return file.has(name) ? file.read<T>(name, first, rows) : std::vector<T>(rows, usual);
}

void read_kinds(const Hdf5Reader& file, std::int64_t first, Index cells, Elements& elements) {
  constexpr auto unknown = Kind::point;
  std::array<Kind, 256> kind_of{};
  for (std::size_t k = 0; k < vtk_cells.size(); ++k) kind_of[vtk_cells[k].type] = static_cast<Kind>(k);
  const std::vector<std::uint8_t> types = file.read<std::uint8_t>("VTKHDF/Types", first, cells);
  elements.kinds.resize(cells);
  elements.offsets.resize(cells + 1);
  std::int64_t offset = 0;
  for (Index e = 0; e < cells; ++e) {
    const Kind kind = kind_of[types[e]];
    elements.kinds[e] = kind;
    elements.offsets[e + 1] = offset += traits(kind).corners;
  }
  file.require(!std::ranges::contains(elements.kinds, unknown));
}

void read_corners(const Hdf5Reader& file, std::int64_t first, IndexMap& nodes, std::vector<Index>& corners) {
  constexpr std::int64_t block = 1 << 19;
  std::vector<GlobalIndex> buffer(std::min(block, std::ssize(corners)));
  std::vector<std::int64_t> foreign;
  std::vector<GlobalIndex> ghosts;
  const GlobalIndex own_first = nodes.first();
  const auto owned = static_cast<std::uint64_t>(nodes.owned());
  for (std::int64_t start = 0; start < std::ssize(corners); start += block) {
    const std::span part = std::span(buffer).first(std::min(block, std::ssize(corners) - start));
    file.read_rows("VTKHDF/Connectivity", first + start, part);
    for (std::size_t k = 0; k < part.size(); ++k) {
      const std::uint64_t local = static_cast<std::uint64_t>(part[k]) - own_first;
      corners[start + k] = static_cast<Index>(local);
      if (local < owned) continue;
      file.require(part[k] >= 0 && part[k] < nodes.global_size());
      foreign.push_back(start + static_cast<std::int64_t>(k));
      ghosts.push_back(part[k]);
    }
  }
  nodes.set_ghosts(ghosts);
  for (std::size_t k = 0; k < foreign.size(); ++k) corners[foreign[k]] = nodes.local(ghosts[k]);
}

void read_cells(const Communicator& comm, const Hdf5Reader& file, Piece& piece) {
  const std::int64_t total = file.rows("VTKHDF/Types");
  const std::int64_t first = total * comm.rank() / comm.size();
  const auto cells = static_cast<Index>(total * (comm.rank() + 1) / comm.size() - first);
  Elements& elements = piece.mesh.elements;
  read_kinds(file, first, cells, elements);
  elements.corners.resize(elements.offsets.back());
  read_corners(file, file.read<std::int64_t>("VTKHDF/Offsets", first, 1)[0], piece.nodes, elements.corners);
  piece.material = read_or(file, "VTKHDF/CellData/material", first, cells, 0);
  piece.subdomain = file.read<int>("VTKHDF/CellData/subdomain", first, cells);
}

void read_points(const Hdf5Reader& file, Piece& piece) {
  const GlobalIndex first = piece.nodes.first();
  const Index owned = piece.nodes.owned();
  piece.mesh.points.resize(piece.nodes.size());
  const std::span coordinates(reinterpret_cast<double*>(piece.mesh.points.data()),
                              3 * static_cast<std::size_t>(owned));
  file.read_rows("VTKHDF/Points", first, coordinates, 3);
  file.require(std::ranges::all_of(coordinates, [](double x) { return std::abs(x) < 1e30; }));
  piece.port = read_or(file, "VTKHDF/PointData/port", first, owned, no_port);
  piece.level = read_or<std::uint8_t>(file, levels_name, first, owned, 0);
  for (Index node = 0; node < owned; ++node) {
    if (piece.level[node] > 0) file.require(node > 0 && piece.level[node] == piece.level[node - 1] + 1);
  }
  piece.level.resize(piece.nodes.size());
}

void add_fill(const Communicator& comm, const Hdf5Reader& file, const HostHalo& ghosts, Piece& piece) {
  const Index owned = piece.nodes.owned();
  piece.arrival.resize(piece.nodes.size());
  piece.last_fill.resize(owned);
  comm.fail_together([&] {
    file.read_rows("VTKHDF/PointData/arrival_time", piece.nodes.first(),
                   std::span(piece.arrival).first(owned));
    piece.times = file.read_all<double>("VTKHDF/Steps/Values");
    file.require(!piece.times.empty());
    read_frame(file, piece.nodes, "fill", count(piece.times) - 1, piece.last_fill);
  });
  ghosts.forward(piece.arrival);
  Box own;
  for (const Vec3 point : piece.mesh.points) own.include(point);
  for (const Box& other : comm.gather(own)) piece.bounds.include(other);
}

}  // namespace

void read_frame(const Hdf5Reader& file, const IndexMap& nodes, const std::string& field, Index frame,
                std::span<float> values) {
  file.read_rows("VTKHDF/PointData/" + field, frame * nodes.global_size() + nodes.first(), values);
}

Piece::Piece(const Communicator& comm, const Hdf5Reader& file) : nodes(comm, share_of_points(comm, file)) {
  comm.fail_together([&] {
    read_cells(comm, file, *this);
    read_points(file, *this);
  });
  const HostHalo ghosts(comm, nodes);
  ghosts.forward(mesh.points);
  ghosts.forward(level);
  add_fill(comm, file, ghosts, *this);
}

Piece::Piece(const Communicator& comm, const Hdf5Reader& file, Model& model)
    : nodes(comm, model.subdomain.owned(), model.subdomain.ghosts), material(cell_materials(model)) {
  mesh.points = std::move(model.subdomain.mesh.points);
  mesh.elements = std::move(model.columns.any() ? model.columns.cells : model.subdomain.mesh.elements);
  level = std::move(model.columns.level);
  level.resize(nodes.size());
  port = std::move(model.subdomain.node_labels);
  subdomain.assign(material.size(), comm.rank());
  add_fill(comm, file, HostHalo(comm, nodes), *this);
}

}  // namespace wetout
