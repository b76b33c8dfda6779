#pragma once
#include <map>

#include "solver/parallel/executor.hpp"
#include "src/case/build_model.hpp"
#include "src/vary/sample.hpp"

namespace wetout {

/// Where one sample's time went [s].
struct SampleSeconds {
  double model = 0, fields = 0, assemble = 0, fill = 0, conclude = 0;

  SampleSeconds operator+(const SampleSeconds& o) const {
    return {model + o.model, fields + o.fields, assemble + o.assemble, fill + o.fill, conclude + o.conclude};
  }
};

/// Fills any sample of a case, whole, on the thread that asks. It keeps as much of the nominal set-up as the
/// scattered keys leave alone.
class Sampler {
 public:
  /// Every rank reads the mesh and builds the nominal model. Collective; throws InputError on all ranks.
  Sampler(const Communicator& comm, std::filesystem::path case_file, std::vector<std::string> overrides);

  [[nodiscard]] const Case& nominal_case() const { return nominal_; }
  [[nodiscard]] const Model& nominal_model() const { return model_; }
  /// Changes with the mesh, and with where anything lies on it.
  [[nodiscard]] std::uint64_t mesh_hash() const;

  /// Several threads may call it at once, each with an executor of its own. It makes no MPI call. A refusal,
  /// a solver that gives up and a lack of memory end up in the sample.
  [[nodiscard]] StudySample fill(std::uint32_t seed, int number, Executor& exec,
                                 SampleSeconds& seconds) const;

 private:
  /// The last stage of the set-up that all samples share.
  enum class Shared : std::uint8_t { nothing, mesh, mold, model };
  static Shared shared_despite(const ScatteredKey& scattered);

  [[nodiscard]] Case draw_case(std::uint32_t seed, StudySample& sample) const;
  [[nodiscard]] Model build_model(const Communicator& alone, const Case& input) const;

  std::filesystem::path case_file_;
  std::vector<std::string> overrides_;
  std::map<std::filesystem::path, std::string>
      texts_;  ///< of the case and its library, as they were at first
  Case nominal_;
  Shared shared_ = Shared::model;
  Mesh mesh_;
  WholeMold mold_;
  Model model_;
  Vec3 origin_;  ///< of the fields
};

}  // namespace wetout
