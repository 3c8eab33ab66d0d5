// A coarse problem that the ranks hold as dense matrices, gathered on the root and solved exactly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <weald/world.hpp>

#include "frontal_cholesky.hpp"

namespace substructures {

/// Unknowns with the same name are the same, on one rank or on several.
using Name = std::array<std::int64_t, 2>;

/// All calls but bytes() are collective.
class GatheredCholesky {
public:
  /// `cliques` indexes `names`, and follows the space-filling curve.
  GatheredCholesky(const weald::World& world, const std::vector<Name>& names,
                   const Cliques& cliques);

  /// What factorise() needs on this rank.
  double bytes() const;

  /// `matrices` holds those of this rank's cliques, one after another.
  void factorise(const std::vector<double>& matrices);

  /// `values` is [component][name]. It comes with this rank's share of the right-hand side, and
  /// leaves with the solution.
  void solve(std::vector<double>& values, int components);

private:
  weald::World world_;
  // On the root:
  std::optional<FrontalCholesky> factor_;
  std::vector<std::size_t> clique_sizes_;
  std::vector<std::size_t> starts_;   // of each rank's names
  std::vector<std::int32_t> places_;  // of all ranks' names in the factor
  std::vector<double> shares_, whole_;
};

}  // namespace substructures
