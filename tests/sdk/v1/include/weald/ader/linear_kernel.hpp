// The Kernel of a linear law: its medium, its Riemann problems, and the predictor of each degree.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include <weald/ader/cauchy_kovalevskaya.hpp>
#include <weald/ader/kernel.hpp>
#include <weald/ader/linear_law.hpp>
#include <weald/ader/point_sources.hpp>

namespace weald::ader {

/// The coefficients of a linear law in this rank's elements. A uniform element keeps one set.
class Medium {
public:
  Medium(int coefficients, int nodes) : coefficients_(coefficients), nodes_(nodes) {}

  /// The next element's, as [coefficient][node].
  void add(const double* nodal) {
    bool is_uniform = true;
    for (int k = 0; k < coefficients_ * nodes_; ++k)
      is_uniform &= nodal[k] == nodal[k - k % nodes_];
    std::vector<double>& values = elements_.emplace_back(coefficients_ * (is_uniform ? 1 : nodes_));
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = nodal[is_uniform ? k * nodes_ : k];
  }

  Terms operator[](int element) const {
    const std::vector<double>& values = elements_[element];
    return {values.data(), nodes_, static_cast<int>(values.size()) == coefficients_};
  }

private:
  int coefficients_;
  int nodes_;
  std::vector<std::vector<double>> elements_;
};

/// What the kernels of all threads read.
struct LinearProblem {
  std::vector<int> conditions;  ///< for each boundary, as the law's ghost() takes it
  Medium medium;
  PointSources sources;
  std::vector<double> rates;  ///< of each element, as Kernel::rate()
};

/// As Kernel::rate(). A light node may lie beside a stiff one, so each coefficient counts at its
/// largest.
template <class Law>
double linear_rate(const Geometry& geometry, Terms coefficients) {
  constexpr int dim = Law::dimension;
  std::array<double, Law::coefficients> largest{};
  const int count = coefficients.is_uniform ? 1 : coefficients.count;
  for (int c = 0; c < Law::coefficients; ++c) {
    const double* values = coefficients.from(c).values;
    largest[c] = *std::max_element(values, values + count);
  }
  const Terms metrics = geometry.metrics();
  double stretch = 0;
  for (int node = 0; node < (metrics.is_uniform ? 1 : metrics.count); ++node) {
    double sum = 0;
    for (int d = 0; d < dim; ++d) {
      double square = 0;
      for (int i = d * dim; i < (d + 1) * dim; ++i)
        square += metrics.at(i, node) * metrics.at(i, node);
      sum += std::sqrt(square);
    }
    stretch = std::max(stretch, sum * geometry.inverse_determinants().at(0, node));
  }
  return Law::speed(largest) * stretch;
}

/// The additions and multiplications for one node in one step, on straight elements that follow the
/// axes. The law counts its own, as volume_flops (of flux and terms), respond_flops, upwind_flops.
template <class Law>
constexpr double linear_flops(int degree) {
  constexpr int point =
      Law::upwind_flops + Law::fluxes + (Law::dimension + 1) * Law::gradients + Law::volume_flops;
  return element_flops<Law>(degree + 1, true) + 2.0 * Law::dimension * point / (degree + 1);
}

/// The part that is the same for every degree.
template <class Law>
class LinearFaces : public Kernel {
public:
  LinearFaces(const Reference& reference, const LinearProblem& problem)
      : Kernel(reference, 0), problem_(problem) {}

  [[gnu::flatten]] void flux(const Element& /*element*/, const FacePoints& points,
                             const double* inside, const double* outside, double* flux) final {
    solve(points, inside, flux,
          [&](const Trace&, const Vector&, int i) { return read(outside, points.count, i); });
  }

  [[gnu::flatten]] void boundary_flux(const Element& /*element*/, const FacePoints& points,
                                      const Step& /*step*/, const double* inside,
                                      double* flux) final {
    const int condition = problem_.conditions[points.boundary];
    solve(points, inside, flux, [&](const Trace& own, const Vector& n, int) {
      return Trace{Law::ghost(condition, own.q, n), own.impedance};
    });
  }

  double flops() const final { return linear_flops<Law>(reference().degree); }

  /// One step spreads an overflow to all of an element's nodes, so the first stands for them.
  double rate(const Element& element) final {
    return problem_.rates[element.index] + 0 * element.state[0];
  }

protected:
  const LinearProblem& problem() const { return problem_; }

