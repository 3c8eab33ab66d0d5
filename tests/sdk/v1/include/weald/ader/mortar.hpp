// Where two elements' values meet: on the points of the finer one's face, as the element at hand
// numbers them. Both solve the same Riemann problems there, and the coarser one projects the fluxes
// back, so what leaves one enters the other.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <weald/ader/shape.hpp>
#include <weald/faces.hpp>

namespace weald::ader {

/// All values are [component][point]. Keep one for each thread.
class Mortar {
public:
  [[gnu::cold]] Mortar(const FaceGrid& grid, int dimension, int most_components)
      : grid_(grid),
        dimension_(dimension - 1),
        points_(power(grid.count, dimension_)),
        scratch_(most_components * points_) {
    for (int orientation = 1; orientation < (dimension == 2 ? 2 : 8); ++orientation) {
      for (int point = 0; point < points_; ++point) {
        turns_[orientation].push_back(turned(orientation, grid.count, point));
      }
    }
  }

  /// Calls `visit(part)` for each part of a face that finer elements divide, or for the whole.
  template <class Visit>
  void for_parts(const Neighbour& neighbour, Visit visit) const {
    const bool is_divided = neighbour.across() == Across::finer;
    const int end = is_divided ? 1 << dimension_ : 0;
    for (int part = is_divided ? 0 : whole_face; part < end; ++part) visit(part);
  }

  /// The area of the element's whole face over that of its neighbour's.
  double size_ratio(const Neighbour& neighbour) const {
    const double parts = 1 << dimension_;
    if (neighbour.across() == Across::finer) return parts;
    return neighbour.across() == Across::coarser ? 1 / parts : 1;
  }

  /// From the values on the element's own face.
  void inside(int part, int components, const double* own, double* output) {
    if (part == whole_face) {
      std::copy_n(own, components * points_, output);
    } else {
      product_.apply(dimension_, halves(grid_.to_half, part), components, own, output);
    }
  }

  /// From the values on the neighbour's face.
  void outside(const Neighbour& neighbour, int components, const double* theirs, double* output) {
    const std::vector<int>& turn = turns_[neighbour.orientation()];
    if (!turn.empty()) {
      for (int c = 0; c < components; ++c) {
        for (int k = 0; k < points_; ++k) scratch_[c * points_ + k] = theirs[c * points_ + turn[k]];
      }
      theirs = scratch_;
    }
    inside(neighbour.across() == Across::coarser ? neighbour.part() : whole_face, components,
           theirs, output);
  }

  /// Adds a part's share of the values on the whole face.
  void add_back(int part, int components, const double* values, double* sum) {
    if (part != whole_face) {
      product_.apply(dimension_, halves(grid_.from_half, part), components, values, scratch_);
      values = scratch_;
    }
    for (int k = 0; k < components * points_; ++k) sum[k] += values[k];
  }

private:
  static Sweeps halves(const std::array<Sweep, 2>& sweeps, int part) {
    return {&sweeps[part & 1], &sweeps[part >> 1 & 1], nullptr};
  }

  const FaceGrid& grid_;
  int dimension_;  // of a face
  int points_;
  std::array<std::vector<int>, 8> turns_;
  Buffer scratch_;
  Product product_;
};

}  // namespace weald::ader
