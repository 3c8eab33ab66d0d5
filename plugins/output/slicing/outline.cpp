#include "outline.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <weald/basis.hpp>
#include <weald/tensor.hpp>

namespace slicing {
namespace {

constexpr int pieces_of_a_curved_edge = 8;

/// Equally spaced points in one element, between which its edges count as straight.
class Lattice {
public:
  Lattice(const Elements& mesh, int pieces)
      : mesh_(mesh),
        pieces_(pieces),
        count_(weald::power(pieces + 1, mesh.dimension)),
        resampling_(weald::interpolation(weald::gauss_lobatto(mesh.degree + 1).points,
                                         weald::equally_spaced(pieces + 1).points)),
        points_(3 * count_) {}

  std::vector<Segment> trace(const double* nodes, const Plane& plane) {
    move_to(nodes);
    std::vector<Segment> segments;
    for (int direction = 0; direction < mesh_.dimension; ++direction) {
      for (const int side : {0, pieces_}) {
        const int first = side * stride(direction);
        if (mesh_.dimension == 2) {
          trace_edge(first, stride(1 - direction), plane, segments);
        } else {
          trace_face(first, stride((direction + 1) % 3), stride((direction + 2) % 3), plane,
                     segments);
        }
      }
    }
    return segments;
  }

private:
  int stride(int direction) const { return weald::power(pieces_ + 1, direction); }
  Point point(int i) const { return {points_[i], points_[count_ + i], points_[2 * count_ + i]}; }

  void move_to(const double* nodes) {
    for (int d = 0; d < mesh_.dimension; ++d, nodes += mesh_.nodes()) {
      product_.apply(mesh_.dimension, resampling_, nodes, &points_[d * count_]);
    }
  }

  void trace_edge(int first, int step, const Plane& plane, std::vector<Segment>& segments) const {
    for (int i = 0; i < pieces_; ++i, first += step) {
      segments.push_back({plane.spot(point(first)), plane.spot(point(first + step))});
    }
  }

  /// Marching squares.
  void trace_face(int first, int right, int up, const Plane& plane,
                  std::vector<Segment>& segments) const {
    for (int j = 0; j < pieces_; ++j) {
      for (int i = 0; i < pieces_; ++i) {
        const int corner = first + i * right + j * up;
        trace_square({corner, corner + right, corner + right + up, corner + up}, plane, segments);
      }
    }
  }

  void trace_square(const std::array<int, 4>& corners, const Plane& plane,
                    std::vector<Segment>& segments) const {
    Segment segment{};
    int crossings = 0;
    for (int k = 0; k < 4; ++k) {
      const Point from = point(corners[k]);
      const Point to = point(corners[(k + 1) % 4]);
      const double before = plane.height(from);
      const double after = plane.height(to);
      if ((before > 0) == (after > 0)) continue;
      Point crossing{};
      for (int d = 0; d < 3; ++d) {
        crossing[d] = from[d] + before / (before - after) * (to[d] - from[d]);
      }
      segment[crossings++ % 2] = plane.spot(crossing);
      if (crossings % 2 == 0) segments.push_back(segment);
    }
  }

  const Elements& mesh_;
  int pieces_;
  std::size_t count_;
  weald::Matrix resampling_;
  weald::TensorProduct product_;
  std::vector<double> points_;  // [direction][point]
};

}  // namespace

std::vector<Outline> trace_outlines(const Elements& mesh, const Plane& plane) {
  Lattice straight(mesh, 1);
  Lattice curved(mesh, mesh.degree == 1 ? 1 : pieces_of_a_curved_edge);
  std::vector<double> nodes(std::size_t{3} * mesh.nodes());
  std::vector<Outline> outlines;
  for (int element = 0; element < mesh.count; ++element) {
    Lattice& lattice = mesh.coordinates(element, nodes.data()) ? straight : curved;
    Outline outline{element, lattice.trace(nodes.data(), plane), {}};
    for (const Segment& segment : outline.segments) {
      for (const Spot& end : segment) outline.bounds.include(end);
    }
    if (!outline.segments.empty()) outlines.push_back(std::move(outline));
  }
  return outlines;
}

Rectangle bounds_of(const std::vector<Outline>& outlines) {
  Rectangle bounds;
  for (const Outline& outline : outlines) {
    bounds.include(outline.bounds.low);
    bounds.include(outline.bounds.high);
  }
  return bounds;
}

std::array<double, 2> height_range(const Elements& mesh, const Plane& plane) {
  const std::size_t count = mesh.nodes();
  std::vector<double> nodes(3 * count);
  std::array<double, 2> range{Rectangle::far, -Rectangle::far};
  for (int element = 0; element < mesh.count; ++element) {
    mesh.coordinates(element, nodes.data());
    for (std::size_t i = 0; i < count; ++i) {
      const double height = plane.height({nodes[i], nodes[count + i], nodes[2 * count + i]});
      range = {std::min(range[0], height), std::max(range[1], height)};
    }
  }
  return range;
}

}  // namespace slicing
