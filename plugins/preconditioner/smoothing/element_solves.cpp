#include "smoothing/element_solves.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <weald/element_loop.hpp>

#include "smoothing/fast_diagonalisation.hpp"
#include "smoothing/line_modes.hpp"
#include "smoothing/separable_model.hpp"

namespace smoothing {
namespace {

using weald::HangingNodes;
using weald::Vector;

enum class Beyond : std::uint8_t { neighbour, coarser, free, fixed, sliding };

/// [element][face].
template <class T>
std::vector<std::array<Beyond, 6>> classify_faces(const weald::Mesh& mesh,
                                                  const weald::ElementLoop<T>& loop) {
  std::vector<std::array<Beyond, 6>> faces(mesh.element_count());
  for (int element = 0; element < mesh.element_count(); ++element) {
    for (int face = 0; face < 2 * mesh.dimension(); ++face) {
      if (mesh.is_hanging(element, face)) faces[element][face] = Beyond::coarser;
    }
  }
  for (const weald::BoundaryFace& face : mesh.boundary_faces()) {
    const int condition = loop.condition(face.boundary);
    faces[face.element][face.face] = condition == WEALD_FIXED     ? Beyond::fixed
                                     : condition == WEALD_SLIDING ? Beyond::sliding
                                                                  : Beyond::free;
  }
  return faces;
}

/// Finds the modes of every element's local problem.
template <class T>
class LocalProblems {
  using V = weald::Pack<T>;
  using Group = weald::ElementGroup<T>;
  using Model = SeparableModel<T>;
  using Faces = std::array<V, 6>;

public:
  explicit LocalProblems(const weald::Operator& op)
      : op_(op),
        loop_(op),
        dimension_(op.context().mesh().dimension()),
        n_(op.degree() + 1),
        rule_(weald::gauss_lobatto(n_)),
        derivative_(weald::differentiation(rule_.points)),
        beyond_(classify_faces(op.context().mesh(), loop_)),
        ends_(loop_.group_count()) {
    loop_.run(nullptr, nullptr, HangingNodes::zero, [&](const Group& group) { describe(group); });
  }

  /// Collective. [group][direction][line_record], for each problem divided by its model's scale.
  std::vector<V> records() {
    add_neighbours(&Ends::stiffness);
    add_neighbours(&Ends::density);
    std::vector<V> records(ends_.size() * dimension_ * line_record(n_));
    loop_.run(nullptr, nullptr, HangingNodes::zero, [&](const Group& group) {
      const Model model(group, dimension_, rule_);
      V* record = &records[static_cast<std::size_t>(group.index()) * dimension_ * line_record(n_)];
      for (int d = 0; d < dimension_; ++d)
        diagonalise(group, model, d, record + d * line_record(n_));
      // An element whose faces are all free would be singular.
      V least = model.mean_stiffness[0];
      for (int d = 1; d < dimension_; ++d)
        least = -weald::lane_max(-least, -model.mean_stiffness[d]);
      const V mass = weald::lane_max(model.mass, T{0.01} * least) / model.scale;
      for (int i = 0; i < n_; ++i) record[n_ * n_ + i] += mass;
    });
    return records;
  }

  /// Collective. At each node, the sum of the scales of the elements that solve for it.
  Vector summed_scales() const {
    Vector sum = op_.vector();
    loop_.run(nullptr, &sum, HangingNodes::zero, [&](const Group& group) {
      std::fill_n(group.values(), weald::power(n_, dimension_), ends_[group.index()].scale);
    });
    return sum;
  }

private:
  /// What an element adds to the problem of the neighbour across each face. Then, after
  /// add_neighbours(), what the neighbours add to its own.
  struct Ends {
    Faces stiffness{};
    Faces density{};
    V scale{};
  };

  /// One in the lanes where `kind` lies beyond the face.
  V where(const Group& group, int face, Beyond kind) const {
    V mask{};
    for (int lane = 0; lane < group.count(); ++lane) {
      mask[lane] = beyond_[group.element(lane)][face] == kind ? 1 : 0;
    }
    return mask;
  }

  int end_of(int face) const { return face % 2 * (n_ - 1); }

  V line_stiffness(const Model& model, int d, int i, int j) const {
    V sum{};
    for (int q = 0; q < n_; ++q) {
      sum += static_cast<T>(rule_.weights[q] * derivative_(q, i) * derivative_(q, j)) *
             model.stiffness[d][q];
    }
    return sum;
  }

  void describe(const Group& group) {
    const Model model(group, dimension_, rule_);
    Ends& ends = ends_[group.index()];
    ends.scale = model.scale;
    for (int face = 0; face < 2 * dimension_; ++face) {
      const int d = face / 2;
      const int end = end_of(face);
      // Along a face of twice its size, an element sees half the slope.
      const V slopes = 1 - T{0.75} * where(group, face, Beyond::coarser);
      ends.stiffness[face] = line_stiffness(model, d, end, end);
      ends.density[face] = slopes * model.sideways[d][end] + model.inertia[d][end];
    }
  }

