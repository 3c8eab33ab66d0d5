// Seeded meshes of the unit square or cube that are as awkward as a user's can be.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "space/algebra.hpp"
#include "space/element_access.hpp"

namespace weald::engine::testing {

const World& world();

/// Two trees each way, each turned at random, refined at random, and cut among the ranks at random,
/// so that some may have no element. All of the outside is one boundary, unless it is periodic over
/// one or two trees.
class RandomMesh {
public:
  RandomMesh(int dimension, unsigned seed, bool is_curved, int period = 0)
      : dimension_(dimension), period_(period), random_(seed), coarse_(build_trees(is_curved)) {
    forest = Forest::uniform(world(), coarse_.topology(), 0);
    for (int round = 0; round < 2; ++round) forest = scattered(*adapted(*forest, 0.3, 0));
  }

  /// Every rank draws the marks of all leaves, so that they do not depend on the partition.
  Forest::Pointer adapted(const Forest& old, double refining, double coarsening) {
    std::discrete_distribution<int> draw({coarsening, 1 - refining - coarsening, refining});
    std::vector<Mark> marks(old.global_count());
    for (Mark& mark : marks) mark = static_cast<Mark>(draw(random_) - 1);
    if (refining > 0) marks.front() = Mark::refine;
    return old.adapted(std::span(marks).subspan(old.cuts()[world().rank()], old.leaves().size()));
  }

  Forest::Pointer scattered(const Forest& old) {
    Cuts cuts = old.cuts();
    std::uniform_int_distribution<std::int64_t> draw(-cuts.back() / 4, cuts.back());
    for (int rank = 1; rank < world().size(); ++rank) {
      cuts[rank] = std::max<std::int64_t>(draw(random_), 0);
    }
    std::ranges::sort(cuts);
    return old.partitioned(cuts);
  }

  Space::Pointer space(int degree, const Forest::Pointer& other = nullptr) const {
    return std::make_shared<Space>(
        std::make_shared<Mesh>(world(), coarse_, other ? other : forest, degree), degree);
  }

  const Topology& topology() const { return coarse_.topology(); }

  Forest::Pointer forest;

private:
  struct Turn {
    std::array<int, 3> axes{0, 1, 2};
    int flips = 0;
  };

  Turn random_turn() {
    Turn turn;
    bool is_mirrored = false;
    for (int d = 0; d < dimension_; ++d) {
      const int other = d + static_cast<int>(random_() % (dimension_ - d));
      std::swap(turn.axes[d], turn.axes[other]);
      const bool flips = random_() % 2 == 1;
      turn.flips |= static_cast<int>(flips) << d;
      is_mirrored ^= (other != d) != flips;
    }
    turn.flips ^= static_cast<int>(is_mirrored);
    return turn;
  }

  CoarseMesh build_trees(bool is_curved) {
    const int corners = 1 << dimension_;
    std::vector<std::int64_t> vertices;
    std::vector<Point> nodes;
    std::vector<std::int32_t> boundaries;
    const int across = period_ == 1 ? 1 : 2;
    const int trees_count = power(across, dimension_);
    for (int tree = 0; tree < trees_count; ++tree) {
      const Turn turn = random_turn();
      const auto grid_line = [&](int d, int side) {
        return (tree >> turn.axes[d] & 1) + (side ^ (turn.flips >> d & 1));
      };
      for (int corner = 0; corner < corners; ++corner) {
        std::array<int, 3> index{};
        for (int d = 0; d < dimension_; ++d) index[turn.axes[d]] = grid_line(d, corner >> d & 1);
        vertices.push_back(index[0] + 3 * index[1] + 9 * index[2]);
        nodes.push_back(
            {1.0 * index[0] / across, 1.0 * index[1] / across, 1.0 * index[2] / across});
      }
      for (int face = 0; face < 2 * dimension_; ++face) {
        boundaries.push_back(grid_line(face / 2, face % 2) == 1 ? -1 : 0);
      }
    }
    const std::vector<weald_periodic_pair> pairs =
        period_ > 0 ? opposite_faces(nodes) : std::vector<weald_periodic_pair>();
    const char* name = "outside";
    const weald_trees trees{
        sizeof trees,      dimension_, trees_count, vertices.data(), 1,           nodes[0].data(),
        boundaries.data(), 1,          &name,       pairs.size(),    pairs.data()};
    return {trees, is_curved ? bend() : nullptr, "a random mesh"};
  }

