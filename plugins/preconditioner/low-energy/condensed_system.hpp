// The steps of the low-energy preconditioner that work element by element, with each element taken
// as a box with its mean coefficients. No matrix is stored: a box has 12 (degree - 1)^2 numbers.
#pragma once

#include <array>
#include <vector>

#include <weald/element_loop.hpp>

#include "modal_element.hpp"

namespace low_energy {

/// For an operator of degree 2 or more in single precision. Calls are collective, take their
/// vectors constrained, and leave them so.
class CondensedSystem {
public:
  explicit CondensedSystem(const weald::Operator& op);

  /// The residual of the Schur complement, which is zero inside the elements.
  void condense(const weald::Vector& residual, weald::Vector& condensed);
  /// Solves for each vertex, edge and face alone, in the low-energy basis. Overwrites `condensed`.
  void solve_blocks(weald::Vector& condensed, weald::Vector& solution);
  /// Completes a solution on the elements' surfaces by solving inside them.
  void fill_interiors(const weald::Vector& residual, weald::Vector& solution);

private:
  using Group = weald::ElementGroup<Real>;
  using ByEntity = std::array<Values, most_entities>;

  /// The elements that share an entity each treat it as their own box suggests, and the results
  /// are averaged by their stiffness. Where they are alike, that equals using the assembled block.
  struct Elements {
    Box box;
    Values scale;
    ByEntity extension;  ///< the weight of its low-energy functions' values on the entity
    ByEntity inverse;    ///< the weight of its inverse of the entity's block
    ByEntity transfer;   ///< what the boundary integrals add to that block
  };

  void describe(const Group& group, int dimension, const weald::Rule& rule);
  void weigh();
  template <class Visit>
  void with_summed_scales(weald::HangingNodes hanging, Visit visit);
  void mark_interiors();
  /// result = inside at the nodes inside the elements, and outside at the others.
  void splice(const weald::Vector& inside, const weald::Vector& outside, weald::Vector& result);

  void collect_on_wirebasket(const Group& group);
  void divide_by_energies(const Group& group) const;
  void extend_from_wirebasket(const Group& group);

  const Values* table_of(const Group& group) const {
    return &tables_[static_cast<std::size_t>(group.index()) * element_.table_size()];
  }

  weald::Operator op_;
  weald::ElementLoop<Real> loop_;
  ModalElement element_;
  std::vector<Elements> groups_;
  std::vector<Values> tables_;
  std::vector<Values> copy_;
  weald::Vector is_interior_, sum_, spliced_;
};

}  // namespace low_energy
