#include "postprocess/hdf5_file.hpp"

#include <hdf5.h>

#include <array>
#include <stdexcept>
#include <type_traits>

namespace wetout {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>);

using Shape = std::array<hsize_t, 2>;

template <class T>
hid_t type_of() {
  if (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
  if (std::is_same_v<T, float>) return H5T_NATIVE_FLOAT;
  if (std::is_same_v<T, std::int64_t>) return H5T_NATIVE_INT64;
  if (std::is_same_v<T, std::int32_t>) return H5T_NATIVE_INT32;
  return H5T_NATIVE_UINT8;
}

}  // namespace

class Hdf5File::Handle {
 public:
  Handle(const Hdf5File& file, hid_t id) : id_(id) { file.check(id); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

void Hdf5File::check(std::int64_t result) const {
  if (result < 0) throw std::runtime_error("cannot write " + name_ + ". Is the disk full?");
}

Hdf5File::Hdf5File(const Communicator& comm, const std::filesystem::path& path)
    : name_(path.string()), is_root_(comm.is_root()) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(*this, H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_fapl_mpio(access, comm.handle(), MPI_INFO_NULL));
  // MPI-IO takes what comes before a colon for the kind of file system.
  const std::string prefix = name_.find(':') == std::string::npos ? "" : "ufs:";
  file_ = H5Fcreate((prefix + name_).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  check(file_);
}

template <class T>
void Hdf5File::create(const std::string& dataset, std::int64_t rows, int columns, std::int64_t chunk) {
  const int rank = columns == 0 ? 1 : 2;
  const Shape shape{static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)};
  const Shape largest{chunk > 0 ? H5S_UNLIMITED : shape[0], shape[1]};
  const Handle space(*this, H5Screate_simple(rank, shape.data(), largest.data()));
  const Handle links(*this, H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_create_intermediate_group(links, 1));
  const Handle layout(*this, H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
  if (chunk > 0) check(H5Pset_chunk(layout, rank, Shape{static_cast<hsize_t>(chunk), shape[1]}.data()));
  const Handle created(*this,
                       H5Dcreate2(file_, dataset.c_str(), type_of<T>(), space, links, layout, H5P_DEFAULT));
}

void Hdf5File::resize(const std::string& dataset, std::int64_t rows) {
  const Handle data(*this, H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT));
  Shape shape{};
  check(H5Sget_simple_extent_dims(Handle(*this, H5Dget_space(data)), shape.data(), nullptr));
  shape[0] = rows;
  check(H5Dset_extent(data, shape.data()));
}

template <class T>
void Hdf5File::write_rows(const std::string& dataset, std::int64_t first, std::span<const T> values) {
  if (values.empty()) return;
  const Handle data(*this, H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT));
  const Handle in_file(*this, H5Dget_space(data));
  Shape shape{0, 1};
  const int rank = H5Sget_simple_extent_dims(in_file, shape.data(), nullptr);
  check(rank);
  shape[0] = values.size() / shape[1];
  const Shape start{static_cast<hsize_t>(first), 0};
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  const Handle in_memory(*this, H5Screate_simple(rank, shape.data(), nullptr));
  check(H5Dwrite(data, type_of<T>(), in_memory, in_file, H5P_DEFAULT, values.data()));
}

void Hdf5File::write_attribute(const std::string& group, const std::string& name, hid_t type, hid_t space,
                               const void* data) {
  const Handle owner(*this, H5Gopen2(file_, group.c_str(), H5P_DEFAULT));
  check(H5Awrite(Handle(*this, H5Acreate2(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT)), type,
                 data));
}

void Hdf5File::set_attribute(const std::string& group, const std::string& name,
                             const std::vector<std::int64_t>& values) {
  const hsize_t size = values.size();
  const Handle space(*this, size == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, nullptr));
  write_attribute(group, name, H5T_NATIVE_INT64, space, values.data());
}

void Hdf5File::set_attribute(const std::string& group, const std::string& name, const std::string& text) {
  const Handle type(*this, H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, text.size()));  // VTK 9.3 refuses a closing zero
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  write_attribute(group, name, type, Handle(*this, H5Screate(H5S_SCALAR)), text.data());
}

void Hdf5File::close() { check(H5Fclose(file_)); }

#define WETOUT_HDF5_TYPE(T)                                                               \
  template void Hdf5File::create<T>(const std::string&, std::int64_t, int, std::int64_t); \
  template void Hdf5File::write_rows<T>(const std::string&, std::int64_t, std::span<const T>);
WETOUT_HDF5_TYPE(double)
WETOUT_HDF5_TYPE(float)
WETOUT_HDF5_TYPE(std::int64_t)
WETOUT_HDF5_TYPE(std::int32_t)
WETOUT_HDF5_TYPE(std::uint8_t)

}  // namespace wetout
