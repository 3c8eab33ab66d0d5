// What a system of equations brings to the Scheme: all the arithmetic of one element and its faces.
//
// A state is [variable][Gauss node]. The arrays of faces have spare room after them (sweep.hpp);
// `state`, `next` and `traces` have none, and other threads write beside them.
//
// Internal: it may change in any release.
#pragma once

#include <array>

#include <weald/ader/geometry.hpp>

namespace weald::ader {

/// The step that is being taken.
struct Step {
  double time;
  double length;
};

struct Element {
  int index;
  const Geometry& geometry;
  const double* state;  ///< at the start of the step
};

/// The Gauss points of a face, or of the part that it shares with one finer neighbour.
struct FacePoints {
  int face;
  int part;  ///< or whole_face
  int count;
  int boundary;  ///< an index into Mesh::boundary_names(), or -1
  /// Outward, and as long as the area is for each unit of the reference face's. On a part too, that
  /// is the element's whole face.
  Terms normals;
  /// The element's whole face over the neighbour's: the ratio of their normals' lengths.
  double size_ratio;
};

/// There is one for each thread, so it may keep scratch space. Its results must not depend on the
/// order of the calls.
class Kernel {
public:
  explicit Kernel(const Reference& reference, int variables)
      : reference_(reference),
        variables_(variables),
        pairs_(2 * variables * reference.face_nodes),
        lifted_(reference.dimension * variables * reference.nodes) {}
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  /// The element on its own. Sets `next` to the state plus the step's volume term and sources, and
  /// `traces`, [face][trace component][point], to the step's means of what its faces need.
  virtual void predict(const Element& element, const Step& step, double* next, double* traces) = 0;

  /// Sets `flux`, [variable][point], to what leaves the element, from the traces of both sides at
  /// the same points. Each element asks for its own, so the two need not be opposite.
  virtual void flux(const Element& element, const FacePoints& points, const double* inside,
                    const double* outside, double* flux) = 0;
  virtual void boundary_flux(const Element& element, const FacePoints& points, const Step& step,
                             const double* inside, double* flux) = 0;

  /// Takes from `next` what leaves by `fluxes`, [face][variable][point].
  virtual void correct(const Element& element, const Step& step, const double* fluxes,
                       double* next) {
    const int nodes = reference_.nodes;
    const double* lifted = lift(fluxes);
    const Terms inverse = element.geometry.inverse_determinants();
    for (int k = 0; k < variables_ * nodes; k += nodes) {
      for (int i = 0; i < nodes; ++i) next[k + i] -= step.length * inverse.at(0, i) * lifted[k + i];
    }
  }

  /// The largest sum over directions d of the fastest wave's speed along grad xi_d, times that
  /// vector's length. If it is not finite, or this throws, the run has failed.
  virtual double rate(const Element& element) = 0;

  /// Of a step for each node at the least, for reports.
  virtual double flops() const { return 0; }

protected:
  /// The surface integrals of `fluxes` over the reference mass: [variable][node].
  const double* lift(const double* fluxes) {
    const int size = variables_ * reference_.nodes;
    const int face_size = variables_ * reference_.face_nodes;
    double* pairs = pairs_;
    double* lifted = lifted_;
    for (int d = 0; d < reference_.dimension; ++d, fluxes += 2 * face_size) {
      const int inner = reference_.stride(d);
      if (inner == 1) {
        for (int k = 0; k < face_size; ++k) {
          pairs[2 * k] = fluxes[k];
          pairs[2 * k + 1] = fluxes[face_size + k];
        }
      } else {
        for (int k = 0; k < face_size; k += inner) {
          for (int i = last_pack(inner); i >= 0; i -= lanes) {
            store(pairs + 2 * k + i, load<Real>(fluxes + k + i));
            store(pairs + 2 * k + inner + i, load<Real>(fluxes + face_size + k + i));
          }
        }
      }
      reference_.lift.apply(inner, face_size / inner, pairs, lifted + d * size);
      for (int k = 0; k < size && d > 0; ++k) lifted[k] += lifted[d * size + k];
    }
    return lifted;
  }

  const Reference& reference() const { return reference_; }

private:
  const Reference& reference_;
  int variables_;
  Buffer pairs_, lifted_;
};

}  // namespace weald::ader
