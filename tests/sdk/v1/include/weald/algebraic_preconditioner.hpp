// A base for preconditioners that hand a matrix to a library of sparse linear algebra.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <weald/kinds/preconditioner.hpp>

namespace weald {

/// Sees to the choice of matrix, the null space, the precision and the copies of shared nodes.
class AlgebraicPreconditioner : public Preconditioner {
public:
  void apply(const Vector& residual, Vector& correction) final {
    with_precision(residual.precision(), [&](auto zero) {
      using Real = decltype(zero);
      const std::size_t owned = layout_.owned;
      for (int c = 0; c < layout_.components; ++c) {
        std::copy_n(residual.read<Real>().component(c), owned, right_side_.data() + c * owned);
      }
      remove_means(right_side_);
      solve(right_side_, solution_);
      remove_means(solution_);
      for (int c = 0; c < layout_.components; ++c) {
        std::copy_n(solution_.data() + c * owned, owned, correction.write<Real>().component(c));
      }
    });
    correction.share_owned();
  }

protected:
  explicit AlgebraicPreconditioner(const Operator& op)
      : world_(op.context().world()),
        layout_(op.vector().layout()),
        is_singular_(op.is_singular()),
        right_side_(layout_.components * layout_.owned),
        solution_(right_side_.size()) {}

  /// Declares the option `matrix`. `otherwise` is "low-order" or "exact".
  static void describe_matrix(Schema& schema, const char* otherwise) {
    schema
        .choice("matrix",
                "low-order: linear elements between the nodes, which are as sparse at any degree. "
                "exact: the operator itself, whose rows grow with the degree. They are the same at "
                "degree 1.",
                {"low-order", "exact"})
        .otherwise(otherwise);
  }

  /// About how many entries the chosen matrix has, if its elements are not boxes.
  static double entries_of(const Options& options, const Outline& system) {
    if (system.degree == 1) return system.nodes * power(3, system.dimension);
    if (options.text("matrix") == "low-order")
      return system.nodes * (system.dimension == 2 ? 9 : 19);
    const double n = system.degree + 2;
    return system.nodes * (system.dimension == 2 ? n * n : 3 * n * (n - 1) + 1);
  }

  /// Collective. This rank's rows of the chosen matrix, which is positive definite.
  SparseRows rows_of(const Options& options, const Operator& op) const {
    SparseRows rows = options.text("matrix") == "exact" ? op.rows() : op.low_order_rows();
    if (is_singular_) remove_null_space(rows);
    return rows;
  }

  /// Collective. Overwrites `solution`. Both are [component][owned node].
  virtual void solve(Span<const double> right_side, Span<double> solution) = 0;

  const World& world() const { return world_; }
  const Layout& layout() const { return layout_; }

private:
  /// Adds to the first diagonal entry. For a right side without a mean, that only decides the
  /// solution's constant.
  void remove_null_space(SparseRows& rows) const {
    if (layout_.global_nodes == 1 && layout_.owned == 1) {
      rows = {{0, 1}, {0}, {1.0}};  // as of one periodic element, whose matrix is zero
      return;
    }
    for (std::size_t i = 0; i < layout_.owned; ++i) {
      const auto row = static_cast<std::int64_t>(layout_.first_node + i);
      const auto columns = rows.columns.begin();
      const auto values = rows.values.begin();
      double& diagonal =
          values[std::lower_bound(columns + rows.starts[i], columns + rows.starts[i + 1], row) -
                 columns];
      // The round-off of many rows would outweigh what one row gains.
      diagonal -= std::accumulate(values + rows.starts[i], values + rows.starts[i + 1], 0.0);
      if (row == 0) diagonal *= 2;
    }
  }

  void remove_means(std::vector<double>& values) const {
    for (int c = 0; is_singular_ && c < layout_.components; ++c) {
      const Span<double> owned(values.data() + c * layout_.owned, layout_.owned);
      const double sum = world_.sum(std::accumulate(owned.begin(), owned.end(), 0.0));
      for (double& value : owned) value -= sum / static_cast<double>(layout_.global_nodes);
    }
  }

  World world_;
  Layout layout_;
  bool is_singular_;
  std::vector<double> right_side_, solution_;
};

}  // namespace weald
