#include "postprocess/hdf5_reader.hpp"

#include "mesh/input_error.hpp"
#include "postprocess/hdf5_handle.hpp"

namespace wetout {

void Hdf5Reader::require(bool is_sound) const {
  if (!is_sound)
    throw InputError(
        name_, "this file is damaged, or was not written by wetout. Remove it, and run the case again.");
}

std::int64_t Hdf5Reader::check(std::int64_t result) const {
  require(result >= 0);
  return result;
}

Hdf5Reader::Hdf5Reader(const std::filesystem::path& path) : name_(path.string()) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Handle access(check(H5Pcreate(H5P_FILE_ACCESS)));
  // Results never change under their name, and a cluster's file system may have no locks.
  check(H5Pset_file_locking(access, false, true));
  check(H5Pset_cache(access, 0, 0, 0, 0));  // a chunk is read once
  file_ = check(H5Fopen(name_.c_str(), H5F_ACC_RDONLY, access));
}

Hdf5Reader::~Hdf5Reader() { H5Fclose(file_); }

bool Hdf5Reader::has(const std::string& dataset) const {
  return H5Lexists(file_, dataset.c_str(), H5P_DEFAULT) > 0;
}

std::int64_t Hdf5Reader::rows(const std::string& dataset) const {
  const Hdf5Handle data(check(H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT)));
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  check(H5Sget_simple_extent_dims(Hdf5Handle(check(H5Dget_space(data))), shape.data(), nullptr));
  // Callers make room for the rows, and HDF5 lets a dataset claim any number without storing them.
  constexpr hsize_t most_rows_in_a_byte = 1032;  // deflate's limit, as users may repack their results
  require(shape[0] / most_rows_in_a_byte <= H5Dget_storage_size(data));
  return check(static_cast<std::int64_t>(shape[0]));
}

std::int64_t Hdf5Reader::attribute(const std::string& name) const {
  const Hdf5Handle attribute(check(H5Aopen(file_, name.c_str(), H5P_DEFAULT)));
  require(H5Sget_simple_extent_npoints(Hdf5Handle(check(H5Aget_space(attribute)))) == 1);
  std::int64_t value = 0;
  check(H5Aread(attribute, H5T_NATIVE_INT64, &value));
  return value;
}

template <class T>
void Hdf5Reader::read_rows(const std::string& dataset, std::int64_t first, std::span<T> values,
                           int columns) const {
  if (values.empty()) return;
  const Hdf5Handle data(check(H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT)));
  const Hdf5Handle in_file(check(H5Dget_space(data)));
  const int rank = columns == 1 ? 1 : 2;
  require(H5Sget_simple_extent_ndims(in_file) == rank);
  const Hdf5Shape start{static_cast<hsize_t>(first), 0};
  const Hdf5Shape shape{values.size() / columns, static_cast<hsize_t>(columns)};
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  const Hdf5Handle in_memory(check(H5Screate_simple(rank, shape.data(), nullptr)));
  check(H5Dread(data, hdf5_type<T>(), in_memory, in_file, H5P_DEFAULT, values.data()));
}

template void Hdf5Reader::read_rows(const std::string&, std::int64_t, std::span<double>, int) const;
template void Hdf5Reader::read_rows(const std::string&, std::int64_t, std::span<float>, int) const;
template void Hdf5Reader::read_rows(const std::string&, std::int64_t, std::span<std::int64_t>, int) const;
template void Hdf5Reader::read_rows(const std::string&, std::int64_t, std::span<std::int32_t>, int) const;
template void Hdf5Reader::read_rows(const std::string&, std::int64_t, std::span<std::uint8_t>, int) const;

}  // namespace wetout
