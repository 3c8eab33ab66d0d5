// The exact inverse of a small operator. Every rank factorises the whole matrix and solves with
// it, so that one reduction is all that an application communicates.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <Eigen/SparseCholesky>

#include <weald/weald.hpp>

namespace {

using Matrix = Eigen::SparseMatrix<double>;

/// Beyond this, a three-dimensional factorisation takes seconds.
constexpr std::int64_t most_unknowns = 20'000;

/// The node at which the solution of a singular system is held at zero.
constexpr int pinned_node = 0;

/// Collective. The lower triangle of the whole matrix. If it is singular, the identity takes the
/// pinned node's row and column.
Matrix gather_matrix(const weald::Operator& op, const weald::Layout& layout) {
  const weald::SparseRows rows = op.rows();
  const bool singular = op.is_singular();
  std::vector<Eigen::Triplet<double>> entries;
  for (std::size_t i = 0; i < layout.owned; ++i) {
    const auto row = static_cast<int>(layout.first_node + i);
    for (std::int64_t k = rows.starts[i]; k < rows.starts[i + 1]; ++k) {
      const auto column = static_cast<int>(rows.columns[k]);
      const bool pinned = singular && (row == pinned_node || column == pinned_node);
      if (column <= row && !pinned) entries.emplace_back(row, column, rows.values[k]);
    }
  }
  entries = op.context().world().gather_all(entries);
  if (singular) entries.emplace_back(pinned_node, pinned_node, 1.0);

  Matrix matrix(layout.global_nodes, layout.global_nodes);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// Collective. The global number of each node that this rank holds, copies included.
std::vector<int> global_numbers(const weald::Vector& model) {
  const weald::Layout layout = model.layout();
  weald::Vector numbers = model.similar(weald::Precision::full);
  {
    const auto values = numbers.write();
    std::iota(values.begin(), values.begin() + layout.owned, layout.first_node);
  }
  numbers.share_owned();
  const auto values = numbers.read();
  return {values.begin(), values.begin() + layout.nodes};
}

void expect_small(const weald::Options& options, double unknowns) {
  if (unknowns <= most_unknowns) return;
  options.fail("cholesky takes at most ", most_unknowns, " unknowns, and this matrix has about ",
               std::llround(unknowns), ". Choose direct or muelu instead.");
}

void remove_mean(Eigen::Ref<Eigen::VectorXd>& x) {
  x.array() -= std::accumulate(x.data(), x.data() + x.size(), 0.0) / static_cast<double>(x.size());
}

class Cholesky final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(weald::concat("Solves exactly, by a sparse Cholesky factorisation that every ",
                                 "rank repeats: for coarse levels of at most ", most_unknowns,
                                 " unknowns."));
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    expect_small(options, system.nodes);
    return {};
  }

  Cholesky(const weald::Options& options, const weald::Operator& op)
      : world_(op.context().world()), singular_(op.is_singular()) {
    const weald::Vector model = op.vector();
    const weald::Layout layout = model.layout();
    expect_small(options, static_cast<double>(layout.global_nodes));
    factors_.compute(gather_matrix(op, layout));
    if (factors_.info() != Eigen::Success) {
      throw weald::Error(weald::Fault::numerics, options.where(),
                         ": cholesky found that the matrix is not positive definite. Check the "
                         "signs of the coefficients, and that the boundary fixes the solution.");
    }
    const auto& order = factors_.permutationP().indices();
    for (const int number : global_numbers(model)) places_.push_back(order[number]);
    pinned_place_ = order[pinned_node];
  }

  void apply(const weald::Vector& residual, weald::Vector& correction) override {
    weald::with_precision(residual.precision(), [&](auto zero) {
      gather<decltype(zero)>(residual);
      for (Eigen::Index c = 0; c < whole_.cols(); ++c) solve(whole_.col(c));
      scatter<decltype(zero)>(correction);
    });
  }

private:
  template <class Real>
  void gather(const weald::Vector& vector) {
    const weald::Layout layout = vector.layout();
    const auto values = vector.read<Real>();
    whole_.setZero(factors_.rows(), layout.components);
    for (int c = 0; c < layout.components; ++c) {
      for (std::size_t i = 0; i < layout.owned; ++i) whole_(places_[i], c) = values.component(c)[i];
    }
    world_.sum_each(whole_);
  }

  /// In place. Taking out the mean on both sides gives the pseudo-inverse of a singular matrix.
  void solve(Eigen::Ref<Eigen::VectorXd> x) const {
    if (singular_) {
      remove_mean(x);
      x[pinned_place_] = 0;
    }
    factors_.matrixL().solveInPlace(x);
    factors_.matrixU().solveInPlace(x);
    if (singular_) remove_mean(x);
  }

  /// Every rank has the same bits, so it writes its copies of shared nodes too.
  template <class Real>
  void scatter(weald::Vector& vector) const {
    const auto values = vector.write<Real>();
    for (int c = 0; c < whole_.cols(); ++c) {
      for (std::size_t i = 0; i < places_.size(); ++i) {
        values.component(c)[i] = static_cast<Real>(whole_(places_[i], c));
      }
    }
  }

  weald::World world_;
  bool singular_;
  Eigen::SimplicialLLT<Matrix> factors_;
  std::vector<int> places_;  // of this rank's nodes in the order of elimination
  int pinned_place_ = 0;
  Eigen::MatrixXd whole_;  // the whole vector in that order, one column for each component
};

}  // namespace

WEALD_PLUGIN(Cholesky, "cholesky")
