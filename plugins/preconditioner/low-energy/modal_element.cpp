#include "modal_element.hpp"

#include <algorithm>
#include <utility>

#include <weald/sum_factorisation.hpp>

#include "smoothing/line_modes.hpp"
#include "smoothing/separable_model.hpp"

namespace low_energy {
namespace {

using smoothing::for_nodes;
using weald::Matrix;

struct LineModes {
  Matrix modes;  ///< [node][mode], where the modes are numbered from `first` too
  std::vector<Real> eigenvalues;
};

/// Of the line that is held before node `first` and at its last node.
LineModes modes_from(int first, const Matrix& stiffness, const std::vector<double>& weights) {
  using V = weald::Pack<double, 2>;
  const int n = stiffness.rows();
  const std::size_t count = n - 1 - first;
  std::vector<V> matrix(count * count), mass(count), modes(count * count), eigenvalues(count);
  for (std::size_t i = 0; i < count; ++i) {
    mass[i] += weights[first + i];
    for (std::size_t j = 0; j < count; ++j)
      matrix[i * count + j] += stiffness(first + i, first + j);
  }
  smoothing::find_line_modes(count, matrix.data(), mass.data(), modes.data(), eigenvalues.data());
  LineModes result{Matrix(n, n), std::vector<Real>(n)};
  for (std::size_t i = 0; i < count; ++i) {
    result.eigenvalues[first + i] = static_cast<Real>(eigenvalues[i][0]);
    for (std::size_t j = 0; j < count; ++j) {
      result.modes(first + i, first + j) = modes[i * count + j][0];
    }
  }
  return result;
}

template <int M>
void multiply_lines(const Real* matrix, const std::vector<int>& lines, int stride, Values* values) {
  for (const int first : lines) {
    Values* line = values + first;
    std::array<Values, M> sums{};
#pragma GCC unroll 1
    for (int j = 0; j < M; ++j) {
      const Values value = line[j * stride];
#pragma GCC unroll 16
      for (int i = 0; i < M; ++i) sums[i] += matrix[j * M + i] * value;
    }
#pragma GCC unroll 16
    for (int i = 0; i < M; ++i) line[i * stride] = sums[i];
  }
}

}  // namespace

ModalElement::ModalElement(int dimension, int degree)
    : dimension_(dimension), n_(degree + 1), strides_{1, n_, n_ * n_} {
  multiply_ = weald::with_sizes<2>(
      2, degree, [](auto, auto n) -> Multiply { return multiply_lines<n() - 2>; });
  find_modes();
  list_entries();
  list_surface();
}

void ModalElement::find_modes() {
  const weald::Rule rule = weald::gauss_lobatto(n_);
  const Matrix derivative = weald::differentiation(rule.points);
  Matrix mass(n_, n_);
  for (int i = 0; i < n_; ++i) mass(i, i) = rule.weights[i];
  const Matrix stiffness = derivative.transposed() * mass * derivative;
  end_weight_ = static_cast<Real>(rule.weights[0]);

  const LineModes held = modes_from(1, stiffness, rule.weights);
  const Matrix weighted = mass * held.modes;
  const Matrix coupled = stiffness * held.modes;
  eigenvalues_ = held.eigenvalues;
  for (int k = 0; k < n_; ++k) {
    couplings_[0].push_back(static_cast<Real>(coupled(0, k)));
    couplings_[1].push_back(static_cast<Real>(coupled(n_ - 1, k)));
    parities_.push_back(held.modes(1, k) * held.modes(n_ - 2, k) < 0 ? -1 : 1);
  }
  for (int in = 1; in < n_ - 1; ++in) {
    for (int out = 1; out < n_ - 1; ++out) {
      changes_[residual_to_modes].push_back(static_cast<Real>(held.modes(in, out)));
      changes_[residual_to_nodes].push_back(static_cast<Real>(weighted(out, in)));
      changes_[solution_to_modes].push_back(static_cast<Real>(weighted(in, out)));
      changes_[solution_to_nodes].push_back(static_cast<Real>(held.modes(out, in)));
    }
  }

  const LineModes free = modes_from(0, stiffness, rule.weights);
  free_eigenvalues_ = free.eigenvalues;
  free_modes_ = weighted.transposed() * free.modes;
  for (int k = 0; k < n_; ++k) free_modes_(0, k) = free.modes(0, k);
}

int ModalElement::ends_of(const Index& at) const {
  int ends = 0;
  for (int d = 0; d < dimension_; ++d) ends |= is_end(at[d]) ? 1 << d : 0;
  return ends;
}

// An entity's functions live on itself and on the edges and faces that meet it.
void ModalElement::list_entries() {
  for (int across = 1; across < 1 << dimension_; ++across) {
    entries_[across].assign(size(), -1);
    for_nodes(dimension_, n_, [&](int node, const Index& at) {
      const int ends = ends_of(at);
      if (ends != 0 && (ends & ~across) == 0 && std::count(at.begin(), at.end(), n_ - 1) == 0) {
        entries_[across][node] = table_size_++;
      }
    });
  }
}

void ModalElement::list_surface() {
  for_nodes(dimension_, n_, [&](int node, const Index& at) {
    const int ends = ends_of(at);
    Index mirrored = at;
    int entity = 0;
    for (int d = 0; d < dimension_; ++d) {
      if (at[d] == 1) (ends != 0 ? surface_lines_ : interior_lines_)[d].push_back(node);
      if (is_end(at[d])) mirrored[d] = 0;
      entity += weald::power(3, d) * (at[d] == 0 ? 0 : at[d] == n_ - 1 ? 2 : 1);
    }
    if (ends == 0) return;
    surface_.push_back({node, entity, entries_[ends][node_at(mirrored)]});
    if ((ends & (ends - 1)) != 0) add_links(at, ends);
  });
}

void ModalElement::add_links(const Index& from, int across) {
  for_nodes(dimension_, n_, [&](int node, const Index& at) {
    if (entries_[across][node] < 0 || ends_of(at) == across) return;
    Index to = at;
    Real sign = 1;
    for (int d = 0; d < dimension_; ++d) {
      if (!is_end(from[d]) && at[d] != from[d]) return;
      if (from[d] != n_ - 1) continue;
      if (at[d] == 0) to[d] = n_ - 1;
      sign *= parities_[at[d]];
    }
    links_.push_back({node_at(from), node_at(to), entries_[across][node], sign});
  });
}

void ModalElement::change(Change change, const Lines& lines, Values* values) const {
  for (int d = 0; d < dimension_; ++d) {
    multiply_(changes_[change].data(), lines[d], strides_[d], values);
  }
}

void ModalElement::change_surface(Change which, Values* values) const {
  change(which, surface_lines_, values);
}

void ModalElement::change_interior(Change which, Values* values) const {
  change(which, interior_lines_, values);
}

/// Calls `visit(node, at, diagonal)` for each mode of the interior.
template <class Visit>
void ModalElement::for_interior(const Box& box, Visit visit) const {
  for (int k = dimension_ - 2; k < (dimension_ == 3 ? n_ - 1 : 1); ++k) {
    for (int j = 1; j < n_ - 1; ++j) {
      const Values others =
          box.mass + box.stiffness[1] * eigenvalues_[j] + box.stiffness[2] * eigenvalues_[k];
      for (int i = 1; i < n_ - 1; ++i) {
        visit(node_at({i, j, k}), Index{i, j, k}, others + box.stiffness[0] * eigenvalues_[i]);
      }
    }
  }
}

// The mass is diagonal, so a mode of the interior is coupled to just one mode of each face.
void ModalElement::eliminate_interior(const Box& box, Values* values) const {
  for (const Place& place : surface_) values[place.node] = Values{};
  for_interior(box, [&](int node, const Index& at, Values diagonal) {
    const Values solution = std::exchange(values[node], Values{}) / diagonal;
    for (int d = 0; d < dimension_; ++d) {
      Values* low = values + node - at[d] * strides_[d];
      const Values flux = box.stiffness[d] * solution;
      low[0] -= couplings_[0][at[d]] * flux;
      low[(n_ - 1) * strides_[d]] -= couplings_[1][at[d]] * flux;
    }
  });
}

void ModalElement::solve_interior(const Box& box, Values* values) const {
  for_interior(box, [&](int node, const Index& at, Values diagonal) {
    Values residual = values[node];
    for (int d = 0; d < dimension_; ++d) {
      const Values* low = values + node - at[d] * strides_[d];
      residual -= box.stiffness[d] * (couplings_[0][at[d]] * low[0] +
                                      couplings_[1][at[d]] * low[(n_ - 1) * strides_[d]]);
    }
    values[node] = residual / diagonal;
  });
  for (const Place& place : surface_) values[place.node] = Values{};
}

// The response to a unit load on each mode of the entity at the low ends of the directions
// `across`, with the faces that meet it free and the others held. Of all functions with the same
// value there, it has the least energy, and that value is the inverse of the energy.
void ModalElement::find_green(const Box& box, int across, std::vector<Values>& green) const {
  const auto is_across = [&](int d) { return (across >> d & 1) != 0; };
  for_nodes(dimension_, n_, [&](int node, const Index& at) {
    Values eigenvalue = box.mass;
    Real load = 1;
    for (int d = 0; d < dimension_; ++d) {
      eigenvalue += box.stiffness[d] * (is_across(d) ? free_eigenvalues_ : eigenvalues_)[at[d]];
      load *= is_across(d) ? static_cast<Real>(free_modes_(0, at[d])) : is_end(at[d]) ? 0 : 1;
    }
    green[node] = load != 0 ? load / eigenvalue : Values{};
  });
  for (int d = 0; d < dimension_; ++d) {
    if (!is_across(d)) continue;
    for_nodes(dimension_, n_, [&](int node, const Index& at) {
      if (at[d] != 0) return;
      std::array<Values, weald::max_degree> line;
      for (int k = 0; k < n_ - 1; ++k) line[k] = green[node + k * strides_[d]];
      for (int i = 0; i < n_ - 1; ++i) {
        Values sum{};
        for (int k = 0; k < n_ - 1; ++k) sum += static_cast<Real>(free_modes_(i, k)) * line[k];
        green[node + i * strides_[d]] = sum;
      }
    });
  }
}

void ModalElement::tabulate(const Box& box, Values* table) const {
  std::vector<Values> green(size());
  for (int across = 1; across < 1 << dimension_; ++across) {
    find_green(box, across, green);
    for_nodes(dimension_, n_, [&](int node, Index at) {
      if (entries_[across][node] < 0) return;
      for (int d = 0; d < dimension_; ++d) at[d] = (across >> d & 1) != 0 ? 0 : at[d];
      const int loaded = node_at(at);
      table[entries_[across][node]] = node == loaded ? green[node] : green[node] / green[loaded];
    });
  }
}

}  // namespace low_energy
