// The functions W that are one on the free nodes of a group and zero elsewhere, with A W and the
// coarse matrix transpose(W) A W. A node is in the group of the element that sets it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weald/element_matrices.hpp>

#include "../substructures/frontal_cholesky.hpp"
#include "../substructures/stretches.hpp"

namespace deflation {

/// [component][group], for the groups that have a node on this rank. A right-hand side holds this
/// rank's share of each sum, and a solution the whole value.
using Coarse = std::vector<double>;

/// This rank's share of the coarse matrix: a small dense one from each group's elements.
struct CoarseMatrix {
  std::vector<std::int64_t> groups;  ///< their global numbers, sorted
  substructures::Cliques cliques;
  std::vector<double> entries;
};

class DeflationSpace {
public:
  /// Collective.
  DeflationSpace(const weald::Operator& op, const substructures::Stretches& groups,
                 CoarseMatrix& matrix);

  /// Sets `sums` to transpose(W) r.
  void restrict_to(const weald::Vector& r, Coarse& sums) const;
  /// sums -= transpose(A W) z.
  void subtract_restricted_image(const weald::Vector& z, Coarse& sums) const;
  /// z += W d.
  void prolong_add(const Coarse& d, weald::Vector& z) const;
  /// Collective. image = A W d.
  void image_of(const Coarse& d, weald::Vector& image) const;

private:
  /// One of A W, as far as the elements of one group give it.
  struct Entry {
    std::int32_t group;
    std::int32_t node;
    double value;
  };

  void assign_nodes(const weald::Operator& op, const weald::ElementMatrices& elements,
                    const substructures::Stretches& groups, std::vector<std::int64_t>& numbers);
  void add_element(weald::Span<const std::int32_t> nodes, const double* matrix,
                   std::vector<Entry>& entries) const;
  void close_group(std::vector<Entry>& entries, CoarseMatrix& matrix);

  weald::Layout layout_;
  std::size_t group_count_ = 0;
  std::vector<std::int32_t> group_of_;  // negative for prescribed nodes
  std::vector<Entry> images_;
};

}  // namespace deflation
