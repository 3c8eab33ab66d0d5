// The Kernel of any conservation law.
//
// A trace is the mean state over the step, and the excess of the mean flux over that state's flux.
// The flux through a face is the Riemann solver's between the mean states, plus the average of the
// two excesses. So one solve serves the whole step, and a uniform stream, which has no excess,
// meets only the exact normals of the face.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <weald/ader/boundaries.hpp>
#include <weald/ader/picard.hpp>

namespace weald::ader {

class LawKernel final : public Kernel {
public:
  [[gnu::cold]] LawKernel(const Options& options, const Context& context,
                          const Reference& reference, const Equations& equations)
      : Kernel(reference, equations.variables),
        mesh_(context.mesh()),
        equations_(equations),
        size_(equations.variables * reference.nodes),
        face_size_(equations.variables * reference.face_nodes),
        picard_(mesh_, reference, equations),
        boundaries_(options, context, equations, reference.rule),
        state_(size_),
        excess_(reference.dimension * size_),
        ends_(2 * face_size_),
        outside_(2 * face_size_),
        face_flux_(face_size_) {
    for (int d = 0; d < reference.dimension; ++d) {
      const int inner = reference.stride(d);
      for (int k = 0; k < face_size_; ++k) {
        lower_ends_[d].push_back(k / inner * inner * 2 + k % inner);
        line_starts_[d].push_back(k / inner * inner * reference.n + k % inner);
      }
    }
  }

  void predict(const Element& element, const Step& step, double* next, double* traces) override {
    picard_.predict(element, step);
    std::copy_n(picard_.advanced(element, step), size_, next);
    const int dimension = reference().dimension;
    double* excess = excess_;
    const double* mean_flux = picard_.mean_flux();
    equations_.flux(reference().nodes, picard_.mean_state(), element.geometry.metrics(), dimension,
                    excess);
    for (int k = 0; k < dimension * size_; k += lanes) {
      store(excess + k, load<Real>(mean_flux + k) - load<Real>(excess + k));
    }
    for (int d = 0; d < dimension; ++d, traces += 4 * face_size_) {
      extrapolate(d, picard_.mean_state(), 1, traces);
      extrapolate(d, excess + d * size_, -1, traces + face_size_);
    }
  }

  void flux(const Element& /*element*/, const FacePoints& points, const double* inside,
            const double* outside, double* flux) override {
    equations_.riemann(Riemann::own, points.count, inside, outside, points.normals, flux);
    const int size = face_size_;
    for (int k = 0; k < size; k += lanes) {
      const Real theirs = points.size_ratio * load<Real>(outside + size + k);
      store(flux + k, load<Real>(flux + k) + (load<Real>(inside + size + k) - theirs) / 2);
    }
  }

  void boundary_flux(const Element& element, const FacePoints& points, const Step& step,
                     const double* inside, double* flux) override {
    double* excess = outside_ + face_size_;
    switch (boundaries_.kind(points.boundary)) {
      case Boundaries::Kind::wall:
        equations_.reflect(points.count, inside, points.normals, outside_);
        equations_.reflect(points.count, inside + face_size_, points.normals, excess);
        break;
      case Boundaries::Kind::outflow:
        average_inwards(element, points.face / 2);
        for (int k = 0; k < face_size_; ++k) excess[k] = -inside[face_size_ + k];
        break;
      case Boundaries::Kind::given:
        trace_given({element.index, points.face, points.boundary}, points, step);
        break;
    }
    this->flux(element, points, inside, outside_, flux);
  }

  /// The derivatives of Picard's iterations. What the law's own functions take is not known.
  double flops() const override {
    const int changes = reference().degree * reference().n / 2 + 1;
    return 2.0 * equations_.variables * changes * reference().dimension * reference().n;
  }

  double rate(const Element& element) override {
    std::copy_n(element.state, size_, +state_);
    const double rate = rate_of_copy(element);
    if (std::isnan(rate)) explain_failure(element);
    return rate;
  }

