// The levels that a case asks for, and the marks that lead to them.
#pragma once

#include <span>
#include <vector>

#include "case/value.hpp"
#include "mesh/coarse_mesh.hpp"
#include "mesh/forest.hpp"

namespace weald::engine {

/// A case's `mesh.map`, or an empty function.
CoarseMesh::Map read_map(const Value& mesh, int dimension);

/// `mesh.level` and `mesh.refine`: the mesh to start from, and the coarsest that `adapt` may leave.
class BaseRefinement {
public:
  BaseRefinement(const Value& mesh, const CoarseMesh& coarse);

  int uniform_level() const { return uniform_level_; }
  /// Must this leaf, or a parent that would become one, be split?
  bool splits(const Leaf& leaf) const;
  std::vector<Mark> marks(std::span<const Leaf> leaves) const;
  /// The number of leaves before they are balanced, in moments and little memory however large it
  /// is. Beyond some thousands, it is estimated from a sample that every rank draws alike.
  double estimate_leaves() const;

private:
  const CoarseMesh* coarse_;
  int uniform_level_;
  const Value* regions_;
};

/// The thresholds of `adapt`.
class AdaptiveRefinement {
public:
  AdaptiveRefinement(const Value& adapt, const CoarseMesh& coarse, const BaseRefinement& base);

  std::vector<Mark> marks(std::span<const Leaf> leaves, std::span<const double> estimates,
                          double time) const;
  bool may_split(const Leaf& leaf, double time) const;
  /// With its siblings.
  bool may_merge(const Leaf& leaf) const { return leaf.level > 0 && !base_->splits(leaf.parent()); }

private:
  /// `max_level` at the leaf's centre.
  double ceiling(const Leaf& leaf, double time) const;

  const CoarseMesh* coarse_;
  const BaseRefinement* base_;
  double refine_above_;
  double coarsen_below_;
  Expression max_level_;
};

}  // namespace weald::engine
