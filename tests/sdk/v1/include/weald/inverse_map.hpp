// From points to their places in one element, by Newton's method.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <weald/interpolant.hpp>

namespace weald {

/// Make one, and move it from element to element.
class InverseMap {
public:
  InverseMap(int dimension, int degree)
      : dimension_(dimension),
        count_(power(degree + 1, dimension)),
        nodes_(3 * count_),
        interpolant_(dimension, degree) {}

  /// Where to write the next element's coordinates, [direction][node], before update().
  double* node_coordinates() { return nodes_.data(); }

  void update(bool is_affine) {
    is_affine_ = is_affine;
    middle_ = tangent_at({});
  }

  /// Where that is not known.
  void update() {
    update(false);
    is_affine_ = nodes_follow_the_tangent();
  }

  bool is_affine() const { return is_affine_; }

  /// How far a place is outside the element, in its own coordinates. It is negative inside.
  static double excess(const Point& place) { return largest(place) - 1; }

  /// For a point outside, it is a place outside too, or nothing.
  std::optional<Point> place_of(const Point& point) {
    Point place = middle_.place_of(point);
    if (is_affine_) return place;
    place = within(reach, place);
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const Point last = place;
      place = within(reach, tangent_at(last).place_of(point));
      if (largest({place[0] - last[0], place[1] - last[1], place[2] - last[2]}) < last_step)
        return place;
    }
    return std::nullopt;
  }

  Point point_at(const Point& place) { return tangent_at(place).point; }

  static Point within(double bound, Point place) {
    for (double& coordinate : place) coordinate = std::clamp(coordinate, -bound, bound);
    return place;
  }

private:
  static constexpr int most_iterations = 20;
  /// Convergence is quadratic, so the error after such a step is about its square.
  static constexpr double last_step = 1e-6;
  /// A polynomial of high degree is wild further outside its element.
  static constexpr double reach = 1.1;

  /// The affine map that touches the element's at one place.
  struct Tangent {
    Point place{};
    Point point{};
    std::array<Point, 3> inverse{};  // by columns

    Point place_of(const Point& target) const {
      Point result = place;
      for (int i = 0; i < 3; ++i) {
        for (int d = 0; d < 3; ++d) result[d] += inverse[i][d] * (target[i] - point[i]);
      }
      return result;
    }
  };

  static double largest(const Point& a) {
    return std::max({std::abs(a[0]), std::abs(a[1]), std::abs(a[2])});
  }

  Tangent tangent_at(const Point& place) {
    interpolant_.move_to(place);
    Tangent tangent{place, {}, {}};
    std::array<Point, 3> rows{};
    for (int i = 0; i < dimension_; ++i) {
      const Interpolant::Linearised coordinate = interpolant_.linearise(&nodes_[i * count_]);
      tangent.point[i] = coordinate.value;
      rows[i] = coordinate.gradient;
    }
    const Jacobian transposed = Jacobian::of_tangents(dimension_, rows);
    for (int i = 0; i < dimension_; ++i) {
      for (int d = 0; d < 3; ++d) {
        tangent.inverse[i][d] = transposed.cofactors[i][d] / transposed.determinant;
      }
    }
    return tangent;
  }

  bool nodes_follow_the_tangent() const {
    const std::vector<double>& line = interpolant_.nodes();
    for (std::size_t node = 0; node < count_; ++node) {
      Point gap =
          middle_.place_of({nodes_[node], nodes_[count_ + node], nodes_[2 * count_ + node]});
      std::size_t index = node;
      for (int d = 0; d < dimension_; ++d, index /= line.size())
        gap[d] -= line[index % line.size()];
      if (!(largest(gap) < 1e-10)) return false;
    }
    return true;
  }

  int dimension_;
  std::size_t count_;
  bool is_affine_ = false;
  std::vector<double> nodes_;
  Interpolant interpolant_;
  Tangent middle_;
};

}  // namespace weald