  /// The rate of an element that the state beyond one of its faces had filled.
  double imposed_rate(const Element& element, const BoundaryFace& face, double time) {
    if (boundaries_.kind(face.boundary) != Boundaries::Kind::given) return 0;
    boundaries_.given(face, time, outside_);
    const int d = face.face / 2;
    for (int k = 0; k < face_size_; ++k) {
      for (int j = 0; j < reference().n; ++j) {
        state_[line_starts_[d][k] + j * reference().stride(d)] = outside_[k];
      }
    }
    return rate_of_copy(element);
  }

  const Boundaries& boundaries() const { return boundaries_; }

private:
  /// To both faces of direction `d`, with a sign for the lower one.
  void extrapolate(int d, const double* values, double sign, double* lower) {
    const int inner = reference().stride(d);
    const int size = face_size_;
    double* ends = ends_;
    reference().ends.apply(inner, size / inner, values, ends);
    const int* places = lower_ends_[d].data();
    for (int k = 0; k < size; ++k) {
      lower[k] = sign * ends[places[k]];
      lower[2 * size + k] = ends[places[k] + inner];
    }
  }

  /// The value on the face itself would leave the waves that enter without a condition, and they
  /// would grow. The mean along each line into the element holds them.
  void average_inwards(const Element& element, int d) {
    for (int k = 0; k < face_size_; ++k) {
      const double* line = element.state + line_starts_[d][k];
      double sum = 0;
      for (int j = 0; j < reference().n; ++j) {
        sum += reference().rule.weights[j] / 2 * line[j * reference().stride(d)];
      }
      outside_[k] = sum;
    }
  }

  void trace_given(const BoundaryFace& face, const FacePoints& points, const Step& step) {
    double* excess = outside_ + face_size_;
    if (!boundaries_.uses_time(face.boundary)) {
      boundaries_.given(face, step.time, outside_);
      std::fill_n(excess, face_size_, 0.0);
      return;
    }
    std::fill_n(+outside_, 2 * face_size_, 0.0);
    const Rule& rule = picard_.rule();
    for (int a = 0; a < rule.size(); ++a) {
      boundaries_.given(face, step.time + rule.points[a] * step.length, ends_);
      equations_.flux(points.count, ends_, points.normals, 1, face_flux_);
      for (int k = 0; k < face_size_; ++k) {
        outside_[k] += rule.weights[a] * ends_[k];
        excess[k] -= rule.weights[a] * face_flux_[k];
      }
    }
    equations_.flux(points.count, outside_, points.normals, 1, face_flux_);
    for (int k = 0; k < face_size_; ++k) excess[k] += face_flux_[k];
  }

  double rate_of_copy(const Element& element) const {
    return equations_.rate(reference().nodes, state_, element.geometry.metrics(),
                           element.geometry.determinants());
  }

  [[gnu::cold]] void explain_failure(const Element& element) {
    const int dimension = reference().dimension;
    const int nodes = reference().nodes;
    Sampler sampler = Sampler::of_volume(dimension, reference().degree, reference().rule);
    mesh_.place(sampler, element.index);
    equations_.to_primitive(nodes, state_, excess_);
    std::string what = "the state is no longer physical near " +
                       text_of(middle_of(mesh_, element.index), dimension);
    const double* w = excess_;
    for (const Quantity& quantity : equations_.primitives) {
      const double* least = std::min_element(w, w + nodes);
      if (quantity.kind == Quantity::positive && *least <= 0) {
        what = concat("the ", quantity.name, " is ", *least, " at ",
                      text_of(position_of(sampler, static_cast<int>(least - w)), dimension),
                      ", which is not physical");
        break;
      }
      w += quantity.components(dimension) * nodes;
    }
    throw Error(Fault::numerics, what,
                ". A shock needs \"limiter: true\". For a smooth flow, refine the mesh.");
  }

  Mesh mesh_;
  const Equations& equations_;
  int size_;       // of a state
  int face_size_;  // of a state on a face
  Picard picard_;
  Boundaries boundaries_;
  // For each direction and each value on a face: its place in ends_, and in a state.
  std::array<std::vector<int>, 3> lower_ends_, line_starts_;
  Buffer state_, excess_, ends_, outside_, face_flux_;
};

}  // namespace weald::ader
