#include "space/sliding_nodes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace weald::engine {
namespace {

/// The sum of n n^T over the faces at a node. Its range is what they forbid.
using Spread = std::array<Point, 3>;

/// Two faces form an edge if they meet at over 8 degrees, whose half has this squared tangent.
/// Below that they are taken for facets of one smooth surface.
constexpr double least_share_of_an_edge = 5e-3;

Point times(const Spread& spread, const Point& v) {
  return {dot(spread[0], v), dot(spread[1], v), dot(spread[2], v)};
}

/// By power iteration. Where that is slow, any direction that it gives is forbidden too.
Point strongest_direction(const Spread& spread) {
  Point direction = *std::ranges::max_element(spread, {}, [](auto& row) { return dot(row, row); });
  for (int iteration = 0; iteration < 8; ++iteration) {
    direction = times(spread, direction);
    const double length = std::sqrt(dot(direction, direction));
    for (double& part : direction) part /= length;
  }
  return direction;
}

/// Calls `visit` with each of the orthonormal directions that the faces forbid.
template <class Visit>
void for_normals(Spread spread, Visit visit) {
  const auto trace = [&] { return spread[0][0] + spread[1][1] + spread[2][2]; };
  const double least = least_share_of_an_edge * trace();
  while (trace() > least) {
    const Point normal = strongest_direction(spread);
    visit(normal);
    const Point image = times(spread, normal);
    const double size = dot(normal, image);
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        spread[i][j] += size * normal[i] * normal[j] - normal[i] * image[j] - image[i] * normal[j];
      }
    }
  }
}

Point normal_at(const Sampler& face, int q) {
  return {face.normals(0)[q], face.normals(1)[q], face.normals(2)[q]};
}

bool is_flat(const Sampler& face) {
  for (int q = 1; q < face.size(); ++q) {
    if (dot(normal_at(face, 0), normal_at(face, q)) < 1 - 1e-8) return false;
  }
  return true;
}

/// Collective. [row and column of the spread][node].
std::vector<double> find_spreads(const Space& space, std::span<const std::uint8_t> conditions) {
  const Mesh& mesh = space.mesh();
  const int n = space.degree() + 1;
  std::vector<double> spreads(9 * space.nodes());
  std::array<double*, 9> columns{};
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = spreads.data() + k * space.nodes();

  for (int side = 0; side < 2 * mesh.dimension(); ++side) {
    Sampler points = Sampler::of_face(mesh.dimension(), mesh.degree(), gauss_lobatto(n), side);
    const std::vector<int> positions = face_nodes(mesh.dimension(), space.degree(), side);
    for (const weald_boundary_face& face : mesh.boundary_faces()) {
      if (face.face != side || conditions[face.boundary] != WEALD_SLIDING) continue;
      mesh.place(points, face.element);
      // A hanging position stands for a node elsewhere, where a curved face has another normal.
      const double weight_if_hanging = is_flat(points) ? 1 : 1e-9;
      for (int q = 0; q < points.size(); ++q) {
        const bool hangs = mesh.hanging(face.element).node_mask(positions[q], n) != 0;
        const Point normal = normal_at(points, q);
        const std::int32_t node = space.node(face.element, positions[q]);
        for (int k = 0; k < 9; ++k) {
          columns[k][node] += (hangs ? weight_if_hanging : 1) * normal[k / 3] * normal[k % 3];
        }
      }
    }
  }
  space.halo().exchange<double>(columns);
  return spreads;
}

}  // namespace

SlidingNodes::SlidingNodes(const Space& space, std::span<const std::uint8_t> conditions,
                           std::span<const std::int32_t> fixed_nodes) {
  const std::vector<double> spreads = find_spreads(space, conditions);
  for (std::int32_t node = 0; node < static_cast<std::int32_t>(space.nodes()); ++node) {
    Spread spread{};
    for (int k = 0; k < 9; ++k) spread[k / 3][k % 3] = spreads[k * space.nodes() + node];
    if (spread == Spread{} || std::ranges::binary_search(fixed_nodes, node)) continue;
    for_normals(spread, [&](const Point& normal) { constraints_.push_back({node, normal}); });
  }
}

}  // namespace weald::engine
