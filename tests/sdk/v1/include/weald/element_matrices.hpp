// An operator as the sum of its element matrices. abi/element_matrices.h has the contracts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <weald/abi/element_matrices.h>
#include <weald/operator.hpp>

namespace weald {

/// Keeps the numbering of this rank's elements, and computes their matrices on request.
class ElementMatrices {
public:
  /// Collective.
  explicit ElementMatrices(const Operator& op)
      : op_(op),
        table_(&op.require<weald_element_matrices_api>(WEALD_OPERATOR_ELEMENT_MATRICES)),
        element_count_(op.context().mesh().element_count()),
        positions_(table_->positions(op.handle())),
        nodes_(static_cast<std::size_t>(element_count_) * positions_),
        global_numbers_(op.vector().layout().nodes),
        is_prescribed_(global_numbers_.size()) {
    detail::check(
        table_->number(op.handle(), nodes_.data(), global_numbers_.data(), is_prescribed_.data()));
  }

  int element_count() const { return element_count_; }
  /// The rows of each matrix.
  int positions() const { return positions_; }
  /// This rank's nodes, copies of other ranks' included.
  std::size_t node_count() const { return global_numbers_.size(); }

  /// The node at each position. On a hanging face or edge, it is the coarse side's.
  Span<const std::int32_t> nodes(int element) const {
    const auto count = static_cast<std::size_t>(positions_);
    return {nodes_.data() + element * count, count};
  }
  /// Writes, for each position, whether it lies on a hanging face or edge.
  void hanging(int element, std::uint8_t* hangs) const {
    table_->hanging(op_.handle(), element, hangs);
  }
  /// These depend on the number of ranks.
  std::int64_t global_number(std::size_t node) const { return global_numbers_[node]; }
  bool is_prescribed(std::size_t node) const { return is_prescribed_[node] != 0; }

  /// Calls `visit(element, matrix)` for first <= element < last, in order. The matrix is
  /// [position][position], and is the visitor's to overwrite until it returns.
  template <class Visit>
  void for_each(int first, int last, Visit visit) const {
    const std::size_t entries = static_cast<std::size_t>(positions_) * positions_;
    const int at_once = static_cast<int>(std::clamp<std::size_t>((1 << 20) / entries, 8, 256));
    std::vector<double> matrices(std::clamp(last - first, 0, at_once) * entries);
    for (int start = first; start < last; start += at_once) {
      const int count = std::min(at_once, last - start);
      detail::check(table_->compute(op_.handle(), start, count, matrices.data()));
      for (int i = 0; i < count; ++i) visit(start + i, matrices.data() + i * entries);
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for_each(0, element_count_, visit);
  }

private:
  Operator op_;
  const weald_element_matrices_api* table_;
  int element_count_;
  int positions_;
  std::vector<std::int32_t> nodes_;
  std::vector<std::int64_t> global_numbers_;
  std::vector<std::uint8_t> is_prescribed_;
};

}  // namespace weald
