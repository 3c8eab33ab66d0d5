#include "material.hpp"

#include <cmath>

#include <weald/ader/geometry.hpp>

#include "law.hpp"

namespace elastic {

void Material::describe(weald::Schema& schema) {
  schema
      .expression("density",
                  "The mass of a unit of volume. Like the speeds, it may vary smoothly, and jump "
                  "at the faces of elements.")
      .without_time()
      .above(0);
  schema.expression("p_speed", "The speed of pressure waves.").without_time().above(0);
  schema
      .expression("s_speed",
                  "The speed of shear waves: below sqrt(3) / 2 of p_speed, and zero in a fluid.")
      .without_time()
      .at_least(0);
}

Material::Material(const weald::Options& options, const weald::Context& context)
    : density_(context, options.expression("density")),
      p_speed_(context, options.expression("p_speed")),
      s_speed_(context, options.expression("s_speed")) {
  // Constants need no mesh, so a case of any size is checked.
  if (density_.uses_geometry() || p_speed_.uses_geometry() || s_speed_.uses_geometry()) return;
  weald::Sampler anywhere = weald::Sampler::of_point(context.mesh().dimension(), 1, {});
  std::array<double, Law<3>::coefficients> unused{};
  evaluate(anywhere, unused.data());
}

void Material::evaluate(weald::Sampler& sampler, double* coefficients) {
  const int count = sampler.size();
  density_.evaluate(sampler, 0, coefficients + lightness * count);
  p_speed_.evaluate(sampler, 0, coefficients + lambda * count);
  s_speed_.evaluate(sampler, 0, coefficients + mu * count);
  for (int i = 0; i < count; ++i) {
    double* point = coefficients + i;
    const double density = point[lightness * count];
    const double p = point[lambda * count];
    const double s = point[mu * count];
    const auto where = [&](bool varies) -> std::string {
      const weald::Point position = weald::ader::position_of(sampler, i);
      return varies ? " at " + weald::text_of(position, sampler.dimension()) : "";
    };
    if (density <= 0) {
      density_.expression().fail("the density must be positive, but is ", density, where(true),
                                 ".");
    }
    if (p <= 0)
      p_speed_.expression().fail("p_speed must be positive, but is ", p, where(true), ".");
    if (s < 0) {
      s_speed_.expression().fail("s_speed must not be negative, but is ", s, where(true), ".");
    }
    if (4 * s * s >= 3 * p * p) {
      s_speed_.expression().fail(
          "an s_speed of ", s, " is too large for a p_speed of ", p,
          where(p_speed_.uses_geometry() || s_speed_.uses_geometry()),
          ": the bulk modulus would not be positive. Keep it below sqrt(3) / 2 of p_speed, here ",
          std::sqrt(0.75) * p, ".");
    }
    point[lightness * count] = 1 / density;
    point[lambda * count] = density * (p * p - 2 * s * s);
    point[mu * count] = density * s * s;
  }
}

}  // namespace elastic
