// The metric terms that the scheme keeps for each element: one set if it is affine, and else one
// for each node and for each point of its faces. shape.hpp says how they are found.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <weald/ader/shape.hpp>
#include <weald/faces.hpp>

namespace weald::ader {

/// Quantities at `count` points: [term][point], or one of each term if all points share it.
struct Terms {
  const double* values;
  int count;
  bool is_uniform;

  double at(int term, int point) const { return values[is_uniform ? term : term * count + point]; }
  /// From `point` on. Lanes beyond the last point hold anything.
  Real pack(int term, int point) const {
    return is_uniform ? values[term] - Real{} : load<Real>(values + term * count + point);
  }
  /// Without the first `skipped` terms.
  Terms from(int skipped) const {
    return {values + (is_uniform ? skipped : skipped * count), count, is_uniform};
  }
};

/// The normals of an element's faces on one grid: outward, and as long as the area is for each unit
/// of the reference face's. A face with finer neighbours has a set for each part.
class FaceNormals {
public:
  FaceNormals() = default;

  /// `shape` is at the element.
  FaceNormals(Shape& shape, const FaceGrid& grid, int dimension, const Faces& faces, int element)
      : count_(power(grid.count, dimension - 1)), size_(dimension * count_) {
    const int parts = 1 << (dimension - 1);
    for (int face = 0; face < 2 * dimension; ++face) {
      const bool is_divided = faces.neighbour(element, face).across() == Across::finer;
      first_[face + 1] = first_[face] + (is_divided ? parts : 1);
    }
    values_.reserve(first_[2 * dimension] * size_);
    for (int face = 0; face < 2 * dimension; ++face) {
      const int sets = first_[face + 1] - first_[face];
      for (int part = 0; part < sets; ++part) {
        shape.normals(grid, face, sets == 1 ? whole_face : part,
                      values_ + (first_[face] + part) * size_);
      }
    }
  }

  Terms operator()(int face, int part) const {
    return {values_ + (first_[face] + std::max(part, 0)) * size_, count_, false};
  }

private:
  int count_ = 0;
  int size_ = 0;
  std::array<int, 7> first_{};
  Buffer values_;
};

/// Of one element.
class Geometry {
public:
  Geometry() = default;

  /// `shape` is at the element.
  Geometry(Shape& shape, const Reference& reference, const Faces& faces, int element,
           bool is_affine)
      : dimension_(reference.dimension), nodes_(reference.nodes), is_affine_(is_affine) {
    const int squared = dimension_ * dimension_;
    if (is_affine) {
      const Jacobian map = shape.constant_jacobian();
      for (int k = 0; k < squared; ++k) {
        constants_[k] = map.cofactors[k / dimension_][k % dimension_];
        constants_[squared + 2 + k] = -constants_[k];
      }
      constants_[squared] = map.determinant;
      constants_[squared + 1] = 1 / map.determinant;
      return;
    }
    double* terms = terms_.reserve((squared + 2) * nodes_);
    const Sweep* project = &reference.face.from_samples[2];
    for (int d = 0; d < dimension_; ++d) {
      shape.terms(d, {project, project, project}, terms + d * dimension_ * nodes_);
    }
    double* determinants = terms + squared * nodes_;
    shape.determinants(determinants);
    for (int node = 0; node < nodes_; ++node) determinants[nodes_ + node] = 1 / determinants[node];
    normals_ = FaceNormals(shape, reference.face, dimension_, faces, element);
  }

  bool is_affine() const { return is_affine_; }

  /// At the nodes. Term d * dimension + i is J dxi_d/dx_i.
  Terms metrics() const { return {is_affine_ ? constants_.data() : terms_, nodes_, is_affine_}; }
  Terms determinants() const { return metrics().from(dimension_ * dimension_); }
  Terms inverse_determinants() const { return metrics().from(dimension_ * dimension_ + 1); }

  /// As FaceNormals. Those of an affine element serve any grid.
  Terms normals(int face, int part) const {
    if (!is_affine_) return normals_(face, part);
    return metrics().from(face / 2 * dimension_ +
                          (face % 2 == 0 ? dimension_ * dimension_ + 2 : 0));
  }

private:
  int dimension_ = 0;
  int nodes_ = 0;
  bool is_affine_ = true;
  std::array<double, 20> constants_{};  // the metrics, J, 1 / J, and the metrics negated
  Buffer terms_;
  FaceNormals normals_;
};

/// The middle of an element.
[[gnu::cold]] inline Point middle_of(const Mesh& mesh, int element) {
  Sampler middle = Sampler::of_point(mesh.dimension(), mesh.degree(), {0, 0, 0});
  mesh.place(middle, element);
  return {*middle.positions(0), *middle.positions(1), *middle.positions(2)};
}

[[gnu::cold]] inline Point position_of(const Sampler& sampler, int point) {
  return {sampler.positions(0)[point], sampler.positions(1)[point], sampler.positions(2)[point]};
}

}  // namespace weald::ader
