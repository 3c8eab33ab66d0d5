// Finite volumes within one element's sub-cells: MUSCL-Hancock with limited slopes of the
// primitives and the HLL flux, or first order with Rusanov's. The limiter adds the element's own
// faces.
//
// The cells lie in a block with one more layer all round, so a neighbour is a fixed distance away
// and every loop is flat. What is computed in the outer layer is never used.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <weald/ader/kernel.hpp>
#include <weald/ader/subcells.hpp>

namespace weald::ader {

/// Keep one for each thread.
class FiniteVolumes {
public:
  [[gnu::cold]] FiniteVolumes(const Mesh& mesh, const Reference& reference, const SubcellGrid& grid,
                              const Equations& equations)
      : mesh_(mesh),
        grid_(grid),
        equations_(equations),
        dimension_(reference.dimension),
        count_(power(grid.m + 2, dimension_)),
        size_(equations.variables * count_),
        strides_{1, grid.m + 2, power(grid.m + 2, 2)} {
    for (int cell = 0; cell < grid.cells; ++cell) {
      int place = 0;
      for (int d = 0; d < dimension_; ++d)
        place += (cell / power(grid.m, d) % grid.m + 1) * strides_[d];
      places_.push_back(place);
    }
    for (Buffer* buffer : {&cells_, &primitives_, &lower_, &upper_, &change_, &marks_}) {
      buffer->reserve(size_ + count_);
    }
    edges_.reserve(2 * dimension_ * size_ + count_);
    // The outer layers repeat the nearest cell.
    const Matrix average = averaging(reference.samples.points, grid.m);
    Matrix repeat(grid.m + 2, grid.m);
    std::vector<double> lower_faces;
    for (int k = 0; k < grid.m + 2; ++k) {
      repeat(k, std::clamp(k - 1, 0, grid.m - 1)) = 1;
      lower_faces.push_back(2.0 * std::max(k - 1, 0) / grid.m - 1);
    }
    to_lower_faces_ = Sweep(interpolation(reference.samples.points, lower_faces));
    samples_to_cells_ = Sweep(repeat * average);
    nodes_to_cells_ = Sweep(repeat * grid.average.matrix());
    lobatto_to_cells_ = Sweep(nodes_to_cells_.matrix() * reference.from_lobatto.matrix());
  }

  /// As Geometry::metrics(), on the lower faces of the block's cells, and then J in them. `shape`
  /// is at the curved element.
  Buffer metrics_of(Shape& shape, const Geometry& geometry) {
    Buffer metrics((dimension_ * dimension_ + 1) * count_);
    for (int d = 0; d < dimension_; ++d) {
      Sweeps sweeps{&samples_to_cells_, &samples_to_cells_, &samples_to_cells_};
      sweeps[d] = &to_lower_faces_;
      shape.terms(d, sweeps, metrics + d * dimension_ * count_);
    }
    product_.apply(dimension_, nodes_to_cells_, 1, geometry.determinants().values,
                   metrics + dimension_ * dimension_ * count_);
    return metrics;
  }

  /// `metrics` are those of metrics_of(), unless the element is affine.
  void move_to(const Element& element, const Buffer& metrics, const double* cells) {
    metrics_ =
        element.geometry.is_affine() ? element.geometry.metrics() : Terms{metrics, count_, false};
    for (int c = 0; c < equations_.variables; ++c, cells += grid_.cells) {
      double* block = cells_ + c * count_;
      std::fill_n(block, count_, cells[0]);
      for (int cell = 0; cell < grid_.cells; ++cell) block[places_[cell]] = cells[cell];
    }
    if (!equations_.has_source) return;
    mesh_.coordinates(element.index, positions_.reserve(dimension_ * count_));
    product_.apply(dimension_, lobatto_to_cells_, dimension_, positions_, positions_);
  }

  /// The cells of the neighbour, or the boundary's state: [variable][cell].
  void set_beyond(int face, const double* layer) {
    const int outwards = face % 2 == 0 ? -strides_[face / 2] : strides_[face / 2];
    for (int c = 0; c < equations_.variables; ++c) {
      for (const int cell : grid_.layers[face]) {
        cells_[c * count_ + places_[cell] + outwards] = *layer++;
      }
    }
  }

  /// Finds the state on each cell's faces halfway through the step. A cell where one of them is
  /// inadmissible falls back on its mean. Needs set_beyond() for each face.
  void reconstruct(const Step& step) {
    equations_.to_primitive(count_, cells_, primitives_);
    start_change(cells_, step.time, step.length / 2);
    for (int d = 0; d < dimension_; ++d) {
      extrapolate(strides_[d]);
      equations_.to_conserved(count_, lower_, edge(2 * d));
      equations_.to_conserved(count_, upper_, edge(2 * d + 1));
      equations_.flux(count_, edge(2 * d), normals(d, 0), 1, lower_);
      equations_.flux(count_, edge(2 * d + 1), normals(d, 1), 1, upper_);
      subtract_outflow(step.length / 2, lower_, upper_, 0);
    }
    std::fill_n(+marks_, count_, 0.0);
    for (int face = 0; face < 2 * dimension_; ++face) {
      double* states = edge(face);
      for (int k = 0; k < size_; ++k) states[k] += change_[k];
      equations_.mark(count_, states, marks_);
    }
    for (const int place : places_) {
      if (marks_[place] == 0) continue;
      for (int k = place; k < size_; k += count_) {
        change_[k] = 0;
        for (int face = 0; face < 2 * dimension_; ++face) edge(face)[k] = cells_[k];
      }
    }
  }

