// Seismic waves. law.hpp has the equations, and the SDK's ader/linear_physics.hpp the method.
//
// A moment tensor M is the body force -div(M delta) h(t). Here it is taken out of the stress
// instead, which gives the same velocity, needs no derivative of delta, and leaves no force behind.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weald/ader/linear_physics.hpp>

#include "law.hpp"
#include "material.hpp"
#include "tensors.hpp"

namespace elastic {
namespace {

using weald::Options;
using weald::Schema;

/// In the order of Condition.
std::vector<std::string> condition_names() { return {"free", "rigid", "absorbing", "symmetry"}; }

void describe_conditions(Schema& condition) {
  condition.choice("word",
                   "`free`: no traction. `rigid`: no motion. `absorbing`: no wave comes in, which "
                   "is exact for those that leave head-on. `symmetry`: a mirror.",
                   condition_names());
  condition.group("typed", "The same as the word alone.",
                  [](Schema& keys) { keys.choice("type", "The condition.", condition_names()); });
}

void describe_source(Schema& source) {
  source.number("position", "Where it acts. The elements that meet there share it equally.")
      .per_dimension();
  source.either("moment", "The moment tensor; in 2D, for each unit of length.",
                describe_tensor_of_numbers);
  source.expression("history",
                    "The factor of the moment (not of its rate) at time t. It is zero before the "
                    "run. Here x, y and z are those of the position.");
}

std::vector<int> conditions_of(const Options& options) {
  const std::vector<std::string> names = condition_names();
  std::vector<int> conditions;
  for (const Options it : options["boundary"]) {
    const std::string name = it.alternative() == "word" ? it.text() : it.text("type");
    conditions.push_back(std::find(names.begin(), names.end(), name) - names.begin());
  }
  return conditions;
}

std::vector<double> moment_of(const Options& source, int dimension) {
  std::vector<double> moment;
  for (const auto& component : components_of(source["moment"], dimension)) {
    moment.push_back(component ? component->number() : 0);
  }
  return moment;
}

std::vector<weald::ader::PointSource> sources_of(const Options& options, int dimension) {
  std::vector<weald::ader::PointSource> sources;
  for (const Options source : options["sources"]) {
    std::vector<double> amplitude(dimension);
    for (const double component : moment_of(source, dimension)) amplitude.push_back(-component);
    sources.push_back({source["position"], amplitude, source.expression("history")});
  }
  return sources;
}

bool is_isotropic(const std::vector<double>& tensor, int dimension) {
  for (int c = 0; c < static_cast<int>(tensor.size()); ++c) {
    const double excess = tensor[c] - (c < dimension ? tensor[0] : 0);
    if (std::abs(excess) > 1e-12 * std::abs(tensor[0])) return false;
  }
  return true;
}

class Elastic final : public weald::ader::LinearPhysics<Law> {
public:
  static void describe(Schema& schema) {
    schema.summary(
        "Waves in an isotropic elastic solid or a fluid, by ADER-DG. In 2D the strain is plane.");
    Material::describe(schema);
    schema.group("initial", "The state at time zero.", [](Schema& initial) {
      initial.expression("velocity", "Of the material.").per_dimension().otherwise(0);
      initial.either("stress", "Positive in tension.", describe_tensor_of_expressions).optional();
      weald::StoredState::describe(initial);
    });
    schema
        .either("boundary", "A condition for each boundary, or for `default`.", describe_conditions)
        .per_boundary();
    schema
        .group("sources", "Each is the body force -div(moment delta) times its history.",
               describe_source)
        .list()
        .otherwise("[]");
    weald::ader::Scheme::describe(schema);
  }

  Elastic(const Options& options, const weald::Context& context)
      : LinearPhysics(options, context, conditions_of(options),
                      sources_of(options, context.mesh().dimension())),
        options_(options),
        dimension_(context.mesh().dimension()),
        material_(options, context) {
    const std::vector<std::string> suffixes = component_names(dimension_);
    const int stresses = static_cast<int>(suffixes.size());
    publish("velocity", 0, dimension_);
    publish("stress", dimension_, stresses, {suffixes, {}, {}});

    const Options given = options["initial"];
    for (int i = 0; i < dimension_; ++i) {
      initial().add(weald::concat("velocity_", "xyz"[i]), given["velocity"].at(i),
                    !given["velocity"].is_default());
    }
    std::vector<std::optional<Options>> stress(stresses);
    if (given.has("stress")) stress = components_of(given["stress"], dimension_);
    for (int c = 0; c < stresses; ++c) {
      initial().add("stress_" + suffixes[c], stress[c], given.has("stress"));
    }
    initial().check();
  }

  void rebuild() override {
    LinearPhysics::rebuild();
    context().world().together([&] {
      for (const weald::ader::PointPlace& place : sources().places()) expect_bearable(place);
    });
  }

  void advance(double time, double step) override {
    LinearPhysics::advance(time, step);
    const int degree = context().mesh().degree();
    const double growth = weald::ader::weak_growth(degree);
    if (growth * time / step < 1 || std::exchange(has_warned_, true)) return;
    context().warn(weald::concat(
        "At degree ", degree, ", ADER-DG lets short waves grow by up to ", growth, " a step. In a ",
        "run this long, they may spoil the result unless they leave through an absorbing "
        "boundary. ",
        "Degrees 1 to 3 are free of it, 9 nearly so, and a lower time.cfl slows it."));
  }

private:
  void find_coefficients(weald::Sampler& nodes, double* coefficients) override {
    material_.evaluate(nodes, coefficients);
  }

  /// Nothing in a fluid would resist a shear, so its velocity would grow for ever.
  void expect_bearable(const weald::ader::PointPlace& at) {
    const Options source = options_["sources"].at(at.point);
    if (is_isotropic(moment_of(source, dimension_), dimension_)) return;
    const weald::Mesh mesh = context().mesh();
    weald::Sampler sampler = weald::Sampler::of_point(dimension_, mesh.degree(), at.place);
    mesh.place(sampler, at.element);
    double s_speed = 0;
    weald::Formula(context(), options_.expression("s_speed")).evaluate(sampler, 0, &s_speed);
    if (s_speed > 0) return;
    source["moment"].fail(
        "this source touches a fluid (s_speed is 0), which bears no shear. Move it into the solid, "
        "or give it equal components on the diagonal and no others.");
  }

  Options options_;
  int dimension_;
  Material material_;
  bool has_warned_ = false;
};

}  // namespace
}  // namespace elastic

WEALD_PLUGIN(elastic::Elastic, "elastic")
