#include "src/vary/field.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mesh/element_geometry.hpp"

namespace wetout {
namespace {

/// Within 5e-5. The library's cosine would take as long as a fill; this one is a few vector instructions.
inline float cosine_of_turns(float turns) {
  constexpr float no_fraction = 0x1.8p23F;  // a sum with it is rounded to a whole number
  const auto fraction = [](float of) { return of - ((of + no_fraction) - no_fraction); };
  const float part = fraction(fraction(turns));  // once may leave whole turns of a million or more
  const float s = part * part;
  return 0.99995902F + s * (-19.730942F + s * (64.671442F + s * (-82.390806F + s * 45.646510F)));
}

/// For each section, 1 if a field acts on any of its plies.
std::vector<std::uint8_t> sections_under(const ScatteredField& field, const std::vector<Section>& sections) {
  std::vector<std::uint8_t> under;
  for (const Section& section : sections) {
    under.push_back(std::ranges::any_of(
        section.plies, [&](const Fabric& ply) { return std::ranges::contains(field.fabrics, ply.name); }));
  }
  return under;
}

/// Gives a fabric its own list of factors, if it has none.
std::vector<Vec3>& factors_of(int fabric, Model& model) {
  std::vector<std::vector<Vec3>>& lists = model.subdomain.element_vectors;
  int list = count(lists);
  for (Section& section : model.sections) {
    for (Fabric& ply : section.plies) {
      if (ply.name == fabric) list = ply.factors = ply.factors < 0 ? list : ply.factors;
    }
  }
  if (list == count(lists)) lists.emplace_back(model.subdomain.mesh.elements.size(), Vec3{1, 1, 1});
  return lists[list];
}

}  // namespace

RandomField::RandomField(const ScatteredField& field, const Draws& draws) {
  for (int wave = 0; wave < waves; ++wave) {
    const auto [x, y, z, divisor] = draws.uniform(2 * wave);
    const std::array<double, 4> more = draws.uniform(2 * wave + 1);
    // The spectrum of exp(-r^2) is normal, and that of exp(-r) is Cauchy's: a normal over another.
    const double radians = field.correlation == ScatteredField::Correlation::gaussian
                               ? std::numbers::sqrt2
                               : 1 / std::max(std::abs(normal_quantile(divisor)), 1e-3);
    const double turns = radians / (2 * std::numbers::pi);
    x_[wave] = static_cast<float>(turns * normal_quantile(x) / field.lengths.x);
    y_[wave] = static_cast<float>(turns * normal_quantile(y) / field.lengths.y);
    z_[wave] = static_cast<float>(turns * normal_quantile(z) / field.lengths.z);
    phase_[wave] = static_cast<float>(more[0]);
    // With Rayleigh's amplitudes each wave is exactly normal, and not only the sum of many.
    amplitude_[wave] = static_cast<float>(std::sqrt(-2 * std::log(more[1]) / waves));
  }
}

double RandomField::at(Vec3 place) const {
  const auto x = static_cast<float>(place.x);
  const auto y = static_cast<float>(place.y);
  const auto z = static_cast<float>(place.z);
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int wave = 0; wave < waves; ++wave)
    sum += amplitude_[wave] * cosine_of_turns(x_[wave] * x + y_[wave] * y + z_[wave] * z + phase_[wave]);
  return sum;
}

std::vector<double> lay_fields(const std::vector<ScatteredField>& fields, std::uint32_t seed, int sample,
                               Vec3 origin, Model& model) {
  const Mesh& mesh = model.subdomain.mesh;
  const Index elements = mesh.elements.size();
  std::vector<double> means;
  for (const ScatteredField& field : fields) {
    const RandomField normal(field, Draws(seed, field.name, sample));
    const std::vector<std::uint8_t> under = sections_under(field, model.sections);
    std::vector<double> logarithms(elements);
    std::vector<double> sizes(elements);
#pragma omp parallel for
    for (Index e = 0; e < elements; ++e) {
      if (under[model.subdomain.element_labels[e]] == 0) continue;
      const ElementGeometry element(mesh, e);
      logarithms[e] = field.sigma * normal.at(element.centre() - origin);
      sizes[e] = element.measure();
    }
    for (const int fabric : field.fabrics) {
      std::vector<Vec3>& factors = factors_of(fabric, model);
#pragma omp parallel for
      for (Index e = 0; e < elements; ++e) factors[e] = std::exp(logarithms[e]) * factors[e];
    }
    const double size = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    const double sum = std::inner_product(sizes.begin(), sizes.end(), logarithms.begin(), 0.0);
    means.push_back(size > 0 ? std::exp(sum / size) : 1);
  }
  return means;
}

}  // namespace wetout