  /// Only the elements on the two sides of a face add to its inner nodes, whatever their ranks and
  /// orientations. So the sum there, less its own part, tells each of the other.
  void add_neighbours(Faces Ends::* quantity) {
    Vector sum = op_.vector();
    loop_.run(nullptr, &sum, HangingNodes::coarse, [&](const Group& group) {
      std::fill_n(group.values(), weald::power(n_, dimension_), V{});
      for (int face = 0; face < 2 * dimension_; ++face) {
        for_inner_face_nodes(dimension_, n_, face, [&](int node, const auto&) {
          group.values()[node] = (ends_[group.index()].*quantity)[face];
        });
      }
    });
    loop_.run(&sum, nullptr, HangingNodes::coarse, [&](const Group& group) {
      for (int face = 0; face < 2 * dimension_ && group.component() == 0; ++face) {
        V& value = (ends_[group.index()].*quantity)[face];
        const V own = value;
        for_inner_face_nodes(dimension_, n_, face,
                             [&](int node, const auto&) { value = group.values()[node] - own; });
      }
    });
  }

  void diagonalise(const Group& group, const Model& model, int d, V* record) const {
    std::array<V, (weald::max_degree + 1) * (weald::max_degree + 1)> stiffness;
    typename Model::Line density;
    V mean{};
    for (int i = 0; i < n_; ++i) {
      density[i] = static_cast<T>(rule_.weights[i]) * (model.sideways[d][i] + model.inertia[d][i]);
      mean += density[i] / 2;
      for (int j = 0; j <= i; ++j) {
        stiffness[i * n_ + j] = stiffness[j * n_ + i] =
            line_stiffness(model, d, i, j) / model.mean_stiffness[d];
      }
    }
    for (int i = 0; i < n_; ++i) density[i] /= mean;

    std::array<V, 2> is_solved;
    for (int side = 0; side < 2; ++side) {
      const int face = 2 * d + side;
      const int end = end_of(face);
      const Ends& beyond = ends_[group.index()];
      V& corner = stiffness[end * n_ + end];
      // A neighbour counts as no softer than this: others, which touch only an edge or a corner,
      // may hold the element. Sliding holds one component, and so counts as a neighbour.
      constexpr T softest = T(0.1);
      const V has_neighbour = where(group, face, Beyond::neighbour);
      const V added =
          weald::lane_max(beyond.stiffness[face] / model.mean_stiffness[d], softest * corner);
      corner += (has_neighbour != 0 ? added : where(group, face, Beyond::sliding) * corner) +
                model.transfer[face] / model.mean_stiffness[d];
      density[end] += has_neighbour != 0 ? static_cast<T>(rule_.weights[0]) *
                                               weald::lane_max(beyond.density[face], V{}) / mean
                                         : V{};
      is_solved[side] = 1 - where(group, face, Beyond::fixed) - where(group, face, Beyond::coarser);
      for (int j = 0; j < n_; ++j) {
        if (j != end) stiffness[j * n_ + end] = stiffness[end * n_ + j] *= is_solved[side];
      }
    }

    V* eigenvalues = record + n_ * n_;
    find_line_modes(n_, stiffness.data(), density.data(), record, eigenvalues);
    for (int mode = 0; mode < n_; ++mode) {
      record[mode] *= is_solved[0];
      record[(n_ - 1) * n_ + mode] *= is_solved[1];
      eigenvalues[mode] *= model.mean_stiffness[d] / model.scale;
    }
  }

  weald::Operator op_;
  weald::ElementLoop<T> loop_;
  int dimension_;
  int n_;
  weald::Rule rule_;
  weald::Matrix derivative_;
  std::vector<std::array<Beyond, 6>> beyond_;
  std::vector<Ends> ends_;
};

/// Sets every component to zero at the prescribed nodes, but leaves the sliding ones as they are.
template <class T>
void zero_prescribed(const weald::Operator& op, Vector& vector) {
  const weald::Layout layout = vector.layout();
  std::vector<T> freedoms(layout.nodes);
  Vector unit = op.vector();
  for (int c = 0; c < layout.components; ++c) {
    unit.set_zero();
    std::fill_n(unit.write<T>().component(c), layout.nodes, T{1});
    op.constrain(unit);
    const auto left = unit.read<T>();
    for (std::size_t i = 0; i < layout.nodes; ++i) freedoms[i] += left.component(c)[i];
  }
  const auto values = vector.write<T>();
  for (int c = 0; c < layout.components; ++c) {
    for (std::size_t i = 0; i < layout.nodes; ++i) {
      if (freedoms[i] < T{0.5}) values.component(c)[i] = 0;
    }
  }
}

template <class T>
Relaxation element_solves_in(const weald::Operator& op, Weighting weighting) {
  LocalProblems<T> problems(op);
  Relaxation relaxation;
  relaxation.is_symmetric = weighting == Weighting::symmetric;
  relaxation.after = problems.summed_scales();
  zero_prescribed<T>(op, relaxation.after);
  for (T& sum : relaxation.after.template write<T>()) {
    if (sum > 0) sum = 1 / (relaxation.is_symmetric ? std::sqrt(sum) : sum);
  }
  if (relaxation.is_symmetric) relaxation.before = Vector::borrow(relaxation.after.handle());

  const int dimension = op.context().mesh().dimension();
  const int n = op.degree() + 1;
  const std::size_t per_group = dimension * line_record(n);
  relaxation.solve = [loop = weald::ElementLoop<T>(op), solve = diagonalised_solve<T>(n),
                      records = problems.records(), dimension,
                      per_group](const Vector& input, Vector& output) {
    loop.run(&input, &output, HangingNodes::zero, [&](const weald::ElementGroup<T>& group) {
      solve(dimension, &records[group.index() * per_group], group.values());
    });
  };
  return relaxation;
}

}  // namespace

Relaxation element_solves(const weald::Operator& op, Weighting weighting) {
  return op.precision() == weald::Precision::full ? element_solves_in<double>(op, weighting)
                                                  : element_solves_in<float>(op, weighting);
}

}  // namespace smoothing
