#include "postprocess/hdf5_file.hpp"

#include <cstdio>
#include <utility>

#include "postprocess/hdf5_handle.hpp"
#include "postprocess/write_file.hpp"

namespace wetout {
namespace {

constexpr hsize_t largest_transfer = 1 << 30;  // MPI-IO counts bytes in an int

thread_local const std::string* being_closed = nullptr;

/// Closing writes HDF5's own tables. A rank that fails in that skips a barrier, and all ranks then wait for
/// each other inside the library, so the failure can be returned to nobody.
void fail_if_closing(MPI_File* /*file*/, int* /*code*/, ...) {
  if (being_closed == nullptr) return;
  try {
    throw write_fault(*being_closed);
  } catch (const std::runtime_error&) {
    std::remove(being_closed->c_str());
    std::terminate();
  }
}

}  // namespace

std::int64_t Hdf5File::check(std::int64_t result) const {
  if (result < 0) throw write_fault(name_);
  return result;
}

Hdf5File::Hdf5File(const Communicator& comm, const std::filesystem::path& path)
    : name_(path.string()), comm_(comm), account_(comm.account()) {
  const Account::Entry entry(account_, Activity::io);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Handle access(check(H5Pcreate(H5P_FILE_ACCESS)));
  check(H5Pset_fapl_mpio(access, comm.handle(), MPI_INFO_NULL));
  // MPI-IO takes what comes before a colon for the kind of file system.
  const std::string prefix = name_.contains(':') ? "ufs:" : "";
  file_ = H5Fcreate((prefix + name_).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  check(file_);
}

Hdf5File::~Hdf5File() {
  if (comm_.size() == 1 && file_ >= 0) H5Fclose(file_);
}

template <class T>
void Hdf5File::create(const std::string& dataset, std::int64_t rows, int columns, std::int64_t chunk) {
  const Account::Entry entry(account_, Activity::io);
  const int rank = columns == 0 ? 1 : 2;
  const Hdf5Shape shape{static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)};
  const Hdf5Shape largest{chunk > 0 ? H5S_UNLIMITED : shape[0], shape[1]};
  const Hdf5Handle space(check(H5Screate_simple(rank, shape.data(), largest.data())));
  const Hdf5Handle links(check(H5Pcreate(H5P_LINK_CREATE)));
  check(H5Pset_create_intermediate_group(links, 1));
  const Hdf5Handle layout(check(H5Pcreate(H5P_DATASET_CREATE)));
  check(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
  if (chunk > 0) check(H5Pset_chunk(layout, rank, Hdf5Shape{static_cast<hsize_t>(chunk), shape[1]}.data()));
  const Hdf5Handle created(
      check(H5Dcreate2(file_, dataset.c_str(), hdf5_type<T>(), space, links, layout, H5P_DEFAULT)));
}

void Hdf5File::resize(const std::string& dataset, std::int64_t rows) {
  const Account::Entry entry(account_, Activity::io);
  const Hdf5Handle data(check(H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT)));
  Hdf5Shape shape{};
  check(H5Sget_simple_extent_dims(Hdf5Handle(check(H5Dget_space(data))), shape.data(), nullptr));
  shape[0] = rows;
  check(H5Dset_extent(data, shape.data()));
}

template <class T, class Transfer>
void Hdf5File::move_rows(const std::string& dataset, std::int64_t first, std::span<T> values,
                         Transfer transfer) {
  if (values.empty()) return;
  const Account::Entry entry(account_, Activity::io, static_cast<double>(values.size_bytes()));
  const Hdf5Handle data(check(H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT)));
  const Hdf5Handle in_file(check(H5Dget_space(data)));
  Hdf5Shape shape{0, 1};
  const int rank = H5Sget_simple_extent_dims(in_file, shape.data(), nullptr);
  check(rank);
  const hsize_t rows = values.size() / shape[1];
  const hsize_t most_rows = largest_transfer / sizeof(T) / shape[1];
  for (hsize_t done = 0; done < rows; done += most_rows) {
    shape[0] = std::min(most_rows, rows - done);
    const Hdf5Shape start{first + done, 0};
    check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
    const Hdf5Handle in_memory(check(H5Screate_simple(rank, shape.data(), nullptr)));
    check(transfer(data, hdf5_type<std::remove_const_t<T>>(), in_memory, in_file, H5P_DEFAULT,
                   &values[done * shape[1]]));
  }
}

template <class T>
void Hdf5File::write_rows(const std::string& dataset, std::int64_t first, std::span<const T> values) {
  move_rows(dataset, first, values, H5Dwrite);
}

void Hdf5File::read_rows(const std::string& dataset, std::int64_t first, std::span<float> values) {
  move_rows(dataset, first, values, H5Dread);
}

void Hdf5File::write_attribute(const std::string& group, const std::string& name, hid_t type, hid_t space,
                               const void* data) {
  const Hdf5Handle owner(check(H5Gopen2(file_, group.c_str(), H5P_DEFAULT)));
  check(H5Awrite(Hdf5Handle(check(H5Acreate2(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT))),
                 type, data));
}

void Hdf5File::set_attribute(const std::string& group, const std::string& name,
                             const std::vector<std::int64_t>& values) {
  const hsize_t size = values.size();
  const Hdf5Handle space(check(size == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, nullptr)));
  write_attribute(group, name, H5T_NATIVE_INT64, space, values.data());
}

void Hdf5File::set_attribute(const std::string& group, const std::string& name, const std::string& text) {
  const Hdf5Handle type(check(H5Tcopy(H5T_C_S1)));
  check(H5Tset_size(type, text.size()));  // VTK 9.3 refuses a closing zero
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  write_attribute(group, name, type, Hdf5Handle(check(H5Screate(H5S_SCALAR))), text.data());
}

void Hdf5File::close() {
  close_own_part();
  std::ignore = comm_.any(true);  // the file is whole only if every rank gets here
}

void Hdf5File::close_own_part() {
  const Account::Entry entry(account_, Activity::io);
  if (comm_.size() > 1) {
    void* handle = nullptr;
    check(H5Fget_vfd_handle(file_, H5P_DEFAULT, &handle));
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_File_create_errhandler(fail_if_closing, &handler);
    MPI_File_set_errhandler(*static_cast<MPI_File*>(handle), handler);
    MPI_Errhandler_free(&handler);
  }
  being_closed = &name_;
  const herr_t status = H5Fclose(std::exchange(file_, -1));
  being_closed = nullptr;
  check(status);
}

#define WETOUT_HDF5_TYPE(T)                                                               \
  template void Hdf5File::create<T>(const std::string&, std::int64_t, int, std::int64_t); \
  template void Hdf5File::write_rows<T>(const std::string&, std::int64_t, std::span<const T>);
WETOUT_HDF5_TYPE(double)
WETOUT_HDF5_TYPE(float)
WETOUT_HDF5_TYPE(std::int64_t)
WETOUT_HDF5_TYPE(std::int32_t)
WETOUT_HDF5_TYPE(std::uint8_t)

}  // namespace wetout
