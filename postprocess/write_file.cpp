#include "postprocess/write_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "postprocess/result_name.hpp"

namespace wetout {
namespace {

namespace fs = std::filesystem;

bool try_to_write(const fs::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  return !file.fail();
}

}  // namespace

std::runtime_error write_fault(const fs::path& path) {
  const bool is_known =
      errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO || errno == EROFS;
  const std::string why = is_known ? std::strerror(errno) : "the disk may be full";
  const fs::path folder = path.parent_path();
  const fs::path named =
      folder.filename() == result_name::drafts ? folder.parent_path() / path.filename() : path;
  return std::runtime_error(named.string() + " cannot be written: " + why +
                            ". Make room, or name another place with -o. What was there is kept.");
}

void write_file(const fs::path& path, const std::string& text) {
  if (!try_to_write(path, text)) throw write_fault(path);
}

void replace_file(const fs::path& path, const std::string& text, bool durably) {
  const fs::path draft = path.parent_path() / ("." + path.filename().string() + ".wetout-draft");
  if (!try_to_write(draft, text)) {
    const std::runtime_error fault = write_fault(path);
    fs::remove(draft);
    throw fault;
  }
  if (durably) flush_to_disk(draft);
  fs::rename(draft, path);
}

void flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw write_fault(path);
  const bool is_flushed = fsync(file) == 0 || errno == EINVAL;
  close(file);
  if (!is_flushed) throw write_fault(path);
}

}  // namespace wetout
