#include "src/python/stored_fields.hpp"

#include "mesh/input_error.hpp"
#include "postprocess/hdf5_reader.hpp"
#include "postprocess/report/report.hpp"
#include "postprocess/vtkhdf_format.hpp"
#include "src/api/runtime.hpp"

namespace wetout::python {

StoredFields::StoredFields(const std::filesystem::path& folder)
    : run_(read_run(folder)), written_(std::filesystem::last_write_time(run_.fields)) {}

void StoredFields::require_same_file() const {
  std::error_code is_gone;
  if (std::filesystem::last_write_time(run_.fields, is_gone) == written_) return;
  throw InputError(
      run_.fields.string(),
      "this result's fields have since been removed or replaced. Give each run a folder of its own.");
}

template <class T>
std::vector<T> StoredFields::read(const std::string& dataset, int columns) const {
  const Turn turn;
  require_same_file();
  const Hdf5Reader file(run_.fields);
  return file.has("VTKHDF/" + dataset) ? file.read_all<T>("VTKHDF/" + dataset, columns) : std::vector<T>{};
}

template std::vector<float> StoredFields::read(const std::string&, int) const;
template std::vector<double> StoredFields::read(const std::string&, int) const;
template std::vector<std::int64_t> StoredFields::read(const std::string&, int) const;

std::map<std::string, std::vector<std::int64_t>> StoredFields::cells() const {
  const Turn turn;
  require_same_file();
  const Hdf5Reader file(run_.fields);
  const std::vector<std::int64_t> corners = file.read_all<std::int64_t>("VTKHDF/Connectivity");
  std::array<std::vector<std::int64_t>, kind_traits.size()> lists;
  auto next = corners.begin();
  for (const std::uint8_t type : file.read_all<std::uint8_t>("VTKHDF/Types")) {
    const std::size_t kind = std::ranges::find(vtk_cells, type, &VtkCell::type) - vtk_cells.begin();
    file.require(kind < lists.size() && kind_traits[kind].corners <= corners.end() - next);
    lists[kind].insert(lists[kind].end(), next, next + kind_traits[kind].corners);
    next += kind_traits[kind].corners;
  }
  std::map<std::string, std::vector<std::int64_t>> by_name;
  for (std::size_t kind = 0; kind < lists.size(); ++kind) {
    if (!lists[kind].empty()) by_name.emplace(kind_traits[kind].name, std::move(lists[kind]));
  }
  return by_name;
}

std::string StoredFields::picture() const {
  const Turn turn;
  require_same_file();
  return Report(Communicator(MPI_COMM_SELF), {run_}).picture();
}

}  // namespace wetout::python
