#include "space/helmholtz_elements.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <weald/sum_factorisation.hpp>
#include <weald/tensor.hpp>

namespace weald::engine {
namespace {

/// Piecewise linear from `nodes` to `points`. Unlike a polynomial, it keeps a rough coefficient
/// positive on the coarse levels.
Matrix linear_interpolation(const std::vector<double>& nodes, const std::vector<double>& points) {
  Matrix matrix(static_cast<int>(points.size()), static_cast<int>(nodes.size()));
  for (int i = 0; i < matrix.rows(); ++i) {
    int j = 0;
    while (j + 2 < matrix.columns() && nodes[j + 1] < points[i]) ++j;
    matrix(i, j + 1) = (points[i] - nodes[j]) / (nodes[j + 1] - nodes[j]);
    matrix(i, j) = 1 - matrix(i, j + 1);
  }
  return matrix;
}

/// Evaluates coefficients at the tensor product of a rule's points.
class CoefficientSampler {
public:
  CoefficientSampler(int dimension, int mesh_degree, const Rule& rule)
      : dimension_(dimension),
        matrix_(linear_interpolation(gauss_lobatto(mesh_degree + 1).points, rule.points)),
        values_(power(rule.size(), dimension)) {}

  const std::vector<double>& operator()(std::span<const double> nodal) {
    if (nodal.size() == 1) {
      std::ranges::fill(values_, nodal[0]);
    } else {
      product_.apply(dimension_, matrix_, nodal.data(), values_.data());
    }
    return values_;
  }

private:
  int dimension_;
  Matrix matrix_;
  std::vector<double> values_;
  TensorProduct product_;
};

/// Writes one lane of a set of terms, and says whether those across directions vanish.
template <class V>
bool set_terms(int dimension, const Jacobian& map, double diffusivity, double reaction, int lane,
               V* terms) {
  using T = ScalarOf<V>;
  const auto entry = [&](int a, int b) {
    return std::inner_product(map.cofactors[a].begin(), map.cofactors[a].end(),
                              map.cofactors[b].begin(), 0.0) *
           diffusivity / map.determinant;
  };
  bool is_diagonal = true;
  for (int a = 0; a < dimension; ++a) {
    terms[a][lane] = static_cast<T>(entry(a, a));
    for (int b = 0; b < a; ++b) {
      terms[cross_term(dimension, a, b)][lane] = static_cast<T>(entry(a, b));
      if (std::abs(entry(a, b)) > 1e-14 * std::sqrt(entry(a, a) * entry(b, b))) is_diagonal = false;
    }
  }
  terms[metric_terms(dimension) - 1][lane] = static_cast<T>(reaction * map.determinant);
  return is_diagonal;
}

}  // namespace

template <class T>
HelmholtzElements<T>::HelmholtzElements(const Space& space, const HelmholtzForm& form)
    : space_(&space),
      kernel_(HelmholtzKernel<T>::create(space.dimension(), space.degree())),
      derivative_(differentiation(helmholtz_quadrature(space.degree()).points)),
      weights_(tensor_weights<T>(space.dimension(), helmholtz_quadrature(space.degree()))),
      terms_(static_cast<std::size_t>(space.batches().size()) * batch_width / lanes_of<V>),
      input_(space.nodes_per_element()),
      output_(space.nodes_per_element()) {
  add_metrics(form);
  if (!form.transfer.empty()) add_surfaces(form);
  count_work();
}

// A sweep of even and odd parts takes n + 1 flops a node.
template <class T>
void HelmholtzElements<T>::count_work() {
  const int d = space_->dimension();
  const int sweep = space_->degree() + 2;
  work_.is_single = std::is_same_v<T, float>;
  name_ = concat("Helmholtz, degree ", space_->degree(), work_.is_single ? ", single" : "");
  for (int batch = 0; batch < space_->batches().size(); ++batch) {
    for_groups<V>(space_->batches(), batch, [&](const Group& group) {
      const bool separates = terms_of(group).shape == Shape::cartesian;
      const int each = separates ? d * (sweep + 2) + 3 : 2 * d * (sweep + d) + d + 4;
      work_.flops += static_cast<double>(each) * group.count * space_->nodes_per_element();
    });
  }
  work_.bytes = static_cast<double>(2 * sizeof(T) * space_->nodes() + sizeof(V) * values_.size());
}

// The geometry is that of the mesh's degree on every level.
template <class T>
void HelmholtzElements<T>::add_metrics(const HelmholtzForm& form) {
  const Mesh& mesh = space_->mesh();
  const int dimension = mesh.dimension();
  const std::size_t term_count = metric_terms(dimension);
  const auto elements_of = [&](const Group& group) {
    return std::span(mesh.batches()[group.batch].elements).subspan(group.first_lane, group.count);
  };
  const auto is_uniform = [&](int element) {
    return mesh.is_affine(element) && form.diffusivity.in(element).size() == 1 &&
           form.reaction.in(element).size() == 1;
  };
  const auto for_all_groups = [&](auto work) {
    for (int b = 0; b < mesh.batches().size(); ++b) for_groups<V>(mesh.batches(), b, work);
  };

  std::size_t size = 0;
  for_all_groups([&](const Group& group) {
    Terms& terms = terms_of(group);
    if (!std::ranges::all_of(elements_of(group), is_uniform)) terms.shape = Shape::curved;
    terms.metric = size;
    size += term_count * (terms.shape == Shape::curved ? weights_.size() : 1);
  });
  values_.resize(size);

  const Rule rule = helmholtz_quadrature(space_->degree());
  const std::vector<double> weights = tensor_weights<double>(dimension, rule);
  Sampler points = Sampler::of_volume(dimension, mesh.degree(), rule);
  CoefficientSampler sample_diffusivity(dimension, mesh.degree(), rule);
  CoefficientSampler sample_reaction(dimension, mesh.degree(), rule);
  for_all_groups([&](const Group& group) {
    Terms& terms = terms_of(group);
    for (int lane = 0; lane < group.count; ++lane) {
      const int element = elements_of(group)[lane];
      V* metric = &values_[terms.metric];
      if (terms.shape != Shape::curved) {
        if (!set_terms(dimension, mesh.jacobian(element), form.diffusivity.in(element)[0],
                       form.reaction.in(element)[0], lane, metric)) {
          terms.shape = Shape::affine;
        }
        continue;
      }
      mesh.place(points, element);
      const std::vector<double>& diffusivity = sample_diffusivity(form.diffusivity.in(element));
      const std::vector<double>& reaction = sample_reaction(form.reaction.in(element));
      for (int q = 0; q < points.size(); ++q, metric += term_count) {
        set_terms(dimension, points.jacobian(q), weights[q] * diffusivity[q],
                  weights[q] * reaction[q], lane, metric);
      }
    }
  });
}

template <class T>
void HelmholtzElements<T>::add_surfaces(const HelmholtzForm& form) {
  const Mesh& mesh = space_->mesh();
  const int dimension = mesh.dimension();
  const Rule rule = gauss_lobatto(space_->degree() + 1);
  const std::size_t per_face = power(mesh.degree() + 1, dimension - 1);
  CoefficientSampler sample_transfer(dimension - 1, mesh.degree(), rule);
  for (int side = 0; side < 2 * dimension; ++side) {
    Sampler points = Sampler::of_face(dimension, mesh.degree(), rule, side);
    const std::vector<int> positions = face_nodes(dimension, space_->degree(), side);
    for (std::size_t f = 0; f < mesh.boundary_faces().size(); ++f) {
      const weald_boundary_face& face = mesh.boundary_faces()[f];
      const std::span<const double> nodal(&form.transfer[f * per_face], per_face);
      if (face.face != side || std::ranges::max(nodal) == 0) continue;
      const Seat seat = mesh.batches().seat(face.element);
      const int lane = seat.lane % lanes_of<V>;
      Terms& terms = terms_of({seat.batch, seat.lane - lane, 0});
      if (!terms.has_surface) {
        terms.has_surface = true;
        terms.surface = values_.size();
        values_.resize(values_.size() + input_.size());
      }
      mesh.place(points, face.element);
      const std::vector<double>& transfer = sample_transfer(nodal);
      for (int q = 0; q < points.size(); ++q) {
        values_[terms.surface + positions[q]][lane] +=
            static_cast<T>(transfer[q] * points.weights()[q]);
      }
    }
  }
}

template <class T>
void HelmholtzElements<T>::diagonal(const Group& group, T shift, V* result) {
  if (space_->degree() > 1) collocated_diagonal(terms_of(group), shift, result);
  if (space_->degree() == 1 || space_->hanging_in<V>(group).any()) {
    probe_diagonal(group, shift, result);
  }
}

// A basis function's gradient lives on the lines through its node.
template <class T>
void HelmholtzElements<T>::collocated_diagonal(const Terms& terms, T shift, V* result) const {
  const int dimension = space_->dimension();
  const int n = space_->degree() + 1;
  const int term_count = metric_terms(dimension);
  const V* metric = &values_[terms.metric];
  const auto term = [&](int q, int index) {
    return terms.shape == Shape::curved ? metric[q * term_count + index]
                                        : weights_[q] * metric[index];
  };
  const std::array<int, 3> strides{1, n, n * n};
  for (int node = 0; node < space_->nodes_per_element(); ++node) {
    const std::array<int, 3> at{node % n, node / n % n, node / (n * n)};
    V sum = shift * term(node, term_count - 1);
    for (int a = 0; a < dimension; ++a) {
      for (int q = 0; q < n; ++q) {
        const auto slope = static_cast<T>(derivative_(q, at[a]));
        sum += slope * slope * term(node + (q - at[a]) * strides[a], a);
      }
      for (int b = 0; b < a; ++b) {
        const auto slopes =
            static_cast<T>(2 * derivative_(at[a], at[a]) * derivative_(at[b], at[b]));
        sum += slopes * term(node, cross_term(dimension, a, b));
      }
    }
    result[node] = terms.has_surface ? sum + values_[terms.surface + node] : sum;
  }
}

// Where there is no closed form, applies the operator to unit vectors: another in each lane.
template <class T>
void HelmholtzElements<T>::probe_diagonal(const Group& group, T shift, V* result) {
  const Hanging hanging = space_->hanging_in<V>(group);
  std::array<std::vector<int>, lanes_of<V>> probes;
  std::size_t rounds = 0;
  for (int node = 0; node < space_->nodes_per_element(); ++node) {
    const unsigned mask =
        space_->degree() == 1 ? ~0U : hanging.node_mask(node, space_->degree() + 1);
    for (int lane = 0; lane < group.count; ++lane) {
      if ((mask >> lane & 1) != 0) probes[lane].push_back(node);
      rounds = std::max(rounds, probes[lane].size());
    }
  }
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto for_probes = [&](auto visit) {
      for (int lane = 0; lane < group.count; ++lane) {
        if (round < probes[lane].size()) visit(probes[lane][round], lane);
      }
    };
    std::ranges::fill(input_, V{});
    for_probes([&](int node, int lane) { input_[node][lane] = 1; });
    apply_unresolved(group, shift);
    for_probes([&](int node, int lane) { result[node][lane] = output_[node][lane]; });
  }
}

template class HelmholtzElements<double>;
template class HelmholtzElements<float>;

}  // namespace weald::engine
