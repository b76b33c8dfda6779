#include "src/vary/sampler.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/flow/outcome.hpp"
#include "solver/parallel/stopwatch.hpp"
#include "src/case/model_size.hpp"
#include "src/vary/dry_map.hpp"
#include "src/vary/field.hpp"

namespace wetout {
namespace {

std::string assignment(const ScatteredKey& scattered, double value) {
  if (scattered.unit == "K") return fmt::format("{}=\"{} K\"", scattered.key, value);
  if (scattered.nominal.size() == 1) return fmt::format("{}={}", scattered.key, value);
  std::vector<double> scaled = scattered.nominal;
  for (double& each : scaled) each = each / scattered.nominal.front() * value;
  return fmt::format("{}=[{}]", scattered.key, fmt::join(scaled, ", "));
}

StudySample::Ending ending_of(const Outcome& outcome) {
  if (outcome.fill_time) return StudySample::Ending::filled;
  if (outcome.status == Status::dry_spots) return StudySample::Ending::dry_spots;
  if (outcome.status == Status::gelled) return StudySample::Ending::gelled;
  return outcome.status == Status::time_limit ? StudySample::Ending::time_limit
                                              : StudySample::Ending::stalled;
}

void take_answers(const Outcome& outcome, StudySample& sample) {
  sample.ending = ending_of(outcome);
  sample.time = outcome.fill_time.value_or(outcome.end_time);
  sample.filled_fraction = outcome.filled_fraction;
  sample.injected = outcome.injected;
  for (const std::optional<double> peak : outcome.peak_pressures)
    sample.peak_pressure = std::max(sample.peak_pressure, peak.value_or(0));
  for (const DrySpot& spot : outcome.dry_spots) sample.dry_volume += spot.volume;
  sample.dry_spots = count(outcome.dry_spots);
  sample.closures = count(outcome.closures);
  sample.last_filled = outcome.last_filled.value_or(Vec3{});
  if (!std::isfinite(sample.time + sample.filled_fraction + sample.injected + sample.dry_volume))
    throw std::runtime_error("the fill gave a result that is not a number.");
}

template <class T>
std::uint64_t hash_of(const std::vector<T>& values, std::uint64_t so_far) {
  return stable_hash({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}, so_far);
}

}  // namespace

Sampler::Shared Sampler::shared_despite(const ScatteredKey& scattered) {
  std::string key = scattered.key;
  std::erase(key, '"');
  const auto has = [&](const char* part) { return key.contains(part); };
  if (key.starts_with("mesh.")) return Shared::nothing;
  if (key.starts_with("preform") || key.starts_with("runner")) return Shared::mesh;
  if (key.starts_with("gate") || key.starts_with("vent"))
    return has(".at[") || has(".box[") || has(".points[") || has(".radius") ? Shared::mesh : Shared::mold;
  // A gate's head, which must not lift the bag, goes with the density.
  const bool is_of_resin = (key.starts_with("resin.") && !has("density")) || key == "mold.temperature";
  return is_of_resin || key.starts_with("run.") ? Shared::model : Shared::mold;
}

Sampler::Sampler(const Communicator& comm, std::filesystem::path case_file,
                 std::vector<std::string> overrides)
    : case_file_(std::move(case_file)), overrides_(std::move(overrides)) {
  const auto read_on_root = [&](const std::filesystem::path& file) {
    return texts_[file] = read_text_on_root(comm, file);
  };
  nominal_ = parse_case(read_on_root(case_file_), case_file_, overrides_, read_on_root);
  check_shape_size(nominal_, 1);
  const Variation& variation = nominal_.variation;
  if (variation.keys.empty() && variation.fields.empty()) {
    throw InputError(case_file_.string() + ":1",
                     "the case does not say what varies. Add a table for each such key, like this:\n"
                     "  [[scatter]]\n  key = \"resin.viscosity\"\n  range = [\"80 cP\", \"120 cP\"]");
  }
  overrides_.emplace_back("scatter=[]");
  for (const ScatteredKey& scattered : variation.keys) {
    shared_ = std::min(shared_, shared_despite(scattered));
    if (!scattered.whole_list.empty()) overrides_.push_back(scattered.whole_list);
  }
  comm.fail_together([&] {
    Mesh mesh = nominal_.mesh.load();
    if (shared_ == Shared::mesh) mesh_ = mesh;
    WholeMold mold = lay_case_on_mesh(nominal_, std::move(mesh));
    origin_ = mold.bounds.low;
    if (shared_ == Shared::mold) mold_ = mold;
    model_ = distribute_model(Communicator(MPI_COMM_SELF), nominal_, std::move(mold));
  });
}

std::uint64_t Sampler::mesh_hash() const {
  const Subdomain& whole = model_.subdomain;
  std::uint64_t hash = hash_of(whole.mesh.points, hash_of(whole.mesh.elements.corners, 1));
  for (const std::vector<Vec3>& directions : whole.element_vectors) hash = hash_of(directions, hash);
  return hash_of(whole.element_labels, hash_of(whole.node_labels, hash));
}

Case Sampler::draw_case(std::uint32_t seed, StudySample& sample) const {
  std::vector<std::string> overrides = overrides_;
  std::vector<std::uint8_t> is_absent(nominal_.runners.size());
  for (const ScatteredKey& scattered : nominal_.variation.keys) {
    const std::array<double, 4> shares = Draws(seed, scattered.name, sample.number).uniform(0);
    if (shares[1] > scattered.chance) {
      is_absent[scattered.runner] = 1;
      sample.inputs.push_back(0);
    } else {
      sample.inputs.push_back(quantile(scattered.distribution, shares[0]));
      overrides.push_back(assignment(scattered, sample.inputs.back()));
    }
  }
  Case input = parse_case(texts_.at(case_file_), case_file_, overrides,
                          [&](const std::filesystem::path& file) { return texts_.at(file); });
  for (int runner = count(is_absent) - 1; runner >= 0; --runner) {
    if (is_absent[runner] == 0) continue;
    input.runners.erase(input.runners.begin() + runner);
    input.process.runners.erase(input.process.runners.begin() + runner);
  }
  if (input.preforms.empty() && input.runners.empty())
    throw InputError("every runner is absent, and the case has nothing else.");
  return input;
}

Model Sampler::build_model(const Communicator& alone, const Case& input) const {
  if (shared_ == Shared::mold) return distribute_model(alone, input, mold_);
  if (shared_ != Shared::model) {
    return distribute_model(alone, input,
                            lay_case_on_mesh(input, shared_ == Shared::mesh ? mesh_ : input.mesh.load()));
  }
  Model model = model_;
  model.process.resin = input.process.resin;
  model.process.temperature = input.process.temperature;
  model.run = input.run;
  return model;
}

StudySample Sampler::fill(std::uint32_t seed, int number, Executor& exec, SampleSeconds& seconds) const {
  StudySample sample;
  sample.number = number;
  Stopwatch watch;
  const auto book = [&](double& total) { total += watch.lap(); };
  try {
    const Communicator alone(MPI_COMM_SELF);
    Model model = build_model(alone, draw_case(seed, sample));
    book(seconds.model);
    for (const double mean : lay_fields(nominal_.variation.fields, seed, number, origin_, model))
      sample.inputs.push_back(mean);
    book(seconds.fields);
    Network network = assemble_network(alone, exec, model);
    book(seconds.assemble);
    Fill fill(alone, exec, model, std::move(network));
    while (!fill.ended()) fill.step();
    book(seconds.fill);
    take_answers(conclude(alone, fill), sample);
    if (sample.dry_spots > 0) sample.dry_nodes = find_dry_nodes(fill, model_);
    book(seconds.conclude);
  } catch (const std::exception& error) {
    const bool is_refused = dynamic_cast<const InputError*>(&error) != nullptr;
    const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    if (!is_refused && !lacks_memory && dynamic_cast<const NoConvergence*>(&error) == nullptr) throw;
    StudySample unanswered;
    unanswered.number = number;
    unanswered.ending = is_refused ? StudySample::Ending::invalid : StudySample::Ending::failed;
    unanswered.inputs = std::move(sample.inputs);
    unanswered.fault = lacks_memory ? "there is not enough memory. Use fewer --threads." : error.what();
    return unanswered;
  }
  return sample;
}

}  // namespace wetout
