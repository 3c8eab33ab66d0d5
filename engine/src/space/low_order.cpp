// Each corner of each sub-cell carries one linear simplex, as in Bello-Maldonado and Fischer 2019.
// Here the simplices at a node take the operator's own metric there, and share out its quadrature
// weight. So the mass, the transfer and the coefficients are exactly the operator's, and on boxes
// the two matrices' energies differ by a factor between 1 and pi^2 / 4 at any degree.
//
// At a node, with G the weighted metric, D- and D+ the one-sided differences and s- and s+ the
// shares of its weight on either side, the energy is
//
//   sum_a G_aa (s- (D-_a u)^2 + s+ (D+_a u)^2) + sum_{a != b} G_ab (D_a u) (D_b u),
//
// where D = s- D- + s+ D+. Hanging nodes are constrained by the operator's own interpolation.

#include "space/low_order.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace weald::engine {
namespace {

/// At one Gauss-Lobatto point. Arrays are for the point before, this one and the one after.
struct Differences {
  std::array<double, 3> stiffness;  ///< s / h^2 on either side
  std::array<double, 3> slope;      ///< D
};

/// The running sums of the weights lie between the points, and so divide each weight in two.
std::vector<Differences> differences_of(int degree) {
  const Rule rule = gauss_lobatto(degree + 1);
  std::vector<Differences> all(rule.size());
  double border = -1;
  for (int i = 0; i <= degree; border += rule.weights[i++]) {
    const double before = (rule.points[i] - border) / rule.weights[i];
    for (const int side : {-1, 1}) {
      if (i + side < 0 || i + side > degree) continue;
      const double share = side < 0 ? before : 1 - before;
      const double step = rule.points[i + side] - rule.points[i];
      all[i].stiffness[1 + side] = share / (step * step);
      all[i].slope[1 + side] = share / step;
      all[i].slope[1] -= share / step;
    }
  }
  return all;
}

/// One element's matrix on its own nodes: for each, the entries of the 27 around it.
class Stencils {
public:
  Stencils(int dimension, int degree)
      : dimension_(dimension),
        n_(degree + 1),
        differences_(differences_of(degree)),
        entries_(power(n_, dimension)) {}

  void clear() { std::ranges::fill(entries_, Stencil{}); }
  void add_diagonal(int node, double value) { entries_[node][centre] += value; }

  /// `metric` has the terms of helmholtz_kernels.hpp at that node.
  void add_diffusion(int node, const double* metric) {
    const std::array<int, 3> strides{1, n_, n_ * n_};
    for (int a = 0; a < dimension_; ++a) {
      const Differences& along = differences_[node / strides[a] % n_];
      for (const int side : {-1, 1}) {
        const double value = metric[a] * along.stiffness[1 + side];
        if (value == 0) continue;
        entries_[node][centre] += value;
        entries_[node + side * strides[a]][centre] += value;
        add_pair(node, node + side * strides[a], side * slots[a], -value);
      }
      for (int b = 0; b < a; ++b) {
        const double cross = metric[cross_term(dimension_, a, b)];
        if (cross * cross <= 1e-22 * metric[a] * metric[b]) continue;  // round-off on a box
        const Differences& across = differences_[node / strides[b] % n_];
        for (int i = -1; i <= 1; ++i) {
          for (int j = -1; j <= 1; ++j) {
            const double value = cross * along.slope[1 + i] * across.slope[1 + j];
            if (value == 0) continue;
            add_pair(node + i * strides[a], node + j * strides[b], j * slots[b] - i * slots[a],
                     value);
          }
        }
      }
    }
  }

  /// Calls `visit(other, value)` for the entries of a node's row that are not zero.
  template <class Visit>
  void for_row(int node, Visit visit) const {
    for (int slot = 0; slot < 27; ++slot) {
      const double value = entries_[node][slot];
      if (value == 0) continue;
      visit(node + slot % 3 - 1 + n_ * (slot / 3 % 3 - 1 + n_ * (slot / 9 - 1)), value);
    }
  }

private:
  using Stencil = std::array<double, 27>;
  static constexpr int centre = 13;
  static constexpr std::array<int, 3> slots{1, 3, 9};

  /// To an entry and its transpose. `offset` leads from the first node's slot to the second's.
  void add_pair(int first, int second, int offset, double value) {
    entries_[first][centre + offset] += value;
    entries_[second][centre - offset] += value;
  }

  int dimension_;
  int n_;
  std::vector<Differences> differences_;
  std::vector<Stencil> entries_;
};

/// Adds transpose(J) A J, where J interpolates from the coarse side of what hangs.
void add_constrained(const Space& space, int element, const Stencils& stencils,
                     Assembly& assembly) {
  const Hanging& hanging = space.mesh().hanging(element);
  const int positions = space.nodes_per_element();
  std::vector<std::int32_t> nodes(positions);
  std::vector<bool> hangs(positions);
  for (int p = 0; p < positions; ++p) {
    nodes[p] = space.node(element, p);
    hangs[p] = hanging.any() && hanging.node_mask(p, space.degree() + 1) != 0;
  }
  std::vector<double> shape, image;
  for (int p = 0; p < positions; ++p) {
    if (!hangs[p]) {
      stencils.for_row(p, [&](int other, double value) {
        if (!hangs[other]) assembly.add(nodes[p], nodes[other], value);
      });
      continue;
    }
    shape.assign(positions, 0);
    image.assign(positions, 0);
    shape[p] = 1;
    space.hanging().apply(hanging, shape.data());
    for (int q = 0; q < positions; ++q) {
      if (shape[q] == 0) continue;
      stencils.for_row(q, [&](int other, double value) { image[other] += value * shape[q]; });
    }
    space.hanging().apply_transposed(hanging, image.data());
    for (int q = 0; q < positions; ++q) {
      assembly.add(nodes[p], nodes[q], image[q]);
      if (!hangs[q]) assembly.add(nodes[q], nodes[p], image[q]);
    }
  }
}

}  // namespace

SparseRows assemble_low_order(const Helmholtz& helmholtz) {
  const Space& space = helmholtz.space();
  if (space.degree() == 1) return assemble(helmholtz);
  const int terms = metric_terms(space.dimension());
  HelmholtzElements<double>& elements = helmholtz.elements<double>();
  Stencils stencils(space.dimension(), space.degree());
  Assembly assembly(helmholtz);
  const auto add_element = [&](const Group& group, int lane) {
    stencils.clear();
    std::array<double, metric_terms(3)> metric{};
    for (int node = 0; node < space.nodes_per_element(); ++node) {
      for (int t = 0; t < terms; ++t) metric[t] = elements.metric(group, node, t)[lane];
      stencils.add_diffusion(node, metric.data());
      stencils.add_diagonal(
          node, helmholtz.shift() * metric[terms - 1] + elements.transfer(group, node)[lane]);
    }
    const int element = space.batches()[group.batch].elements[group.first_lane + lane];
    add_constrained(space, element, stencils, assembly);
  };
  for (int batch = 0; batch < space.batches().size(); ++batch) {
    for_groups<Pack<double>>(space.batches(), batch, [&](const Group& group) {
      for (int lane = 0; lane < group.count; ++lane) add_element(group, lane);
    });
  }
  return assembly.finish();
}

}  // namespace weald::engine
