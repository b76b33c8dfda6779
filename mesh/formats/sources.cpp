#include "mesh/formats/sources.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "mesh/formats/text.hpp"
#include "mesh/input_error.hpp"
#include "mesh/whole_file.hpp"

namespace wetout {
namespace {

std::string_view map_file(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_other(path, error))
    throw InputError(path.string(), "a mesh cannot be read from a pipe or a device. Save it as a file.");
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(path.string(), "cannot be read: " + error.message() + ".");
  check_file_size(path, static_cast<double>(size), limits::file_bytes, "a mesh");
  if (size == 0) return {};
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* start = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  error.assign(errno, std::generic_category());
  if (file >= 0) close(file);
  if (start == MAP_FAILED) throw InputError(path.string(), "cannot be read: " + error.message() + ".");
  return {static_cast<const char*>(start), size};
}

void unmap(std::string_view bytes) {
  if (!bytes.empty()) munmap(const_cast<char*>(bytes.data()), bytes.size());
}

}  // namespace

Sources::Sources(const std::filesystem::path& top) {
  open(top);
  if (files_.front().bytes.empty()) throw InputError(top.string(), "the file is empty.");
}

Sources::~Sources() {
  for (const File& file : files_) unmap(file.bytes);
}

std::string_view Sources::open(const std::filesystem::path& path) {
  const std::string_view bytes = map_file(path);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    unmap(bytes);
    throw InputError(path.string() + ":1", "the file is UTF-16 text. Save it as UTF-8 or ASCII.");
  }
  files_.push_back({path, bytes, bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0)});
  return files_.back().text;
}

std::string_view Sources::open_once(const std::filesystem::path& path,
                                    const std::filesystem::path& identity) {
  const auto known = included_.find(identity);
  return known != included_.end() ? known->second : included_[identity] = open(path);
}

void Sources::fail_on_long_line(Place place) const {
  fail(place, fmt::format("this line is over the limit of {} MB. The file is damaged, or is not a mesh.",
                          limits::line_bytes / 1'000'000));
}

std::string Sources::describe(Place place) const {
  auto file = std::ranges::find_if(files_, [&](const File& candidate) {
    return !std::less{}(place, candidate.bytes.begin()) && std::less{}(place, candidate.bytes.end());
  });
  if (file == files_.end()) {
    file = files_.begin();
    place = end();
  }
  if (binary_) return fmt::format("{}, byte {}", file->path.string(), place - file->bytes.data());
  return fmt::format("{}:{}", file->path.string(), std::count(file->bytes.data(), place, '\n') + 1);
}

void Sources::fail(Place place, const std::string& message) const {
  throw InputError(valid_utf8(describe(place)), valid_utf8(message));
}

}  // namespace wetout
