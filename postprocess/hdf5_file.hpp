#pragma once
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "solver/parallel/communicator.hpp"

namespace wetout {

/// A new HDF5 file that all ranks write. Everything but `write_rows` and `read_rows` is collective, with
/// equal arguments on all ranks. Groups are made as the paths need them. Faults are std::runtime_error.
class Hdf5File {
 public:
  Hdf5File(const Communicator& comm, const std::filesystem::path& path);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  /// A file that several ranks have not closed stays open: closing is collective, and this may be one rank's
  /// failure.
  ~Hdf5File();

  /// @param columns  0 for a plain list
  /// @param chunk    rows stored together in a dataset that can grow; 0 for one of fixed size
  template <class T>
  void create(const std::string& dataset, std::int64_t rows, int columns = 0, std::int64_t chunk = 0);
  void resize(const std::string& dataset, std::int64_t rows);

  /// Writes whole rows from `first` on. Each rank may write its own, or none.
  template <class T>
  void write_rows(const std::string& dataset, std::int64_t first, std::span<const T> values);

  /// Of a plain list, and only those that this rank wrote.
  void read_rows(const std::string& dataset, std::int64_t first, std::span<float> values);

  /// A small dataset that all ranks know.
  template <class T>
  void write_shared(const std::string& dataset, const std::vector<T>& values, int columns = 0) {
    create<T>(dataset, std::ssize(values) / std::max(columns, 1), columns);
    if (comm_.is_root()) write_rows<T>(dataset, 0, values);
  }

  /// One value is stored as a scalar.
  void set_attribute(const std::string& group, const std::string& name,
                     const std::vector<std::int64_t>& values);
  void set_attribute(const std::string& group, const std::string& name, const std::string& text);

  /// On several ranks, a write that fails here ends the process through std::terminate.
  void close();

 private:
  void close_own_part();
  /// Throws if an HDF5 call's result is negative, and otherwise returns it.
  std::int64_t check(std::int64_t result) const;
  void write_attribute(const std::string& group, const std::string& name, std::int64_t type,
                       std::int64_t space, const void* data);

  /// Calls H5Dwrite or H5Dread.
  template <class T, class Transfer>
  void move_rows(const std::string& dataset, std::int64_t first, std::span<T> values, Transfer transfer);

  std::string name_;
  Communicator comm_;
  Account& account_;
  std::int64_t file_ = -1;
};

}  // namespace wetout
