// Flexible GMRES (Saad 1993): preconditioned from the right, so that the preconditioner need not be
// symmetric, or even the same from one iteration to the next.

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <weald/weald.hpp>

namespace {

using weald::Progress;
using weald::Vector;

/// Minimises |beta e_1 - H y| for a Hessenberg matrix H that grows by a column at a time.
class LeastSquares {
public:
  explicit LeastSquares(int capacity)
      : triangle_(capacity, capacity), cosines_(capacity), sines_(capacity), g_(capacity + 1) {}

  void restart(double beta) {
    size_ = 0;
    g_[0] = beta;
  }

  /// Takes size() + 2 entries, and overwrites them. Fails if the column adds nothing.
  bool add_column(double* h) {
    for (int i = 0; i < size_; ++i) {
      triangle_(i, size_) = cosines_[i] * h[i] + sines_[i] * h[i + 1];
      h[i + 1] = cosines_[i] * h[i + 1] - sines_[i] * h[i];
    }
    const double length = std::hypot(h[size_], h[size_ + 1]);
    if (!(length > 0 && std::isfinite(length))) return false;
    triangle_(size_, size_) = length;
    cosines_[size_] = h[size_] / length;
    sines_[size_] = h[size_ + 1] / length;
    g_[size_ + 1] = -sines_[size_] * g_[size_];
    g_[size_] *= cosines_[size_];
    ++size_;
    return true;
  }

  int size() const { return size_; }
  double residual() const { return std::abs(g_[size_]); }

  void solve(double* y) const {
    for (int i = size_ - 1; i >= 0; --i) {
      y[i] = g_[i];
      for (int j = i + 1; j < size_; ++j) y[i] -= triangle_(i, j) * y[j];
      y[i] /= triangle_(i, i);
    }
  }

private:
  weald::Matrix triangle_;
  std::vector<double> cosines_, sines_, g_;
  int size_ = 0;
};

class Gmres final : public weald::Solver {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Flexible GMRES, for any preconditioner.");
    schema.plugin("preconditioner", "Applied once in each iteration.", "preconditioner")
        .otherwise("multigrid");
    schema.integer("restart", "Starts again after this many iterations. Each keeps two vectors.")
        .at_least(1)
        .at_most(1000)
        .otherwise(30);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    weald::Traits traits = system.assess(options["preconditioner"]);
    // The basis grows only as needed, and multigrid needs about ten iterations.
    const bool is_quick = options["preconditioner"].text("type") == "multigrid";
    const double kept =
        std::min(options.number("restart"), is_quick ? 10 : options.number("max_iterations"));
    traits.bytes += 2 * kept * sizeof(double) * system.components * system.nodes;
    return traits;
  }

  Gmres(const weald::Options& options, const weald::Operator& op)
      : preconditioner_(weald::make_preconditioner(options["preconditioner"], op)),
        restart_(static_cast<int>(options.integer("restart"))),
        least_squares_(restart_),
        column_(restart_ + 2),
        factors_(restart_ + 2) {
    basis_.push_back(op.vector());
  }

  Progress solve(const weald::Operator& a, const Vector& b, Vector& x,
                 const Progress& goal) override {
    basis_[0].assign(b);
    Progress progress{0, b.norm()};
    while (progress.residual > goal.residual && progress.iterations < goal.iterations) {
      const double at_start = progress.residual;
      cycle(a, x, goal, progress);
      if (progress.residual <= goal.residual) break;
      a.apply(x, basis_[0]);
      basis_[0].assign({1.0 * b, -1.0 * basis_[0]});
      if (a.is_singular()) basis_[0].remove_mean();
      const double estimate = std::exchange(progress.residual, basis_[0].norm());
      const bool is_at_round_off = progress.residual > 10 * estimate;
      if (is_at_round_off || !(progress.residual < 0.999 * at_start)) break;
    }
    return progress;
  }

private:
  /// From the residual in the first basis vector.
  void cycle(const weald::Operator& a, Vector& x, const Progress& goal, Progress& progress) {
    basis_[0].scale(1 / progress.residual);
    least_squares_.restart(progress.residual);
    cancellation_ = 1;
    for (int j = 0;
         j < restart_ && progress.residual > goal.residual && progress.iterations < goal.iterations;
         ++j) {
      if (directions_.size() == static_cast<std::size_t>(j)) {
        directions_.push_back(x.similar());
        basis_.push_back(x.similar());
      }
      preconditioner_->apply(basis_[j], directions_[j]);
      a.apply(directions_[j], basis_[j + 1]);
      orthonormalise(j + 1);
      ++progress.iterations;
      if (!least_squares_.add_column(column_.data())) break;
      progress.residual = least_squares_.residual();
      report(progress.residual);
    }
    factors_[0] = 1;
    least_squares_.solve(&factors_[1]);
    list(x, directions_, least_squares_.size());
    x.combine({factors_.data(), handles_.size()}, handles_);
  }

  /// Classical Gram-Schmidt, one reduction a pass, and a second pass if the first cancels much.
  /// Each step magnifies what the earlier ones have lost of orthogonality, so those count too.
  /// Leaves the coefficients and then the norm in the column.
  void orthonormalise(int count) {
    Vector& w = basis_[count];
    list(w, basis_, count);
    std::fill_n(column_.begin(), count + 1, 0.0);
    for (int pass = 0; pass < 2; ++pass) {
      w.dots(handles_, factors_.data());
      double remaining = factors_[0];
      for (int i = 1; i <= count; ++i) remaining -= factors_[i] * factors_[i];
      if (pass == 0 && remaining > 0) cancellation_ *= factors_[0] / remaining;
      const bool is_accurate = remaining > 1e-2 * factors_[0] && (pass > 0 || cancellation_ < 1e10);
      const double norm = is_accurate ? std::sqrt(remaining) : 1;
      factors_[0] = 1 / norm;
      for (int i = 1; i <= count; ++i) {
        column_[i - 1] += factors_[i];
        factors_[i] /= -norm;
      }
      w.combine({factors_.data(), handles_.size()}, handles_);
      column_[count] = is_accurate ? norm : 0;
      if (is_accurate) return;
    }
  }

  void list(const Vector& leader, const std::vector<Vector>& others, int count) {
    handles_.assign(1, leader.handle());
    for (int i = 0; i < count; ++i) handles_.push_back(others[i].handle());
  }

  std::unique_ptr<weald::Preconditioner> preconditioner_;
  int restart_;
  LeastSquares least_squares_;
  double cancellation_ = 1;  // the product over this cycle's steps
  std::vector<Vector> basis_, directions_;
  std::vector<double> column_, factors_;
  std::vector<const weald_vector*> handles_;
};

}  // namespace

WEALD_PLUGIN(Gmres, "gmres")
