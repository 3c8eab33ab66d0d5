// Tells whether a polynomial can be trusted (Dumbser, Zanotti, Loubere and Diot 2014).
//
// It must be admissible, and its means over the sub-cells must keep within those that it and its
// neighbours had, relaxed a little. A smooth flow makes new extrema too, so a step that passes
// those bounds still stands if it has next to nothing in the highest mode, where any jump shows.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <weald/ader/kernel.hpp>
#include <weald/ader/subcells.hpp>

namespace weald::ader {

/// The range of each of Equations::watched.
using Ranges = std::vector<Range>;

/// How far a value may pass a range: the larger of a share of its width and a share of its size.
struct Slack {
  double of_width;
  double of_size;

  /// Quantities that may vanish take the size of the largest.
  double operator()(const Equations& equations, const Ranges& ranges, std::size_t which) const {
    double size = 0;
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      if (k != which && equations.has_positives) continue;
      size = std::max({size, -ranges[k].low, ranges[k].high});
    }
    return std::max(of_width * (ranges[which].high - ranges[which].low), of_size * size);
  }
};

/// For a step, and for what is no step: initial data, and merged elements. A jump is far beyond it.
inline constexpr Slack step_slack{1e-3, 1e-4};
inline constexpr Slack data_slack{5e-2, 1e-3};
/// For the highest mode of a polynomial of high degree.
inline constexpr Slack ripple_slack{1e-2, 1e-3};

inline void widen(Ranges& ranges, const Range* others) {
  for (Range& range : ranges) {
    range = {std::min(range.low, others->low), std::max(range.high, others->high)};
    ++others;
  }
}

inline bool keeps_within(const Equations& equations, const Range* found, const Ranges& bounds,
                         Slack slack) {
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    const double excess = std::max(bounds[k].low - found[k].low, found[k].high - bounds[k].high);
    if (excess > 0 && excess > slack(equations, bounds, k)) return false;
  }
  return true;
}

/// Keep one for each thread.
class Detector {
public:
  [[gnu::cold]] Detector(const Reference& reference, const SubcellGrid& grid,
                         const Equations& equations, Subcells& subcells)
      : reference_(reference),
        grid_(grid),
        equations_(equations),
        subcells_(subcells),
        size_(equations.variables * reference.nodes),
        cells_(equations.variables * grid.cells),
        before_(size_),
        after_(size_) {
    Matrix mode(1, reference.n);
    for (int j = 0; j < reference.n; ++j) {
      mode(0, j) = (reference.degree + 0.5) * reference.rule.weights[j] *
                   legendre(reference.degree, reference.rule.points[j]).first;
    }
    highest_mode_ = Sweep(mode);
  }

  /// Is the polynomial admissible? Writes the ranges over its sub-cells.
  bool admits(const double* q, Terms jacobian, Range* ranges) {
    subcells_.average(q, jacobian, cells_);
    return equations_.admits(grid_.cells, cells_, ranges) && subcells_.admits(q);
  }

  /// Does the step from the element's state to an admissible `next` leave its highest mode alone?
  bool is_smooth(const Element& element, const double* next, const Ranges& bounds) {
    const int nodes = reference_.nodes;
    std::copy_n(element.state, size_, +cells_);
    equations_.to_primitive(nodes, cells_, before_);
    std::copy_n(next, size_, +cells_);
    equations_.to_primitive(nodes, cells_, after_);
    for (int k = 0; k < size_; ++k) after_[k] -= before_[k];
    return has_little_in_highest_mode(bounds, step_slack);
  }

  /// Does the polynomial itself have little there?
  bool is_resolved(const double* q, const Ranges& bounds) {
    std::copy_n(q, size_, +cells_);
    equations_.to_primitive(reference_.nodes, cells_, after_);
    return has_little_in_highest_mode(bounds, ripple_slack);
  }

  /// Is the polynomial admissible, and does it stand for these samples of the same data?
  bool matches(const double* q, Terms jacobian, const double* samples) {
    Ranges ranges(equations_.watched.size());
    if (!admits(q, jacobian, ranges.data())) return false;
    const int cells = grid_.cells;
    equations_.to_primitive(cells, cells_, before_.reserve(equations_.variables * cells));
    equations_.to_primitive(cells, samples, cells_);
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      const int first = equations_.watched[k] * cells;
      const double difference = largest_difference(before_ + first, cells_ + first, cells);
      if (difference > data_slack(equations_, ranges, k)) return false;
    }
    return true;
  }

private:
  /// Of the primitives in after_.
  bool has_little_in_highest_mode(const Ranges& bounds, Slack allowed) {
    for (std::size_t k = 0; k < bounds.size(); ++k) {
      const double slack = allowed(equations_, bounds, k);
      for (int d = 0; d < reference_.dimension; ++d) {
        const int inner = reference_.stride(d);
        highest_mode_.apply(inner, reference_.face_nodes / inner,
                            after_ + equations_.watched[k] * reference_.nodes, before_);
        for (int line = 0; line < reference_.face_nodes; ++line) {
          if (std::abs(before_[line]) > slack) return false;
        }
      }
    }
    return true;
  }

  const Reference& reference_;
  const SubcellGrid& grid_;
  const Equations& equations_;
  Subcells& subcells_;
  int size_;  // of a polynomial
  Sweep highest_mode_;
  Buffer cells_, before_, after_;
};

}  // namespace weald::ader
