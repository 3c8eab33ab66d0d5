// Between an element's polynomial and the means over its sub-cells.
//
// What passes is J q, and a sub-cell's volume is that of the polynomial through J at the nodes. So
// both ways keep the amounts and a uniform state, on a curved element too.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <weald/ader/equations.hpp>
#include <weald/ader/subcell_grid.hpp>

namespace weald::ader {

/// `jacobian` is always J at the nodes. Cells have spare room after them, and polynomials need
/// none. Keep one for each thread.
class Subcells {
public:
  using Means = std::vector<double>;  ///< of each variable

  [[gnu::cold]] Subcells(const Reference& reference, const SubcellGrid& grid,
                         const Equations& equations)
      : reference_(reference),
        grid_(grid),
        equations_(equations),
        variables_(equations.variables),
        nodal_((variables_ + 1) * reference.nodes),
        amounts_((variables_ + 1) * grid.cells),
        volumes_(grid.cells),
        trial_(variables_ * reference.nodes) {}

  void average(const double* q, Terms jacobian, double* cells) {
    average_by({&grid_.average, &grid_.average, &grid_.average}, grid_.cells, q, jacobian, cells);
  }

  /// Only the cells at one face.
  void average_at(int face, const double* q, Terms jacobian, double* layer) {
    Sweeps sweeps{&grid_.average, &grid_.average, &grid_.average};
    sweeps[face / 2] = &grid_.average_at_end[face % 2];
    average_by(sweeps, grid_.face_cells, q, jacobian, layer);
  }

  /// The mean of J in each cell, until the next call of any member.
  Terms volumes(Terms jacobian) {
    if (jacobian.is_uniform) return jacobian;
    product_.apply(reference_.dimension, grid_.average, 1, jacobian.values, volumes_);
    return {volumes_, grid_.cells, false};
  }

  /// At the Gauss nodes, and at the Gauss-Lobatto nodes, which lie on the faces and are shown.
  bool admits(const double* q) {
    std::copy_n(q, variables_ * reference_.nodes, +nodal_);
    if (!equations_.admits(reference_.nodes, nodal_)) return false;
    product_.apply(reference_.dimension, reference_.to_lobatto, variables_, q, nodal_);
    return equations_.admits(reference_.nodes, nodal_);
  }

  /// Writes an admissible polynomial with the amounts of admissible cells. Returns false if that
  /// took flattening it, so that it no longer stands for them.
  bool fit(const double* cells, Terms jacobian, double* q) {
    const int nodes = reference_.nodes;
    const Means means = means_of_cells(cells, jacobian);
    const Terms volume = volumes(jacobian);
    for (int c = 0; c < variables_; ++c) {
      for (int k = 0, first = c * grid_.cells; k < grid_.cells; ++k) {
        amounts_[first + k] = volume.at(0, k) * (cells[first + k] - means[c]);
      }
    }
    product_.apply(reference_.dimension, grid_.fit, variables_, amounts_, trial_);
    for (int c = 0; c < variables_; ++c) {
      for (int i = 0; i < nodes; ++i) {
        q[c * nodes + i] = means[c] + trial_[c * nodes + i] / jacobian.at(0, i);
      }
    }
    if (admits(q)) return true;
    for (int left = flattenings - 1; left >= 0; --left) {
      flatten(nodes, means, left, q);
      if (admits(q)) break;
    }
    return false;
  }

  /// Draws cells towards their mean until all are admissible. Fails only if the mean is not.
  bool make_admissible(Terms jacobian, double* cells) {
    if (equations_.admits(grid_.cells, cells)) return true;
    const Means means = means_of_cells(cells, jacobian);
    for (int left = flattenings - 1; left >= 0; --left) {
      flatten(grid_.cells, means, left, cells);
      if (equations_.admits(grid_.cells, cells)) return true;
    }
    return false;
  }

  /// Adds to each variable its entry of `shifts`, unless that is round-off. Returns whether any was
  /// more.
  bool shift(const Means& shifts, double* cells) const {
    bool has_shifted = false;
    for (int c = 0; c < variables_; ++c, cells += grid_.cells) {
      double size = 0;
      for (int k = 0; k < grid_.cells; ++k) size = std::max(size, std::abs(cells[k]));
      if (std::abs(shifts[c]) <= 1e-13 * size) continue;
      for (int k = 0; k < grid_.cells; ++k) cells[k] += shifts[c];
      has_shifted = true;
    }
    return has_shifted;
  }

  /// The polynomial's means less the cells'.
  Means shortfall(const double* q, const double* cells, Terms jacobian) {
    Means shortfall = means_of_cells(cells, jacobian);
    const double volume = volume_of(jacobian);
    for (int c = 0; c < variables_; ++c, q += reference_.nodes) {
      double sum = 0;
      for (int i = 0; i < reference_.nodes; ++i) {
        sum += reference_.weights[i] * jacobian.at(0, i) * (q[i] - shortfall[c]);
      }
      shortfall[c] = sum / volume;
    }
    return shortfall;
  }

  double volume_of(Terms jacobian) const {
    double sum = 0;
    for (int i = 0; i < reference_.nodes; ++i) sum += reference_.weights[i] * jacobian.at(0, i);
    return sum;
  }

private:
  static constexpr int flattenings = 8;

  void average_by(const Sweeps& sweeps, int count, const double* q, Terms jacobian,
                  double* output) {
    if (jacobian.is_uniform) {
      product_.apply(reference_.dimension, sweeps, variables_, q, output);
      return;
    }
    const int nodes = reference_.nodes;
    for (int c = 0; c < variables_; ++c) {
      for (int i = 0; i < nodes; ++i) nodal_[c * nodes + i] = jacobian.values[i] * q[c * nodes + i];
    }
    std::copy_n(jacobian.values, nodes, nodal_ + variables_ * nodes);
    product_.apply(reference_.dimension, sweeps, variables_ + 1, nodal_, amounts_);
    const double* amounts = amounts_;
    for (int c = 0; c < variables_; ++c) {
      for (int k = 0; k < count; k += lanes) {
        store(output + c * count + k,
              load<Real>(amounts + c * count + k) / load<Real>(amounts + variables_ * count + k));
      }
    }
  }

  /// Summed as differences from the first cell, so that a uniform state keeps its bits.
  Means means_of_cells(const double* cells, Terms jacobian) {
    const Terms volume = volumes(jacobian);
    Means means(variables_);
    for (int c = 0; c < variables_; ++c, cells += grid_.cells) {
      double sum = 0;
      double total = 0;
      for (int k = 0; k < grid_.cells; ++k) {
        sum += volume.at(0, k) * (cells[k] - cells[0]);
        total += volume.at(0, k);
      }
      means[c] = cells[0] + sum / total;
    }
    return means;
  }

  /// From `left` + 1 to `left` equal steps away from the means.
  void flatten(int count, const Means& means, int left, double* values) const {
    const double kept = left / (left + 1.0);
    for (int c = 0; c < variables_; ++c, values += count) {
      for (int k = 0; k < count; ++k) values[k] = means[c] + kept * (values[k] - means[c]);
    }
  }

  const Reference& reference_;
  const SubcellGrid& grid_;
  const Equations& equations_;
  int variables_;
  Buffer nodal_, amounts_, volumes_, trial_;
  Product product_;
};

}  // namespace weald::ader
