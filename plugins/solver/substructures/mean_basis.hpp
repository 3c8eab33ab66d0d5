// The basis in which the means over faces and edges are unknowns of their own.
#pragma once

#include <vector>

#include "front.hpp"

namespace substructures {

/// The change of basis T on one piece's interface (Li and Widlund 2006): from departures and means
/// to values at the nodes. The last nodes, one for each constraint, give their places to the means.
class MeanBasis {
public:
  /// Add all constraints first, and then the other nodes with their weights over their
  /// constraint's own node's.
  void add_constraint() { totals_.push_back(1); }
  void add_dual(int constraint, double weight);

  int duals() const { return static_cast<int>(duals_.size()); }
  int primals() const { return static_cast<int>(totals_.size()); }
  int size() const { return duals() + primals(); }

  void apply(double* values) const;
  void apply_transposed(double* values) const;
  /// From the lower triangle of S to transpose(T) S T.
  void transform(Square& matrix) const;

private:
  struct Dual {
    int constraint;
    double weight;
  };

  std::vector<Dual> duals_;
  std::vector<double> totals_;  // of each constraint's weights
};

}  // namespace substructures