  /// Each point of a face takes the impedances of the nearest node. Any positive ones give a flux
  /// that is consistent and stable, which extrapolated ones need not be.
  [[gnu::noinline]] void write_impedances(Terms coefficients, double* traces) const {
    const int n = reference().n;
    const int points = reference().face_nodes;
    auto values = impedance_at(coefficients, 0);
    for (int face = 0; face < 2 * dim; ++face, traces += Law::impedances * points) {
      traces += Law::variables * points;
      if (coefficients.is_uniform) {
        for (int c = 0; c < Law::impedances; ++c)
          std::fill_n(traces + c * points, points, values[c]);
        continue;
      }
      const int stride = reference().stride(face / 2);
      for (int first = 0; first < points; first += stride) {
        for (int i = 0; i < stride; ++i) {
          values = impedance_at(coefficients, first * n + face % 2 * (n - 1) * stride + i);
          for (int c = 0; c < Law::impedances; ++c) traces[c * points + first + i] = values[c];
        }
      }
    }
  }

private:
  static constexpr int dim = Law::dimension;
  using Trace = Side<Law::variables, Law::impedances>;
  using Vector = Values<dim>;

  static auto impedance_at(Terms coefficients, int node) {
    std::array<double, Law::coefficients> values{};
    for (int c = 0; c < Law::coefficients; ++c) values[c] = coefficients.at(c, node);
    return Law::impedance(values);
  }

  static Trace read(const double* values, int count, int i) {
    Trace side;
    for (int v = 0; v < Law::variables; ++v) side.q[v] = load<Real>(values + v * count + i);
    for (int c = 0; c < Law::impedances; ++c) {
      // Interpolation to a finer face may overshoot.
      side.impedance[c] = max(load<Real>(values + (Law::variables + c) * count + i), Real{});
    }
    return side;
  }

  /// Returns the area.
  static Real find_normal(const Terms& normals, int i, Vector& n) {
    for (int k = 0; k < dim; ++k) n[k] = normals.pack(k, i);
    const Real area = sqrt(dot(n, 0, n));
    const Real inverse = 1 / area;
    for (Real& component : n) component *= inverse;
    return area;
  }

  template <class Outside>
  static void solve(const FacePoints& points, const double* inside, double* flux, Outside outside) {
    const int last = last_pack(points.count);
    Vector n{};
    Real area{};
    for (int i = last; i >= 0; i -= lanes) {
      if (i == last || !points.normals.is_uniform) area = find_normal(points.normals, i, n);
      const Trace own = read(inside, points.count, i);
      auto contact = Law::upwind(own, outside(own, n, i), n);
      std::array<Values<Law::gradients>, dim> gradient;
      for (Real& component : contact.flux) component *= -area;
      for (int c = 0; c < Law::gradients; ++c) {
        const Real jump = -area * contact.jump[c];
        for (int k = 0; k < dim; ++k) gradient[k][c] = n[k] * jump;
      }
      const auto leaving = Law::terms(contact.flux, gradient);
      for (int v = 0; v < Law::variables; ++v) store(flux + v * points.count + i, leaving[v]);
    }
  }

  const LinearProblem& problem_;
};

/// For N nodes each way. It steps in place.
template <class Law, int N>
class LinearKernel final : public LinearFaces<Law> {
public:
  using LinearFaces<Law>::LinearFaces;

  void predict(const Element& element, const Step& step, double* next, double* traces) override {
    const Terms coefficients = this->problem().medium[element.index];
    method_.predict(element.geometry, coefficients, this->problem().sources.in(element.index),
                    step.length, next, traces);
    this->write_impedances(coefficients, traces);
  }

  void correct(const Element& element, const Step& step, const double* fluxes,
               double* next) override {
    method_.correct(element.geometry, this->problem().medium[element.index], step.length, fluxes,
                    next);
  }

private:
  CauchyKovalevskaya<Law, N> method_;
};

template <class Law, int degree = 1>
std::unique_ptr<Kernel> make_linear_kernel(const Reference& reference,
                                           const LinearProblem& problem) {
  if constexpr (degree < highest_degree) {
    if (reference.degree > degree) return make_linear_kernel<Law, degree + 1>(reference, problem);
  }
  return std::make_unique<LinearKernel<Law, degree + 1>>(reference, problem);
}

}  // namespace weald::ader
