// One symmetric V-cycle through ever lower degrees on the same mesh, in single precision, with an
// algebraic solver at degree 1.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weald/coarse_level.hpp>
#include <weald/weald.hpp>

namespace {

using weald::Operator;
using weald::Precision;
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

/// Stretching widens the part of the spectrum that the coarser levels cannot see. More sweeps then
/// cost no more time than the iterations that they save, and need no reductions.
std::string default_smoother(double stretch) {
  const int degree = static_cast<int>(std::min(3.2 * std::sqrt(stretch), 24.0));
  return weald::concat("{type: chebyshev, degree: ", degree, ", range: ", degree * degree + 1, "}");
}

struct Level {
  explicit Level(const Operator& of) : op(of), b(op.vector()), x(op.vector()) {}

  Operator op;
  Vector b, x;
  // On all levels but the coarsest:
  std::unique_ptr<weald::Preconditioner> smoother;
  std::optional<weald::Prolongation> from_below;
  Vector residual;
};

class Multigrid final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("A V-cycle in single precision, halving the degree down to 1. Symmetric.");
    schema
        .plugin("smoother",
                "Applied before and after each coarser level. By default chebyshev of degree 3, "
                "and higher on stretched elements. It must not overshoot, so jacobi needs a "
                "damping of about 0.5.",
                "preconditioner")
        .optional();
    weald::CoarseLevel::describe(schema);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    weald::Traits traits = weald::CoarseLevel::assess(options, system);
    if (options.has("smoother")) traits.include(system.assess(options["smoother"]));
    return traits;
  }

  Multigrid(const weald::Options& options, const Operator& op) : context_(op.context()) {
    const weald::Options smoother =
        options.has("smoother")
            ? options["smoother"]
            : options.parse_plugin("preconditioner", default_smoother(largest_stretch(context_)));
    levels_.emplace_back(op.coarsened(op.degree(), Precision::single));
    while (levels_.back().op.degree() > 1) {
      const Operator fine = levels_.back().op;
      const Operator coarse = fine.coarsened((fine.degree() + 1) / 2, Precision::single);
      levels_.back().smoother = weald::make_preconditioner(smoother, fine);
      levels_.back().from_below.emplace(coarse, fine);
      levels_.back().residual = fine.vector();
      levels_.emplace_back(coarse);
    }
    coarse_.emplace(options, levels_.back().op);
  }

  void apply(const Vector& residual, Vector& correction) override {
    const weald::Timer timer(context_, "multigrid");
    levels_[0].b.assign(residual);
    cycle(0);
    correction.assign(levels_[0].x);
  }

private:
  /// From the level's b to its x. It overwrites b.
  void cycle(std::size_t index) {
    Level& level = levels_[index];
    if (index + 1 == levels_.size()) {
      coarse_->apply(level.b, level.x);
      return;
    }
    Level& below = levels_[index + 1];
    level.smoother->apply(level.b, level.x);
    find_residual(level);
    level.from_below->restrict_to(level.residual, below.b);
    cycle(index + 1);
    level.from_below->prolong_add(below.x, level.x);
    find_residual(level);
    level.smoother->apply(level.residual, level.b);
    level.x.add(1, level.b);
  }

  static void find_residual(Level& level) {
    const auto b = level.b.read<float>();
    const auto residual = level.residual.write<float>();
    level.op.apply(level.x, level.residual, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) residual[i] = b[i] - residual[i];
    });
  }

  weald::Context context_;
  std::vector<Level> levels_;
  std::optional<weald::CoarseLevel> coarse_;
};

}  // namespace

WEALD_PLUGIN(Multigrid, "multigrid")
