#include <hwloc.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <sstream>

#include "src/bench/probes/dense_library.hpp"
#include "src/bench/probes/gpu_inventory.hpp"
#include "src/bench/probes/probes.hpp"
#include "src/bench/probes/team.hpp"

namespace wetout {
namespace {

/// The words of a text, less those that `drop` picks, with one space between them.
template <class Drop>
std::string words_of(const std::string& text, Drop drop) {
  std::istringstream words(text);
  std::string kept;
  for (std::string word; words >> word;) {
    if (!drop(word)) kept += (kept.empty() ? "" : " ") + word;
  }
  return kept;
}

std::string without_paths(const std::string& text) {
  return words_of(text, [](const std::string& word) { return word.contains('/'); });
}

/// The rest of the library's description tells where, and by whom, it was built.
std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> buffer{};
  int length = 0;
  MPI_Get_library_version(buffer.data(), &length);
  const std::string all = buffer.data();
  std::string text = all.substr(0, all.find_first_of(",\n"));
  if (const std::size_t device = all.find(" Device:"); device != std::string::npos) {
    text += all.substr(device, all.find('\n', device) - device);
  }
  return words_of(text, [](const std::string& word) { return word.back() == ':'; });
}

/// How narrowly a rank is bound.
enum class Binding : std::uint8_t { none, one_core, some_cores };

/// The part of this host that the job may use.
class Topology {
 public:
  Topology() {
    if (hwloc_topology_init(&topology_) != 0 || hwloc_topology_load(topology_) != 0)
      throw std::runtime_error("hwloc cannot read this host's topology.");
    if (hwloc_get_cpubind(topology_, bound_.get(), HWLOC_CPUBIND_THREAD) != 0)
      hwloc_bitmap_copy(bound_.get(), hwloc_topology_get_allowed_cpuset(topology_));
  }
  Topology(const Topology&) = delete;
  Topology& operator=(const Topology&) = delete;
  ~Topology() { hwloc_topology_destroy(topology_); }

  [[nodiscard]] int threads() const { return number_of(HWLOC_OBJ_PU); }
  [[nodiscard]] int cores() const {
    return number_of(HWLOC_OBJ_CORE) > 0 ? number_of(HWLOC_OBJ_CORE) : threads();
  }
  [[nodiscard]] int sockets() const { return std::max(1, number_of(HWLOC_OBJ_PACKAGE)); }

  /// Empty if the system does not tell.
  [[nodiscard]] std::string processor() const {
    for (hwloc_obj_t part = hwloc_get_obj_by_type(topology_, HWLOC_OBJ_PU, 0); part != nullptr;
         part = part->parent) {
      if (const char* model = hwloc_obj_get_info_by_name(part, "CPUModel")) return without_paths(model);
    }
    return "";
  }

  /// The system's numbers of this rank's hardware threads, such as "0-3,8".
  [[nodiscard]] std::string bound_to() const {
    std::string list(hwloc_bitmap_list_snprintf(nullptr, 0, bound_.get()), ' ');
    hwloc_bitmap_list_snprintf(list.data(), list.size() + 1, bound_.get());
    return list;
  }

  [[nodiscard]] Binding binding() const {
    if (hwloc_bitmap_isincluded(hwloc_topology_get_allowed_cpuset(topology_), bound_.get()) != 0)
      return Binding::none;
    int touched = 0;
    for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_covering_cpuset_by_type(
                                          topology_, bound_.get(), HWLOC_OBJ_CORE, core)) != nullptr;) {
      ++touched;
    }
    return touched == 1 ? Binding::one_core : Binding::some_cores;
  }

 private:
  [[nodiscard]] int number_of(hwloc_obj_type_t type) const {
    return hwloc_get_nbobjs_by_type(topology_, type);
  }

  hwloc_topology_t topology_ = nullptr;
  std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> bound_{hwloc_bitmap_alloc(), hwloc_bitmap_free};
};

Json describe_host(const Topology& topology) {
  utsname system{};
  uname(&system);
  const std::string release = system.release;
  const std::string processor = topology.processor();
  Json gpus = Json::array();
  for (const probes::GpuCard& card : probes::list_gpus()) {
    gpus.push_back({{"name", card.name}, {"memory", card.memory}, {"driver", card.driver}});
  }
  return {{"processor", processor.empty() ? system.machine : processor},
          {"sockets", topology.sockets()},
          {"cores", topology.cores()},
          {"threads", topology.threads()},
          {"memory", sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)},
          {"os", system.sysname + (" " + release.substr(0, release.find_first_not_of("0123456789.")))},
          {"gpus", gpus}};
}

}  // namespace

Json describe_machine(const Communicator& comm) {
  const Topology topology;
  const std::vector<int> hosts = probes::hosts_of_ranks(comm);
  const int host = hosts[comm.rank()];
  Json mine = {{"rank", {{"host", host}, {"cores", topology.bound_to()}}}};
  if (std::find(hosts.begin(), hosts.end(), host) - hosts.begin() == comm.rank())
    mine["host"] = describe_host(topology);
  const std::string text = mine.dump() + '\n';
  const std::vector<char> lines = comm.collect(std::vector<char>(text.begin(), text.end()));

  Json machine = {{"hosts", Json::array()}, {"ranks", Json::array()}};
  std::istringstream all(std::string(lines.begin(), lines.end()));
  for (std::string line; std::getline(all, line);) {
    const Json theirs = Json::parse(line);
    machine["ranks"].push_back(theirs["rank"]);
    if (theirs.contains("host")) machine["hosts"].push_back(theirs["host"]);
  }
  machine["smt"] = comm.any(topology.threads() > topology.cores());
  const Binding binding = topology.binding();
  const bool any_bound = comm.any(binding != Binding::none);
  const bool any_wider = comm.any(binding != Binding::one_core);
  machine["binding"] = !any_bound ? "none" : any_wider ? "sets of cores" : "cores";
  machine["compiler"] = WETOUT_COMPILER;
  machine["flags"] = without_paths(WETOUT_FLAGS);
  machine["mpi"] = mpi_library();
  machine["blas"] = probes::loaded_blas();
#ifdef WETOUT_CUDA_VERSION
  machine["cuda"] = WETOUT_CUDA_VERSION;
#else
  machine["cuda"] = nullptr;
#endif
  return machine;
}

}  // namespace wetout
