#include "postprocess/checkpoint.hpp"

#include <fmt/format.h>

#include <bit>

#include "mesh/derived_id.hpp"
#include "mesh/input_error.hpp"
#include "mesh/stored_format.hpp"
#include "postprocess/case_difference.hpp"
#include "postprocess/hdf5_file.hpp"
#include "postprocess/hdf5_reader.hpp"
#include "solver/parallel/id_shuffle.hpp"
#include "solver/parallel/index_map.hpp"

namespace wetout {
namespace {

constexpr const char* format_key = "wetout_checkpoint";
constexpr const char* start_anew = "Leave out --resume to start anew.";

using Hash = std::uint64_t;

Hash mix(Hash hash, double value) { return scramble(scramble(hash) ^ std::bit_cast<Hash>(value)); }
Hash mix(Hash hash, Vec3 value) { return mix(mix(mix(hash, value.x), value.y), value.z); }

// Hashes are added up, so that neither the order nor the ranks matter.

template <class T>
std::int64_t checksum(const Communicator& comm, std::span<const Id> ids, std::span<T> values) {
  Hash sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (Index node = 0; node < count(values); ++node) sum += mix(ids[node], values[node]);
  return static_cast<std::int64_t>(comm.combine(sum));
}

std::int64_t checksum(const std::vector<double>& numbers) {
  Hash hash = 0;
  for (const double number : numbers) hash = mix(hash, number);
  return static_cast<std::int64_t>(hash);
}

/// Of what the mesh and the draping files brought to the model.
std::int64_t fingerprint(const Communicator& comm, const Model& model) {
  const Subdomain& part = model.subdomain;
  const Mesh& mesh = part.mesh;
  Hash sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (Index node = 0; node < part.owned(); ++node) {
    // The last bits of a ply's place depend on the ranks.
    const Vec3 place = mesh.points[model.columns.foot(node)];
    sum += mix(mix(mesh.node_ids[node], place), part.node_labels[node]);
  }
#pragma omp parallel for reduction(+ : sum)
  for (Index e = 0; e < mesh.elements.size(); ++e) {
    Hash hash = mix(0, part.element_labels[e]);
    for (const Index node : mesh.elements.nodes(e)) hash += scramble(mesh.node_ids[node]);
    for (const std::vector<Vec3>& directions : part.element_vectors) hash = mix(hash, directions[e]);
    sum += scramble(hash);
  }
  return static_cast<std::int64_t>(comm.combine(sum));
}

std::span<const Id> owned_ids(const Model& model) {
  return std::span(model.subdomain.mesh.node_ids).first(model.subdomain.owned());
}

class Writer final : public Archive {
 public:
  Writer(const Communicator& comm, const std::filesystem::path& path, const Model& model,
         const std::string& understood)
      : Archive(model.subdomain.owned()),
        comm_(comm),
        file_(comm, path),
        ids_(owned_ids(model)),
        nodes_(comm, count(ids_)) {
    file_.set_attribute("/", format_key, std::vector{newest_format});
    file_.set_attribute("/", "mesh", std::vector{fingerprint(comm, model)});
    file_.write_shared("case", std::vector<std::uint8_t>(understood.begin(), understood.end()));
    file_.create<Id>("node_id", nodes_.global_size());
    file_.write_rows("node_id", nodes_.first(), ids_);
  }

  [[nodiscard]] bool restores() const override { return false; }
  void field(const std::string& name, std::span<double> values) override { write(name, values); }
  void field(const std::string& name, std::span<float> values) override { write(name, values); }

  void record(const std::string& name, const std::function<void(Record&)>& describe) override {
    Record record;
    describe(record);
    std::vector<double> numbers = record.numbers();
    comm_.broadcast(numbers);
    file_.write_shared("records/" + name, numbers);
    file_.write_shared("checksums/records/" + name, std::vector{checksum(numbers)});
  }

  void close() { file_.close(); }