  /// What reconstruct() found on the element's faces: [face][variable][cell].
  void outer_edges(double* output) {
    for (int face = 0; face < 2 * dimension_; ++face) {
      for (int c = 0; c < equations_.variables; ++c) {
        const double* states = edge(face) + c * count_;
        for (const int cell : grid_.layers[face]) *output++ = states[places_[cell]];
      }
    }
  }

  /// The cells after the step's sources and the fluxes between them. Second order follows
  /// reconstruct().
  void advance(const Step& step, bool is_second_order, double* output) {
    if (is_second_order && equations_.has_source) {
      for (int k = 0; k < size_; ++k) lower_[k] = cells_[k] + change_[k];
      start_change(lower_, step.time + step.length / 2, step.length);
    } else {
      start_change(cells_, step.time, step.length);
    }
    for (int d = 0; d < dimension_; ++d) {
      const int stride = strides_[d];
      const double* left = is_second_order ? edge(2 * d + 1) : cells_;
      const double* right = (is_second_order ? edge(2 * d) : cells_) + stride;
      equations_.riemann(is_second_order ? Riemann::hll : Riemann::rusanov, count_, left, right,
                         normals(d, 1), upper_);
      for (int k = 0; k < size_; k += count_) {
        for (const int cell : grid_.layers[2 * d]) upper_[k + places_[cell] - stride] = 0;
        for (const int cell : grid_.layers[2 * d + 1]) upper_[k + places_[cell]] = 0;
      }
      subtract_outflow(step.length, upper_, upper_ + stride, stride);
    }
    for (int k = 0; k < size_; k += count_) {
      for (const int place : places_) *output++ = cells_[k + place] + change_[k + place];
    }
  }

private:
  double* edge(int face) { return edges_ + face * size_; }

  /// On the lower or the upper faces in direction `d`.
  Terms normals(int d, int upper) const {
    Terms normals = metrics_.from(d * dimension_);
    if (!normals.is_uniform) normals.values += upper * strides_[d];
    return normals;
  }

  void start_change(const double* q, double time, double length) {
    if (!equations_.has_source) {
      std::fill_n(+change_, size_, 0.0);
      return;
    }
    equations_.source(count_, q, {positions_, count_, false}, time, change_);
    for (int k = 0; k < size_; ++k) change_[k] *= length;
  }

  /// The primitives on both faces, by van Leer's monotonised central slope.
  void extrapolate(int stride) {
    const double* w = primitives_;
    double* lower = lower_;
    double* upper = upper_;
    for (int k = stride, end = size_; k < end; k += lanes) {
      const Real here = load<Real>(w + k);
      const Real behind = here - load<Real>(w + k - stride);
      const Real ahead = load<Real>(w + k + stride) - here;
      const Real least = min(min(behind, ahead), (behind + ahead) / 4);
      const Real most = max(max(behind, ahead), (behind + ahead) / 4);
      const Real half = max(least, Real{}) + min(most, Real{});
      store(lower + k, here - half);
      store(upper + k, here + half);
    }
  }

  /// Entry k of the two fluxes belongs to cell k + `offset`.
  void subtract_outflow(double length, const double* lower, const double* upper, int offset) {
    const Terms volumes = metrics_.from(dimension_ * dimension_);
    const double factor = length * grid_.m / 2;
    const int count = count_;
    const int size = size_;
    double* change = change_ + offset;
    for (int i = 0; i + offset < count; i += lanes) {
      const Real scale = factor / volumes.pack(0, i + offset);
      for (int k = i; k < size; k += count) {
        const Real outflow = scale * (load<Real>(upper + k) - load<Real>(lower + k));
        store(change + k, load<Real>(change + k) - only_first(count - offset - i, outflow, Real{}));
      }
    }
  }

  Mesh mesh_;
  const SubcellGrid& grid_;
  const Equations& equations_;
  int dimension_;
  int count_;  // of the block's cells
  int size_;   // of their values
  std::array<int, 3> strides_;
  std::vector<int> places_;  // of each of the element's cells in the block
  Sweep to_lower_faces_, samples_to_cells_, nodes_to_cells_, lobatto_to_cells_;
  Terms metrics_{};
  Buffer cells_, primitives_, lower_, upper_, change_, marks_, edges_, positions_;
  Product product_;
};

}  // namespace weald::ader
