#include "smoother.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "smoothing/element_solves.hpp"

namespace multigrid {
namespace {

using smoothing::Relaxation;
using weald::Operator;
using weald::Vector;

/// The longest side over the least height. In a box that is a ratio of sides, and shear adds to it.
double stretch_of(const weald::Jacobian& jacobian, int dimension) {
  // The cofactors of the cofactors are the tangents, times the determinant.
  const auto sides = weald::Jacobian::of_tangents(3, jacobian.cofactors).cofactors;
  const auto length = [](const weald::Point& of) { return std::hypot(of[0], of[1], of[2]); };
  double longest_side = 0;
  double largest_face = 0;
  for (int d = 0; d < dimension; ++d) {
    longest_side = std::max(longest_side, length(sides[d]) / jacobian.determinant);
    largest_face = std::max(largest_face, length(jacobian.cofactors[d]));
  }
  return longest_side * largest_face / jacobian.determinant;
}

/// Collective. Of any element, at its centre.
double largest_stretch(const weald::Context& context) {
  const weald::Mesh mesh = context.mesh();
  weald::Sampler centre =
      weald::Sampler::of_volume(mesh.dimension(), mesh.degree(), weald::gauss(1));
  double largest = 1;
  for (int element = 0; element < mesh.element_count(); ++element) {
    mesh.place(centre, element);
    largest = std::max(largest, stretch_of(centre.jacobian(0), mesh.dimension()));
  }
  return context.world().max(largest);
}

/// Any preconditioner. It works in double precision, which every one of them has.
Relaxation relax_by_plugin(const weald::Options& choice, const Operator& level) {
  struct State {
    std::unique_ptr<weald::Preconditioner> plugin;
    Vector input, output;
  };
  const Operator full = level.coarsened(level.degree(), weald::Precision::full);
  const auto state = std::make_shared<State>(
      State{weald::make_preconditioner(choice, full), full.vector(), full.vector()});
  Relaxation relaxation;
  relaxation.is_symmetric = weald::Outline(full).assess(choice).is_symmetric();
  relaxation.solve = [state, full](const Vector& input, Vector& output) {
    state->input.assign(input);
    if (full.is_singular()) state->input.remove_mean();
    state->plugin->apply(state->input, state->output);
    full.constrain(state->output);
    if (full.is_singular()) state->output.remove_mean();
    output.assign(state->output);
  };
  return relaxation;
}

}  // namespace

void Smoother::describe(weald::Schema& schema) {
  schema
      .plugin("smoother",
              "Applied before and after each coarser level, in sweeps that a Chebyshev polynomial "
              "accelerates and scales.",
              "preconditioner")
      .otherwise("jacobi");
  schema
      .integer("sweeps",
               "Of the smoother, before and again after each coarser level. By default 3 of "
               "jacobi or 2 of another, and more on stretched elements.")
      .at_least(1)
      .at_most(100)
      .optional();
}

weald::Traits Smoother::assess(const weald::Options& options, const weald::Outline& system) {
  const weald::Options choice = options["smoother"];
  const std::string type = choice.text("type");
  if (type == "chebyshev" && options.has("sweeps")) {
    options["sweeps"].fail("the smoother chebyshev has its own `degree`. Set that instead, or ",
                           "choose jacobi, which multigrid accelerates in the same way.");
  }
  if (type == "schwarz" &&
      (choice.has("coarse") || choice["coarse_ranks"].alternative() != "auto")) {
    choice[choice.has("coarse") ? "coarse" : "coarse_ranks"].fail(
        "as a smoother, schwarz has no coarse level of its own. Give this option to multigrid.");
  }
  const weald::Traits traits = system.assess(choice);
  if (!traits.is_linear()) {
    choice.fail("a smoother must be the same linear map in every sweep, and this one is not. ",
                "Choose jacobi or schwarz.");
  }
  return traits;
}

// Stretching widens the part of the spectrum that the coarser levels cannot see. More sweeps then
// cost no more time than the iterations that they save, and need no reductions.
Smoother::Smoother(const weald::Options& options, const Operator& finest)
    : choice_(options["smoother"]), type_(choice_.text("type")) {
  if (type_ == "chebyshev") {
    sweeps_ = static_cast<int>(choice_.integer("degree"));
    range_ = choice_.number("range");
    return;
  }
  const double wanted =
      (type_ == "jacobi" ? 3.2 : 2.0) * std::sqrt(largest_stretch(finest.context()));
  sweeps_ = options.has("sweeps") ? static_cast<int>(options.integer("sweeps"))
                                  : static_cast<int>(std::min(wanted, 24.0));
  range_ = std::max(sweeps_ * sweeps_ + 1, 2 * sweeps_ * sweeps_ - 8);
}

Relaxation Smoother::relaxation(const Operator& level) const {
  if (type_ == "jacobi" || type_ == "chebyshev") return Relaxation::jacobi(level);
  if (type_ == "schwarz") return element_solves(level, smoothing::weighting_of(choice_));
  return relax_by_plugin(choice_, level);
}

smoothing::ChebyshevSweeps Smoother::on(const Operator& level) const {
  return {level, relaxation(level), sweeps_, range_};
}

}  // namespace multigrid