  /// The faces whose corners meet after a shift by one along an axis.
  std::vector<weald_periodic_pair> opposite_faces(const std::vector<Point>& nodes) const {
    const int faces = 2 * dimension_;
    const int sides = faces * static_cast<int>(nodes.size() >> dimension_);
    const int corners = 1 << (dimension_ - 1);
    const auto corner = [&](int side, int k) {
      return nodes[(side / faces << dimension_) + face_corner(side % faces, k)];
    };
    std::vector<weald_periodic_pair> pairs;
    for (int trial = 0; trial < sides * sides * dimension_; ++trial) {
      const int a = trial % sides;
      const int b = trial / sides % sides;
      weald_periodic_pair pair{{a / faces, b / faces}, {a % faces, b % faces}, {}};
      int met = 0;
      for (int k = 0; k < corners * corners; ++k) {
        Point shifted = corner(a, k / corners);
        shifted[trial / sides / sides] += 1;
        if (shifted != corner(b, k % corners)) continue;
        pair.corners[k / corners] = k % corners;
        ++met;
      }
      if (met == corners) pairs.push_back(pair);
    }
    return pairs;
  }

  /// Moves the inside, and leaves the boundary where it is.
  CoarseMesh::Map bend() const {
    return [dimension = dimension_](std::size_t count, double* x) {
      for (std::size_t q = 0; q < count; ++q) {
        double bulge = 0.06;
        for (int d = 0; d < dimension; ++d) bulge *= std::sin(pi * x[d * count + q]);
        for (int d = 0; d < dimension; ++d) x[d * count + q] += bulge / (d + 1);
      }
    };
  }

  int dimension_;
  int period_;
  std::mt19937 random_;
  CoarseMesh coarse_;
};

using Function = std::function<double(const Point&)>;

/// The function at an element's nodes.
inline std::vector<double> values_in(const Mesh& mesh, int element, const Function& function) {
  const std::size_t count = mesh.nodes_per_element();
  std::vector<double> x(3 * count);
  mesh.coordinates(element, x.data());
  std::vector<double> values(count);
  for (std::size_t q = 0; q < count; ++q) {
    values[q] = function({x[q], x[count + q], x[2 * count + q]});
  }
  return values;
}

inline Vector interpolant(const Space::Pointer& space, const Function& function) {
  Vector vector(space, Precision::full, 1);
  assign(vector, [&](int element, double* values) {
    std::ranges::copy(values_in(space->mesh(), element, function), values);
  });
  return vector;
}

/// Collective. The largest difference at the nodes of any element, hanging ones included.
inline double distance(const Vector& vector, const Function& function) {
  const Mesh& mesh = vector.space().mesh();
  std::vector<double> values(mesh.nodes_per_element());
  double largest = 0;
  for (int element = 0; element < mesh.element_count(); ++element) {
    gather(vector, element, values.data());
    const std::vector<double> exact = values_in(mesh, element, function);
    for (std::size_t q = 0; q < exact.size(); ++q) {
      const double difference = std::abs(values[q] - exact[q]);
      largest = std::max(largest, std::isnan(difference) ? HUGE_VAL : difference);
    }
  }
  return world().max(largest);
}

/// Values without a pattern, the same on every rank that holds a node.
inline Vector noise(const Space::Pointer& space, double seed) {
  Vector vector(space, Precision::full, 1);
  std::ranges::transform(space->global_numbers(), vector.data(), [&](std::int64_t number) {
    return std::sin(1e3 * std::sin(static_cast<double>(number) + seed));
  });
  return vector;
}

inline double dot(const Vector& left, const Vector& right) {
  double product = 0;
  dots(left, std::array{&right}, {&product, 1});
  return product;
}

}  // namespace weald::engine::testing
