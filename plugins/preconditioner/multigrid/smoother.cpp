#include "smoother.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "smoothing/element_solves.hpp"
#include "smoothing/tune.hpp"

namespace multigrid {
namespace {

using smoothing::Relaxation;
using weald::Operator;
using weald::Vector;

/// Collective. The largest ratio of two sides of one element, at its centre.
double largest_stretch(const weald::Context& context) {
  const weald::Mesh mesh = context.mesh();
  weald::Sampler centre =
      weald::Sampler::of_volume(mesh.dimension(), mesh.degree(), weald::gauss(1));
  double largest = 1;
  for (int element = 0; element < mesh.element_count(); ++element) {
    mesh.place(centre, element);
    std::array<double, 3> areas{};
    for (int d = 0; d < mesh.dimension(); ++d) {
      for (int i = 0; i < mesh.dimension(); ++i)
        areas[d] = std::hypot(areas[d], centre.jacobian(0).cofactors[d][i]);
    }
    const auto [least, most] = std::minmax_element(areas.begin(), areas.begin() + mesh.dimension());
    largest = std::max(largest, *most / *least);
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
              "accelerates and scales. By default jacobi, or schwarz on stretched elements.",
              "preconditioner")
      .optional();
  schema
      .integer("sweeps",
               "Of the smoother, before and again after each coarser level. By default 3 of "
               "jacobi or 2 of another, and more on stretched elements.")
      .at_least(1)
      .at_most(100)
      .optional();
}

weald::Traits Smoother::assess(const weald::Options& options, const weald::Outline& system) {
  if (!options.has("smoother")) return {};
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
Smoother::Smoother(const weald::Options& options, const Operator& finest) {
  const double stretch = largest_stretch(finest.context());
  if (tune("SAY", 0)) fprintf(stderr, "stretch %g\n", stretch);
  choice_ = options.has("smoother") ? options["smoother"]
                                    : options.parse_plugin("preconditioner", "jacobi");
  type_ = choice_->text("type");
  if (type_ == "chebyshev") {
    sweeps_ = static_cast<int>(choice_->integer("degree"));
    range_ = choice_->number("range");
    return;
  }
  const double wanted = (type_ == "jacobi" ? 3.2 : 2.0) * std::sqrt(stretch);
  sweeps_ = options.has("sweeps") ? static_cast<int>(options.integer("sweeps"))
                                  : static_cast<int>(std::min(wanted, 24.0));
  range_ = tune("RANGE", 1) * sweeps_ * sweeps_ + tune("BASE", 1);
}

Relaxation Smoother::relaxation(const Operator& level) const {
  if (type_ == "jacobi" || type_ == "chebyshev") return Relaxation::jacobi(level);
  if (type_ == "schwarz") return element_solves(level, smoothing::weighting_of(*choice_));
  return relax_by_plugin(*choice_, level);
}

smoothing::ChebyshevSweeps Smoother::on(const Operator& level) const {
  if (level.degree() <= tune("JDEG", 0)) { int s = tune("JS", 3); return {level, Relaxation::jacobi(level), s, s * s + 1.0}; }
  return {level, relaxation(level), sweeps_, range_};
}

}  // namespace multigrid