 private:
  template <class T>
  void write(const std::string& name, std::span<T> values) {
    file_.create<T>("fields/" + name, nodes_.global_size());
    file_.write_rows<T>("fields/" + name, nodes_.first(), values);
    file_.write_shared("checksums/fields/" + name, std::vector{checksum(comm_, ids_, values)});
  }

  Communicator comm_;
  Hdf5File file_;
  std::span<const Id> ids_;
  IndexMap nodes_;
};

class Reader final : public Archive {
 public:
  Reader(const Communicator& comm, const std::filesystem::path& path, const Model& model,
         const std::string& understood)
      : Archive(model.subdomain.owned()),
        comm_(comm),
        place_(path.string()),
        ids_(owned_ids(model)),
        first_(IndexMap(comm, count(ids_)).first()) {
    const std::int64_t mesh = fingerprint(comm, model);
    read([&] { format_ = file_.emplace(path).attribute(format_key); });
    check_format(place_, format_, newest_format);
    std::vector<std::uint8_t> text;
    bool is_same_mesh = false;
    read([&] {
      text = file_->read_all<std::uint8_t>("case");
      is_same_mesh = file_->attribute("mesh") == mesh;
    });
    if (const auto lines = case_difference({text.begin(), text.end()}, understood, {"solver", "scatter"}))
      throw InputError(place_,
                       fmt::format("the case has changed since this checkpoint.{} {}", *lines, start_anew));
    if (!is_same_mesh) {
      throw InputError(place_, fmt::format("the mesh or a draping file has changed since this checkpoint. {}",
                                           start_anew));
    }
    std::vector<Id> stored;
    read([&] { stored = file_->read<Id>("node_id", first_, count(ids_)); });
    shuffle_.emplace(comm, stored, ids_);
    require(shuffle_->is_complete());
  }

  [[nodiscard]] bool restores() const override { return true; }
  [[nodiscard]] std::int64_t format() const override { return format_; }
  void field(const std::string& name, std::span<double> values) override { fetch("fields/" + name, values); }
  void field(const std::string& name, std::span<float> values) override { fetch("fields/" + name, values); }

  void record(const std::string& name, const std::function<void(Record&)>& describe) override {
    std::vector<double> numbers;
    read([&] { numbers = file_->read_all<double>("records/" + name); });
    verify("records/" + name, checksum(numbers));
    Record record(std::move(numbers));
    describe(record);
  }

 private:
  void require(bool is_sound) const {
    if (comm_.any(!is_sound))
      throw InputError(place_, "this checkpoint is damaged. Remove it to start anew.");
  }

  void read(const std::function<void()>& work) const {
    bool is_sound = true;
    try {
      const Account::Entry entry(comm_.account(), Activity::io);
      work();
    } catch (const InputError&) {
      is_sound = false;
    }
    require(is_sound);
  }

  void verify(const std::string& dataset, std::int64_t sum) const {
    read([&] { file_->require(file_->read<std::int64_t>("checksums/" + dataset, 0, 1).front() == sum); });
  }

  template <class T>
  void fetch(const std::string& dataset, std::span<T> values) {
    read([&] { file_->read_rows(dataset, first_, values); });
    shuffle_.value().apply(values);
    verify(dataset, checksum(comm_, ids_, values));
  }

  Communicator comm_;
  std::string place_;
  std::span<const Id> ids_;
  GlobalIndex first_;  ///< of the rows that this rank reads, which are as many as it needs
  std::int64_t format_ = 0;
  std::optional<Hdf5Reader> file_;
  std::optional<IdShuffle> shuffle_;
};

}  // namespace

void write_checkpoint(const Communicator& comm, const std::filesystem::path& path, const Model& model,
                      const std::string& understood, const Persist& persist) {
  Writer writer(comm, path, model, understood);
  persist(writer);
  writer.close();
}

void read_checkpoint(const Communicator& comm, const std::filesystem::path& path, const Model& model,
                     const std::string& understood, const Persist& persist) {
  Reader reader(comm, path, model, understood);
  persist(reader);
}

}  // namespace wetout
