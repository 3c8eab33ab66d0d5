// The nodes that pieces share, and the constraints that tie the pieces together.
//
// Nodes that the same pieces share make up a face, an edge or a corner, and the mean over each is a
// primal unknown, which all those pieces have in common. So a piece that touches another is held.
#pragma once

#include <cstdint>
#include <vector>

#include <weald/operator.hpp>

#include "front.hpp"
#include "gathered_cholesky.hpp"
#include "subdomains.hpp"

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

struct PieceNodes {
  std::vector<std::int32_t> nodes;  ///< the free ones: the interior, and then the interface
  MeanBasis basis;
  std::vector<Name> constraints;
};

/// Collective. `work` is a vector of the operator's, in double precision.
std::vector<PieceNodes> classify_nodes(const weald::Operator& op, const Subdomains& subdomains,
                                       const std::vector<std::vector<int>>& pieces,
                                       weald::Vector& work);

}  // namespace substructures
