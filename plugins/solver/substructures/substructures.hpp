// What BDDC and FETI-DP are made of (Mandel, Dohrmann and Tezaur 2005).
//
// The mesh is torn into pieces. Each eliminates its interior, which leaves a Schur complement S on
// its own copy of the interface. The copies are then tied together at the primal unknowns alone.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <weald/weald.hpp>

#include "frontal_cholesky.hpp"
#include "gathered_cholesky.hpp"
#include "interface.hpp"
#include "node_link.hpp"

namespace substructures {

/// Values on every piece's copy of the interface, as [component][copy].
using Torn = std::vector<double>;

/// Calls that take a Torn to change are collective. A singular operator gets a spring at one node,
/// which changes only the constant in the solution of a consistent system.
class Substructures {
public:
  enum class Schur { dropped, kept };

  /// Collective. Reads the option `subdomains`.
  Substructures(const weald::Options& options, const weald::Operator& op, Schur schur);

  /// Eliminates the interiors from a right-hand side, and gives each copy its share of the rest.
  void condense(const weald::Vector& right_side, Torn& loads);
  /// From loads to the values that balance them, when only the primal unknowns are continuous.
  void solve_torn(Torn& values);
  /// Gives each copy the sum over all copies of its node.
  void assemble(Torn& values);
  /// The same with a mean, weighted by shares().
  void average(Torn& values);
  /// Collective. From a continuous interface, solves the interiors for the last condense().
  void extend(const Torn& values, weald::Vector& solution);

  /// With Schur::kept. It sends no messages.
  void apply_schur(const Torn& values, Torn& loads) const;

  /// Each copy's part in the diagonal of the assembled Schur complement, and that diagonal.
  const Torn& shares() const { return shares_; }
  const Torn& diagonal() const { return diagonal_; }

private:
  struct Piece {
    FrontalCholesky interior;
    MeanBasis basis;
    std::size_t first_node, first_interface_node, first_copy, first_primal;
    PackedSymmetric schur;
    Front dual;  // eliminates the departures from the means
  };

  void plan(const Subdomains& subdomains, const std::vector<std::vector<int>>& elements,
            const std::vector<PieceNodes>& sorted);
  double bytes(Schur schur) const;
  void factorise(const Subdomains& subdomains, const std::vector<std::vector<int>>& elements,
                 Schur schur);
  void find_shares();
  void weigh(Torn& values) const;

  /// Calls `visit(piece, nodes, copies, primals)` with the offsets of each component of each piece.
  template <class Visit>
  void for_pieces(Visit visit) const;

  weald::Context context_;
  bool is_singular_;
  weald::Vector work_;
  int components_;
  std::vector<Piece> pieces_;
  std::size_t node_count_ = 0, copy_count_ = 0, primal_count_ = 0;  // of one component
  std::optional<NodeLink> to_nodes_, to_interface_;
  std::optional<GatheredCholesky> coarse_;
  Torn shares_, diagonal_;
  std::vector<double> nodes_, primals_;
};

}  // namespace substructures
