#include "mesh/refinement.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

namespace weald::engine {
namespace {

/// An expression of x, y, z and t at `count` points, given as [direction][point].
std::vector<double> evaluate(const Expression& expression, int dimension, std::size_t count,
                             const double* coordinates, double time) {
  const std::vector<double> zeros(count);
  std::vector<const double*> inputs;
  for (const std::string& name : expression.variables()) {
    const int axis = name[0] - 'x';
    inputs.push_back(axis < dimension ? coordinates + axis * count : zeros.data());
  }
  std::vector<double> values(count);
  expression.evaluate(count, inputs.data(), time, values.data());
  return values;
}

/// At the tensor product of one or two `points` of a leaf.
std::vector<double> evaluate(const Expression& expression, const CoarseMesh& coarse,
                             const Leaf& leaf, const std::vector<double>& points, double time) {
  std::array<double, 24> coordinates{};
  coarse.place(leaf, points, coordinates.data());
  return evaluate(expression, coarse.dimension(),
                  power(static_cast<int>(points.size()), coarse.dimension()), coordinates.data(),
                  time);
}

Leaf child_of(const Leaf& parent, std::size_t id) {
  Leaf child{parent.tree, parent.level + 1, {}};
  for (int d = 0; d < 3; ++d) child.index[d] = 2 * parent.index[d] + static_cast<int>(id >> d & 1U);
  return child;
}

}  // namespace

CoarseMesh::Map read_map(const Value& mesh, int dimension) {
  if (!mesh.has("map")) return {};
  if (mesh["map"].size() != static_cast<std::size_t>(dimension)) {
    mesh["map"].fail("needs ", dimension, " expressions, one for each dimension of the mesh.");
  }
  return [dimension, map = mesh.expressions("map")](std::size_t count, double* coordinates) {
    const std::vector<double> before(coordinates, coordinates + dimension * count);
    for (int i = 0; i < dimension; ++i) {
      std::ranges::copy(evaluate(map[i], dimension, count, before.data(), 0),
                        coordinates + i * count);
    }
  };
}

BaseRefinement::BaseRefinement(const Value& mesh, const CoarseMesh& coarse)
    : coarse_(&coarse),
      uniform_level_(static_cast<int>(mesh.integer("level"))),
      regions_(&mesh["refine"]) {}

bool BaseRefinement::splits(const Leaf& leaf) const {
  if (leaf.level < uniform_level_) return true;
  const auto holds = [&](const Value& region, const std::vector<double>& points) {
    return std::ranges::any_of(evaluate(region.expression("where"), *coarse_, leaf, points, 0),
                               [](double value) { return value != 0; });
  };
  return std::ranges::any_of(*regions_, [&](const Value& region) {
    return leaf.level < region.integer("level") && (holds(region, {0}) || holds(region, {-1, 1}));
  });
}

std::vector<Mark> BaseRefinement::marks(std::span<const Leaf> leaves) const {
  std::vector<Mark> marks;
  marks.reserve(leaves.size());
  for (const Leaf& leaf : leaves) marks.push_back(splits(leaf) ? Mark::refine : Mark::keep);
  return marks;
}

double BaseRefinement::estimate_leaves() const {
  const int dimension = coarse_->dimension();
  const std::size_t trees = coarse_->topology().tree_count;
  if (regions_->size() == 0) return std::ldexp(trees, dimension * uniform_level_);

  constexpr std::size_t most_drawn = 8192;
  std::mt19937 random(1);
  double weight = 1;  // how many leaves each of the sample stands for
  double total = 0;
  std::vector<Leaf> parents;
  for (int level = 0; level == 0 || !parents.empty(); ++level) {
    const std::size_t count = level == 0 ? trees : parents.size() << dimension;
    const std::size_t drawn = std::min(count, most_drawn);
    weight *= static_cast<double>(count) / static_cast<double>(drawn);
    std::vector<Leaf> split;
    for (std::size_t k = 0; k < drawn; ++k) {
      // One from each of equal stretches of the curve.
      const std::size_t i = drawn == count ? k : (k * count + random() % count) / drawn;
      const Leaf leaf = level == 0 ? Leaf{static_cast<std::int32_t>(i), 0, {}}
                                   : child_of(parents[i >> dimension], i % (1U << dimension));
      if (splits(leaf)) split.push_back(leaf);
    }
    total += weight * static_cast<double>(drawn - split.size());
    parents = std::move(split);
  }
  return std::round(total);
}

AdaptiveRefinement::AdaptiveRefinement(const Value& adapt, const CoarseMesh& coarse,
                                       const BaseRefinement& base)
    : coarse_(&coarse),
      base_(&base),
      refine_above_(adapt.number("refine_above")),
      coarsen_below_(adapt.has("coarsen_below") ? adapt.number("coarsen_below")
                                                : -std::numeric_limits<double>::infinity()),
      max_level_(adapt.expression("max_level")) {}

double AdaptiveRefinement::ceiling(const Leaf& leaf, double time) const {
  if (max_level_.is_constant()) return max_level_.constant();
  return evaluate(max_level_, *coarse_, leaf, {0}, time)[0];
}

bool AdaptiveRefinement::may_split(const Leaf& leaf, double time) const {
  return leaf.level + 1 <= ceiling(leaf, time);
}

std::vector<Mark> AdaptiveRefinement::marks(std::span<const Leaf> leaves,
                                            std::span<const double> estimates, double time) const {
  std::vector<Mark> marks(leaves.size(), Mark::keep);
  for (std::size_t e = 0; e < leaves.size(); ++e) {
    const Leaf& leaf = leaves[e];
    if (estimates[e] > refine_above_ && may_split(leaf, time)) {
      marks[e] = Mark::refine;
    } else if (may_merge(leaf) &&
               (estimates[e] < coarsen_below_ || leaf.level > ceiling(leaf.parent(), time))) {
      marks[e] = Mark::coarsen;
    }
  }
  return marks;
}

}  // namespace weald::engine
