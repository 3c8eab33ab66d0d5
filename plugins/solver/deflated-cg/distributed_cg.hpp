// The coarse problem left where its groups are, and solved by Jacobi's conjugate gradients.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weald/world.hpp>

#include "deflation_space.hpp"

namespace deflation {

/// All calls are collective.
class DistributedCg {
public:
  DistributedCg(const weald::World& world, const substructures::Stretches& groups,
                const CoarseMatrix& matrix, int components);

  /// From right-hand side to solution. Stops when the residual r has r . r / diagonal <= `enough`.
  void solve(Coarse& values, double enough);

private:
  /// The groups that this rank has in common with another.
  struct Neighbour {
    int rank;
    std::vector<std::int32_t> groups;
    std::vector<double> sent, received;
  };

  void find_neighbours(const substructures::Stretches& groups,
                       const std::vector<std::int64_t>& numbers);
  void assemble_rows(const CoarseMatrix& matrix);
  /// Replaces shares by their sums, which every rank takes in the order of the ranks.
  void sum_shared(Coarse& values);
  /// Leaves shares.
  void multiply(const Coarse& input, Coarse& output) const;

  weald::World world_;
  std::size_t size_;
  int components_;
  std::int64_t most_iterations_;
  std::vector<Neighbour> neighbours_;  // by rank, this one among them with all its shared groups
  std::vector<std::size_t> row_starts_;
  std::vector<std::int32_t> columns_;
  std::vector<double> entries_;
  Coarse inverse_diagonal_;
  Coarse weights_;  // in inner products: one over the number of ranks that have the group
  Coarse r_, z_, w_, p_, s_;
};

}  // namespace deflation
