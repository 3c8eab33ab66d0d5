// The nearest thing to an element's operator that separates by direction:
//
//   -sum_d  d/dx_d (stiffness_d(x_d) prod_{c != d} density_c(x_c) d/dx_d)  +  mass prod_c density_c
//
// It is exact for a box with constant coefficients. Terms across directions are left out.
#pragma once

#include <array>
#include <vector>

#include <weald/basis.hpp>
#include <weald/element_loop.hpp>

namespace smoothing {

/// Calls `visit(node, place)` for the nodes of an element.
template <class Visit>
void for_nodes(int dimension, int n, Visit visit) {
  int node = 0;
  for (int k = 0; k < (dimension == 3 ? n : 1); ++k) {
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) visit(node++, std::array<int, 3>{i, j, k});
    }
  }
}

/// The same for the nodes of a face that lie on no other.
template <class Visit>
void for_inner_face_nodes(int dimension, int n, int face, Visit visit) {
  const int d = face / 2;
  const int a = (d + 1) % dimension;
  const int b = dimension == 3 ? (d + 2) % 3 : 2;
  std::array<int, 3> place{};
  place[d] = face % 2 * (n - 1);
  for (place[b] = dimension - 2; place[b] < (dimension == 3 ? n - 1 : 1); ++place[b]) {
    for (place[a] = 1; place[a] < n - 1; ++place[a]) {
      visit((place[2] * n + place[1]) * n + place[0], place);
    }
  }
}

/// Of a group of elements of degree 2 or more. Spare lanes hold the model of a unit cube.
template <class T>
struct SeparableModel {
  using V = weald::Pack<T>;
  using Line = std::array<V, weald::max_degree + 1>;

  /// Each profile is a mean of the coefficients over the other directions.
  SeparableModel(const weald::ElementGroup<T>& group, int dimension, const weald::Rule& rule) {
    const int n = rule.size();
    const auto weight = [&](int i) { return static_cast<T>(rule.weights[i]); };
    const T section = dimension == 3 ? 4 : 2;
    std::array<Line, 3> masses{};
    for (int d = 0; d < dimension && group.is_uniform(); ++d) {
      masses[d].fill(group.mass(0));
      stiffness[d].fill(group.stiffness(0, d, d));
      for (int c = 0; c < dimension; ++c) {
        for (int i = 0; i < n && c != d; ++i) sideways[c][i] += group.stiffness(0, d, d);
      }
    }
    if (!group.is_uniform()) {
      for_nodes(dimension, n, [&](int node, const std::array<int, 3>& place) {
        for (int c = 0; c < dimension; ++c) {
          masses[c][place[c]] += group.mass(node);
          for (int d = 0; d < dimension; ++d) {
            (c == d ? stiffness : sideways)[c][place[c]] += group.stiffness(node, d, d);
          }
        }
      });
      for (auto* profiles : {&masses, &stiffness, &sideways}) {
        for (Line& line : *profiles) {
          for (int i = 0; i < n; ++i) line[i] /= section * weight(i);
        }
      }
    }

    V is_spare{};
    for (int lane = group.count(); lane < weald::lanes_of<V>; ++lane) is_spare[lane] = 1;
    const T per_stiffness = T{1} / static_cast<T>((n - 1) * (n - 1));
    for (int d = 0; d < dimension; ++d) {
      for (int i = 0; i < n; ++i) {
        stiffness[d][i] = is_spare != 0 ? is_spare : stiffness[d][i];
        sideways[d][i] = is_spare != 0 ? is_spare : sideways[d][i];
        inertia[d][i] = is_spare != 0 ? V{} : per_stiffness * masses[d][i];
        mean_stiffness[d] += weight(i) / 2 * stiffness[d][i];
      }
      scale += mean_stiffness[d];
    }
    for (int i = 0; i < n; ++i) mass += weight(i) / 2 * inertia[0][i] / per_stiffness;
    scale += per_stiffness * mass;

    for (int face = 0; face < 2 * dimension; ++face) {
      T area = 0;
      for_inner_face_nodes(dimension, n, face, [&](int node, const std::array<int, 3>& place) {
        transfer[face] += group.transfer(node);
        area += weight(place[0]) * weight(place[1]) * (dimension == 3 ? weight(place[2]) : 1) /
                weight(0);
      });
      transfer[face] /= area;
    }
  }

  std::array<Line, 3> stiffness{};
  /// The density is proportional to the sum of these two: the stiffness of the other directions,
  /// and the mass as it weighs against that on the finest modes.
  std::array<Line, 3> sideways{}, inertia{};
  std::array<V, 3> mean_stiffness{};
  V mass{};
  std::array<V, 6> transfer{};  ///< the mean on each face
  V scale{};                    ///< proportional to the element's diagonal
};

}  // namespace smoothing
