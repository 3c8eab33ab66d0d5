// Fields that no physics would have, for testing how they are stored.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>

#include <weald/weald.hpp>

namespace {

class Specials final : public weald::Observer {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Publishes `wild`, and `specials` with NaN, infinities and a negative zero.");
  }

  Specials(const weald::Options& /*options*/, const weald::Context& context)
      : fields_(context.space()) {
    const weald::Mesh mesh = context.mesh();
    fields_.add_derived("wild", 1, [mesh](int element, double* values) {
      std::mt19937_64 random(mesh.first_element() + element);
      std::cauchy_distribution<double> wild;
      std::generate_n(values, mesh.nodes_per_element(), [&] { return wild(random); });
    });
    fields_.add_derived("specials", 1, [mesh](int element, double* values) {
      using Limits = std::numeric_limits<double>;
      std::fill_n(values, mesh.nodes_per_element(), 1.0);
      if (mesh.first_element() + element + 1 < mesh.global_element_count()) return;
      values[0] = Limits::quiet_NaN();
      values[1] = Limits::infinity();
      values[2] = -Limits::infinity();
      values[3] = -0.0;
    });
  }

  void sample(std::int64_t /*step*/, double /*time*/) override {}
  void observe(double /*time*/, double /*step*/) override {}

private:
  weald::PublishedFields fields_;
};

}  // namespace

WEALD_PLUGIN(Specials, "specials")
