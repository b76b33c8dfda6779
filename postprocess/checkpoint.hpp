#pragma once
#include <filesystem>

#include "solver/flow/archive.hpp"
#include "solver/flow/model.hpp"

// A checkpoint is an HDF5 file of an Archive's records and fields. Its nodes are known by their ids, so any
// ranks can take it up. Both calls are collective.
namespace wetout {

using Persist = std::function<void(Archive&)>;

/// @param understood  the case
void write_checkpoint(const Communicator& comm, const std::filesystem::path& path, const Model& model,
                      const std::string& understood, const Persist& persist);

/// Throws InputError on all ranks if the file is damaged, or is of another case or mesh.
void read_checkpoint(const Communicator& comm, const std::filesystem::path& path, const Model& model,
                     const std::string& understood, const Persist& persist);

}  // namespace wetout
