// The space-time predictor of a nonlinear law, by Picard's iteration in one element:
//
//     q(t) <- q(0) + integral from 0 to t of (S(q) - div F(q)).
//
// Each iteration gains one order, so the k-th needs only k Gauss points in time, and `degree` of
// them reach the scheme's order. For a linear law the result is the Taylor series.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <vector>

#include <weald/ader/equations.hpp>
#include <weald/ader/kernel.hpp>

namespace weald::ader {

/// `count` Gauss points on [0, 1].
inline Rule gauss_in_time(int count) {
  Rule rule = gauss(count);
  for (double& point : rule.points) point = (point + 1) / 2;
  for (double& weight : rule.weights) weight /= 2;
  return rule;
}

/// Keep one for each thread.
class Picard {
public:
  [[gnu::cold]] Picard(const Mesh& mesh, const Reference& reference, const Equations& equations)
      : mesh_(mesh),
        reference_(reference),
        equations_(equations),
        size_(equations.variables * reference.nodes),
        last_rule_(gauss_in_time(reference.degree / 2 + 1)),
        history_(reference.n * size_),
        states_(reference.n * size_),
        flux_(reference.dimension * size_),
        slopes_(reference.dimension * size_),
        source_(size_),
        drift_(size_),
        positions_(reference.dimension * reference.nodes),
        mean_state_(size_),
        mean_flux_(reference.dimension * size_),
        mean_source_(size_) {
    for (int k = 1; k <= reference.degree; ++k) {
      const Rule rule = gauss_in_time(k);
      const Rule targets = k < reference.degree ? gauss_in_time(k + 1) : last_rule_;
      iterations_.push_back({rule.points, Sweep(integration(rule, targets.points))});
    }
  }

  /// The points in time over which the means are taken.
  const Rule& rule() const { return last_rule_; }

  /// Finds the means over the step.
  void predict(const Element& element, const Step& step) {
    if (equations_.has_source) {
      mesh_.coordinates(element.index, positions_);
      product_.apply(reference_.dimension, reference_.from_lobatto, reference_.dimension,
                     positions_, positions_);
    }
    find_drift(element);
    std::copy_n(element.state, size_, +history_);
    const double* states = history_;
    for (const Iteration& iteration : iterations_) {
      for (std::size_t a = 0; a < iteration.times.size(); ++a) {
        double* change = history_ + (a + 1) * size_;
        find_change(element, states + a * size_, step.length, change);
        if (!element.geometry.is_affine()) add(-step.length, drift_, size_, change);
        if (equations_.has_source) {
          add(step.length, source(states + a * size_, step, iteration.times[a]), size_, change);
        }
      }
      iteration.integral.apply(size_, 1, history_, states_);
      states = states_;
    }
    find_means(element, step);
  }

  /// [variable][node]
  const double* mean_state() const { return mean_state_; }
  /// [direction][variable][node] of J grad xi_d . F
  const double* mean_flux() const { return mean_flux_; }

  /// The state plus the weak volume term and the source, until the next call.
  const double* advanced(const Element& element, const Step& step) {
    sum_sweeps(element, reference_.weak, mean_flux_, step.length, states_);
    add(1, history_, size_, states_);
    if (equations_.has_source) add(step.length, mean_source_, size_, states_);
    return states_;
  }

private:
  struct Iteration {
    std::vector<double> times;
    Sweep integral;  // from the first state and the changes at those times, to the next states
  };

  static Matrix integration(const Rule& rule, const std::vector<double>& ends) {
    Matrix matrix(static_cast<int>(ends.size()), rule.size() + 1);
    for (int a = 0; a < matrix.rows(); ++a) {
      matrix(a, 0) = 1;
      for (int g = 0; g < rule.size(); ++g) {
        const Matrix basis = interpolation(rule.points, {ends[a] * rule.points[g]});
        for (int b = 0; b < rule.size(); ++b) {
          matrix(a, b + 1) += ends[a] * rule.weights[g] * basis(0, b);
        }
      }
    }
    return matrix;
  }

  /// What follows `sum` is overwritten.
  static void add(double factor, const double* values, int count, double* sum) {
    for (int k = 0; k < count; k += lanes) {
      store(sum + k, load<Real>(sum + k) + factor * load<Real>(values + k));
    }
  }

  /// `factor` / J times the sum over directions of `sweep` along each one's `flux`.
  void sum_sweeps(const Element& element, const Sweep& sweep, const double* flux, double factor,
                  double* output) {
    const int size = size_;
    double* slopes = slopes_;
    for (int d = 0; d < reference_.dimension; ++d) {
      const int inner = reference_.stride(d);
      sweep.apply(inner, size / (inner * reference_.n), flux + d * size, slopes + d * size);
    }
    const Terms inverse = element.geometry.inverse_determinants();
    const int row = inverse.is_uniform ? size : reference_.nodes;
    const bool is_3d = reference_.dimension == 3;
    for (int k = 0; k < size; k += row) {
      for (int i = 0; i < row; i += lanes) {
        Real sum = load<Real>(slopes + k + i) + load<Real>(slopes + size + k + i);
        if (is_3d) sum += load<Real>(slopes + 2 * size + k + i);
        store(output + k + i, factor * inverse.pack(0, i) * sum);
      }
    }
  }

  const double* flux(const Element& element, const double* q) {
    equations_.flux(reference_.nodes, q, element.geometry.metrics(), reference_.dimension, flux_);
    return flux_;
  }

  void find_change(const Element& element, const double* q, double length, double* change) {
    sum_sweeps(element, reference_.derivative, flux(element, q), -length, change);
  }

  const double* source(const double* q, const Step& step, double share) {
    equations_.source(reference_.nodes, q, {positions_, reference_.nodes, false},
                      step.time + share * step.length, source_);
    return source_;
  }

  /// The metric terms are free of divergence only weakly. This is what they would do to a uniform
  /// state, which is taken out again.
  void find_drift(const Element& element) {
    if (element.geometry.is_affine()) return;
    for (int k = 0; k < size_; k += reference_.nodes) {
      std::fill_n(states_ + k, reference_.nodes, element.state[k]);
    }
    find_change(element, states_, 1, drift_);
  }

  void find_means(const Element& element, const Step& step) {
    const int flux_size = reference_.dimension * size_;
    std::fill_n(+mean_state_, size_, 0.0);
    std::fill_n(+mean_flux_, flux_size, 0.0);
    if (equations_.has_source) std::fill_n(+mean_source_, size_, 0.0);
    for (int a = 0; a < last_rule_.size(); ++a) {
      const double* q = states_ + a * size_;
      const double weight = last_rule_.weights[a];
      add(weight, q, size_, mean_state_);
      add(weight, flux(element, q), flux_size, mean_flux_);
      if (equations_.has_source) {
        add(weight, source(q, step, last_rule_.points[a]), size_, mean_source_);
      }
    }
  }

  Mesh mesh_;
  const Reference& reference_;
  const Equations& equations_;
  int size_;  // of a state
  Rule last_rule_;
  std::vector<Iteration> iterations_;
  Buffer history_;  // the first state, and then the step times the rate of change at each time
  Buffer states_, flux_, slopes_, source_, drift_, positions_;
  Buffer mean_state_, mean_flux_, mean_source_;
  Product product_;
};

}  // namespace weald::ader
