#include "postprocess/result_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <deque>
#include <fstream>

#include "mesh/input_error.hpp"
#include "postprocess/own_files.hpp"
#include "postprocess/result_name.hpp"
#include "postprocess/write_file.hpp"

namespace wetout {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_name = "lock";
/// Once it is there, the drafts are whole and count as published. It lists what is left to do: a line
/// "+name" for each draft, and "-name" for each file to remove.
constexpr const char* journal_name = "journal";

InputError unwritable(const fs::path& folder, const std::string& why) {
  return {folder.string(), "the results cannot be written here: " + why + ". Name another folder with -o."};
}

/// Returns the lock's file, which is one that NFS locks across hosts too; or -1 if another process has it.
int take_lock(const fs::path& folder) {
  for (;;) {
    std::error_code error;
    fs::create_directories(folder / result_name::drafts, error);
    if (error) throw unwritable(folder, error.message());
    const fs::path path = folder / result_name::drafts / lock_name;
    const int lock = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0 && (errno != ENOENT || fs::is_symlink(path))) throw unwritable(folder, std::strerror(errno));
    if (lock < 0) continue;
    const bool is_taken = flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // The last holder may have removed it meanwhile.
    struct stat held{}, named{};
    if (!is_taken && fstat(lock, &held) == 0 && stat(path.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino)
      return lock;
    close(lock);
    if (is_taken) return -1;
  }
}

void remove_drafts(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder / result_name::drafts / journal_name, error)) return;
  for (fs::directory_iterator at(folder / result_name::drafts, error), end; at != end; at.increment(error)) {
    if (at->path().filename() != lock_name) fs::remove(*at, error);
  }
}

void give_back(const fs::path& folder, int lock) {
  std::error_code ignored;
  fs::remove(folder / result_name::drafts / lock_name, ignored);
  close(lock);
  fs::remove(folder / result_name::drafts, ignored);
}

/// May be cut short and begun again at any point.
void carry_out_journal(const fs::path& folder) {
  const fs::path drafts = folder / result_name::drafts;
  std::vector<fs::path> added, removed;
  std::ifstream journal(drafts / journal_name);
  for (std::string line; std::getline(journal, line) && !line.empty();) {
    const fs::path name = fs::path(line.substr(1)).filename();
    if (line.front() == '+' && fs::exists(drafts / name)) added.push_back(name);
    if (line.front() == '-') removed.push_back(name);
  }
  // A file that is open is freed only when it is closed, so a large one does not hold up the renaming.
  std::deque<std::ifstream> replaced;
  for (const auto* names : {&added, &removed}) {
    for (const fs::path& name : *names) {
      if (fs::is_regular_file(folder / name)) replaced.emplace_back(folder / name);
    }
  }
  if (added.size() > 1) fs::remove(folder / added.back());
  for (const fs::path& name : removed) {
    if (is_own_file(folder, name.string())) fs::remove(folder / name);
  }
  for (const fs::path& name : added) fs::rename(drafts / name, folder / name);
  journal.close();
  fs::remove(drafts / journal_name);
}

}  // namespace

ResultFolder::ResultFolder(const Communicator& comm, fs::path path, const std::vector<std::string>& names)
    : is_root_(comm.is_root()), path_(std::move(path)) {
  comm.fail_together([&] {
    if (!is_root_) return;
    lock_ = take_lock(path_);
    if (lock_ < 0)
      throw InputError(path_.string(),
                       "another run is writing here. Wait for it, or name another folder with -o.");
    carry_out_journal(path_);
    remove_drafts(path_);
    for (const std::string& name : names) {
      if (!fs::exists(fs::symlink_status(path_ / name)) || is_own_file(path_, name)) continue;
      give_back(path_, lock_);
      throw InputError(
          (path_ / name).string(),
          "a result would replace this file, which is not known to be wetout's. Move it, or name "
          "another folder with -o.");
    }
  });
}

ResultFolder::~ResultFolder() {
  // A rank that fails alone ends the others before the root can clear up.
  const bool clears_for_root = std::uncaught_exceptions() > 0 && !names_.empty();
  if (is_root_ || clears_for_root) remove_drafts(path_);
  if (is_root_) give_back(path_, lock_);
}

void ResultFolder::mend(const fs::path& path) {
  if (std::error_code ignored; !fs::exists(path / result_name::drafts / journal_name, ignored)) return;
  const int lock = take_lock(path);
  if (lock < 0) throw InputError(path.string(), "a run is writing its results here. Try again in a moment.");
  carry_out_journal(path);
  give_back(path, lock);
}

fs::path ResultFolder::draft(const std::string& name) {
  names_.push_back(name);
  return path_ / result_name::drafts / name;
}

void ResultFolder::write_text(const std::string& name, const std::string& text) {
  if (is_root_) write_file(draft(name), text);
}

void ResultFolder::withdraw(const std::string& name) { withdrawn_.push_back(name); }

void ResultFolder::publish(bool durably) {
  const fs::path drafts = path_ / result_name::drafts;
  std::string journal;
  for (const std::string& name : names_) {
    if (durably) flush_to_disk(drafts / name);
    journal += '+' + name + '\n';
  }
  for (const std::string& name : withdrawn_) journal += '-' + name + '\n';
  replace_file(drafts / journal_name, journal, durably);
  carry_out_journal(path_);
  names_.clear();
}

void ResultFolder::publish_alone(const std::string& name) {
  std::erase(names_, name);
  if (!is_root_) return;
  flush_to_disk(path_ / result_name::drafts / name);
  fs::rename(path_ / result_name::drafts / name, path_ / name);
  flush_to_disk(path_);
}

}  // namespace wetout
