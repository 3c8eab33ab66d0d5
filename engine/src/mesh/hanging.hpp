// Hanging faces and edges.
//
// Where an element meets a coarser one, its nodes on that face or edge are first filled with the
// coarse side's, which belong to the whole face or edge of its parent. Interpolating them onto the
// element's own half, one direction after another, makes the space continuous.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include <weald/basis.hpp>
#include <weald/simd.hpp>

namespace weald::engine {

/// What hangs in up to 16 elements: each mask has one bit for each. Only the faces and edges at
/// the corner that an element shares with its parent can hang.
struct Hanging {
  using Mask = std::uint16_t;

  std::array<Mask, 3> upper{};  ///< is it the upper half of its parent in this direction?
  std::array<Mask, 3> face{};   ///< does the face across this direction hang?
  std::array<Mask, 3> edge{};   ///< does the edge along this direction hang?

  bool any() const { return (face[0] | face[1] | face[2] | edge[0] | edge[1] | edge[2]) != 0; }

  /// Puts one element in a lane.
  void set(int lane, const Hanging& element);
  /// Lanes first, ..., first + count - 1, moved down to lane 0.
  Hanging lanes(int first, int count) const;

  /// The lanes in which node `place`, of `n` along `direction`, is at the parent's corner.
  unsigned at_corner(int direction, int place, int n) const {
    return place == 0 ? ~unsigned{upper[direction]} : place == n - 1 ? upper[direction] : 0;
  }

  /// The lanes in which a line along `direction` hangs, from at_corner() of the next two.
  unsigned line_mask(int direction, unsigned corner_a, unsigned corner_b) const {
    return (face[(direction + 1) % 3] & corner_a) | (face[(direction + 2) % 3] & corner_b) |
           (edge[direction] & corner_a & corner_b);
  }

  /// The lanes in which this node is filled from the coarse side.
  unsigned node_mask(const std::array<int, 3>& place, int n) const {
    const unsigned x = at_corner(0, place[0], n);
    const unsigned y = at_corner(1, place[1], n);
    const unsigned z = at_corner(2, place[2], n);
    return line_mask(0, y, z) | line_mask(1, z, x) | line_mask(2, x, y);
  }
  unsigned node_mask(int node, int n) const {
    return node_mask({node % n, node / n % n, node / (n * n)}, n);
  }
};

/// From Gauss-Lobatto nodes to those of the lower and the upper half of the interval.
std::array<Matrix, 2> interpolation_to_halves(int degree);

class HangingInterpolation {
public:
  HangingInterpolation(int dimension, int degree);

  /// From the coarse side's values to the element's own, in place. V is a Pack.
  template <class V>
  void apply(const Hanging& hanging, V* values) const {
    if (hanging.any()) sweep(false, hanging, values);
  }

  template <class V>
  void apply_transposed(const Hanging& hanging, V* values) const {
    if (hanging.any()) sweep(true, hanging, values);
  }

  void apply(const Hanging& element, double* values) const {
    apply(element, reinterpret_cast<Pack<double, 1>*>(values));
  }
  void apply_transposed(const Hanging& element, double* values) const {
    apply_transposed(element, reinterpret_cast<Pack<double, 1>*>(values));
  }

private:
  /// hanging_kernels.cpp has it for the packs in use.
  template <class V>
  void sweep(bool is_transposed, const Hanging& hanging, V* values) const;

  int dimension_;
  int degree_;
  /// [transposed][half][row][column], in each precision.
  std::tuple<std::vector<double>, std::vector<float>> halves_;
};

/// `yes` in the lanes whose bit is set, and `no` in the others.
template <class V>
[[gnu::always_inline]] inline V select_lanes(unsigned mask, V yes, V no) {
  using Bits = decltype(yes < no);
  Bits bits{};
  for (int lane = 0; lane < lanes_of<V>; ++lane) bits[lane] = 1 << lane;
  return (bits & static_cast<std::uint16_t>(mask)) != 0 ? yes : no;
}

}  // namespace weald::engine
