// The arithmetic of ADER-DG within one element, for a linear law (linear_law.hpp gives its form).
//
// The law reads dq/dt = L q, so its time derivatives are powers of L: the Cauchy-Kovalevskaya
// procedure. The mean of the Taylor series over a step is summed by Horner's rule, in place.
//
// The corrector takes the divergence in weak form and the gradient in strong form. Each is then the
// other's adjoint on any element, so neither metric terms nor coefficients can feed the energy.
//
// Internal: it may change in any release.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include <weald/ader/geometry.hpp>
#include <weald/ader/linear_rows.hpp>
#include <weald/ader/point_sources.hpp>
#include <weald/basis.hpp>
#include <weald/span.hpp>
#include <weald/sum_factorisation.hpp>

namespace weald::ader {

/// The additions and multiplications that the class below spends on one node in one step, for `n`
/// nodes each way. Empty lanes do not count, nor do products that the method leaves out.
template <class Law>
constexpr double element_flops(int n, bool is_aligned) {
  constexpr int dim = Law::dimension;
  const int half = n / 2;
  const double along = 2 * n - 1;
  const double across = (2.0 * half * (n + 1) + n % 2 * (2 * half - 1)) / n;
  const int turn = is_aligned ? 1 : 2 * dim - 1;
  const int advance = Law::respond_flops + 1 + 2 * Law::variables;
  const double apply = (Law::fluxes + Law::gradients) * (along + (dim - 1) * across + dim * turn) +
                       (dim - 1) * Law::fluxes + Law::volume_flops + advance;
  const double traces = 2 * dim * Law::variables * along / n;
  return n * apply + traces + Law::variables * (4 * dim - 1) + advance;
}

/// Holds the scratch of one element, so each thread needs its own.
template <class Law, int N>
class CauchyKovalevskaya {
  static constexpr int dim = Law::dimension;
  static constexpr int variables = Law::variables;
  static constexpr int fluxes = Law::fluxes;
  static constexpr int gradients = Law::gradients;

  using R = Rows<dim, N>;
  using V = typename R::V;
  template <int Count>
  using Cell = typename R::template Cell<Count>;
  using State = Cell<variables>;
  using Flux = Cell<fluxes>;
  using Slopes = Cell<fluxes + gradients>;

public:
  CauchyKovalevskaya() : CauchyKovalevskaya(gauss(N)) {}

  /// Adds the step's volume terms and sources to `q`, which is [variable][node]. Writes the
  /// predictor's mean over the step on the faces, as [face][trace component][point].
  void predict(const Geometry& geometry, Terms coefficients, Span<const Impulse> impulses,
               double step, double* q, double* traces) {
    take(geometry, coefficients);
    cofactors_.read(geometry.metrics());
    has_defect_ = dim == 3 && !geometry.is_affine();
    if (has_defect_) find_defect();
    for (int v = 0; v < variables; ++v) R::read(q + v * R::nodes, R::rows, v, start_.data());
    const auto apply =
        is_aligned(geometry) ? &CauchyKovalevskaya::apply<true> : &CauchyKovalevskaya::apply<false>;
    const State* input = start_.data();
    if (!impulses.empty()) {
      mean_ = start_;
      release(impulses, N);
      input = mean_.data();
    }
    for (int k = N - 1; k > 0; --k, input = mean_.data()) {
      (this->*apply)(input, strong_, step / (k + 1));
      release(impulses, k);
    }
    write_traces(traces);
    has_defect_ = false;
    (this->*apply)(mean_.data(), weak_, step);
    release(impulses, 0);
    for (int v = 0; v < variables; ++v) R::write(mean_.data(), R::rows, v, q + v * R::nodes);
  }

  /// Takes from `q` what leaves by the faces, which is [face][variable][point].
  void correct(const Geometry& geometry, Terms coefficients, double step, const double* leaving,
               double* q) {
    take(geometry, coefficients);
    constexpr int face_size = variables * R::rows;
    for (int v = 0; v < variables; ++v) {
      R::read(q + v * R::nodes, R::rows, v, start_.data());
      for (int f = 2; f < 2 * dim; ++f) {
        R::read(leaving + f * face_size + v * R::rows, R::rows / N, v, faces_[f - 2].data());
      }
    }
#pragma GCC unroll 1
    for (int pack = 0; pack < R::packs; ++pack) {
      const int row = pack / R::row_packs;
      const int p = pack % R::row_packs;
      const int j = row % N;
      const int k = row / N;
      State sum;
#pragma GCC unroll 16
      for (int v = 0; v < variables; ++v) {
        sum[v] = lift_rows_[0][p] * leaving[v * R::rows + row] +
                 lift_rows_[1][p] * leaving[face_size + v * R::rows + row];
        for (int end = 0; end < 2; ++end) {
          sum[v] += lifts_[end][j] * faces_[end][k * R::row_packs + p][v];
          if constexpr (dim == 3)
            sum[v] += lifts_[end][k] * faces_[2 + end][j * R::row_packs + p][v];
        }
      }
      advance(pack, -step, sum, start_[pack]);
    }
    for (int v = 0; v < variables; ++v) R::write(start_.data(), R::rows, v, q + v * R::nodes);
  }

private:
  /// A derivative at Gauss nodes, in the two forms that the directions need.
  struct Derivative {
    explicit Derivative(const Matrix& matrix) : across(matrix) {
      for (int j = 0; j < N; ++j) along[j] = R::row_of([&](int i) { return matrix(i, j); });
    }

    LineMatrix<double, N, N, Parity::odd> across;
    std::array<typename R::Row, N> along;
  };

  /// A quantity that is the same in all the element takes one cell.
  template <int Count>
  struct Varying {
    void read(Terms source) {
      stride = source.is_uniform ? 0 : 1;
      for (int v = 0; v < Count; ++v) {
        if (source.is_uniform) {
          uniform[v] = source.values[v] + V{};
        } else {
          R::read(source.values + v * R::nodes, R::rows, v, nodal.data());
        }
      }
      cells = source.is_uniform ? &uniform : nodal.data();
    }
    const Cell<Count>& operator[](int pack) const { return cells[pack * stride]; }

    Cell<Count> uniform{};
    std::array<Cell<Count>, R::packs> nodal{};
    Cell<Count>* cells = nullptr;
    int stride = 0;
  };

  explicit CauchyKovalevskaya(const Rule& rule)
      : strong_(differentiation(rule.points)), weak_(weak_derivative(rule)) {
    const Matrix ends = interpolation(rule.points, {-1, 1});
    for (int end = 0; end < 2; ++end) {
      for (int i = 0; i < N; ++i) {
        ends_[i][end] = ends(end, i);
        lifts_[end][i] = ends(end, i) / rule.weights[i];
      }
      lift_rows_[end] = R::row_of([&](int i) { return lifts_[end][i]; });
    }
  }

  static Matrix weak_derivative(const Rule& rule) {
    Matrix matrix = differentiation(rule.points).transposed();
    for (int i = 0; i < N; ++i) {
      for (int j = 0; j < N; ++j) matrix(i, j) *= -rule.weights[j] / rule.weights[i];
    }
    return matrix;
  }

  /// Do the element's directions follow the axes, but for round-off?
  static bool is_aligned(const Geometry& geometry) {
    const double* terms = geometry.metrics().values;
    bool result = geometry.is_affine();
    for (int d = 0; d < dim; ++d) {
      for (int i = 0; i < dim; ++i) {
        result &= i == d || std::abs(terms[d * dim + i]) <= 1e-14 * std::abs(terms[d * dim + d]);
      }
    }
    return result;
  }

  [[gnu::noinline]] void take(const Geometry& geometry, Terms coefficients) {
    coefficients_.read(coefficients);
    inverse_.read(geometry.inverse_determinants());
  }

  /// Projected metric terms are free of divergence only in the weak sense. The predictor takes
  /// what is left of it out of the flux's, so that a uniform state stays uniform.
  void find_defect() {
#pragma GCC unroll 1
    for (int pack = 0; pack < R::packs; ++pack) {
      const int p = pack % R::row_packs;
      const int j = pack / R::row_packs % N;
      const int k = pack / R::plane_packs;
      Cell<dim> sum{};
#pragma GCC unroll 1
      for (int m = 0; m < N; ++m) {
        const auto& column = strong_.along[m];
        for (int i = 0; i < dim; ++i) {
          sum[i] +=
              column[p] * R::at(&cofactors_[pack - p], i, m) +
              R::at(column, j) * cofactors_[pack + (m - j) * R::row_packs][dim + i] +
              R::at(column, k) * cofactors_[pack + (m - k) * R::plane_packs][(dim - 1) * dim + i];
        }
      }
      defect_[pack] = sum;
    }
  }

  /// mean_ = start_ + factor L input, where `input` may be mean_ itself. The third direction goes
  /// first, so that all else happens within one plane.
  template <bool aligned>
  [[gnu::noinline]] void apply(const State* input, const Derivative& divergence, double factor) {
    if constexpr (dim == 3) {
#pragma GCC unroll 1
      for (int pack = 0; pack < R::plane_packs; ++pack) {
        differentiate_across<aligned, 2>(input, pack, divergence, &third_[pack]);
      }
    }
#pragma GCC unroll 1
    for (int plane = 0; plane < R::packs; plane += R::plane_packs) {
#pragma GCC unroll 1
      for (int pack = 0; pack < R::plane_packs; ++pack) {
        first_[pack] = flux<aligned, 0>(input, plane + pack);
      }
#pragma GCC unroll 1
      for (int p = 0; p < R::row_packs; ++p) {
        differentiate_across<aligned, 1>(input, plane + p, divergence, &second_[p]);
      }
#pragma GCC unroll 1
      for (int row = 0; row < R::plane_packs; row += R::row_packs) {
        const auto slopes = differentiate_along(&first_[row], input + plane + row, divergence);
#pragma GCC unroll 1
        for (int p = 0; p < R::row_packs; ++p) {
          const int pack = plane + row + p;
          const std::array<const Slopes*, 3> all{&slopes[p], &second_[row + p],
                                                 &third_[dim == 3 ? pack : 0]};
          advance(pack, factor, volume_terms<aligned>(pack, input[pack], all), mean_[pack]);
        }
      }
    }
  }

  /// Through the surfaces on which the element's coordinate `d` is constant.
  template <bool aligned, int d>
  [[gnu::always_inline]] Flux flux(const State* input, int pack) const {
    const auto& cofactors = aligned ? cofactors_.uniform : cofactors_[pack];
    Flux sum = Law::flux(d, input[pack]);
#pragma GCC unroll 16
    for (int v = 0; v < fluxes; ++v) sum[v] *= cofactors[d * dim + d];
#pragma GCC unroll 3
    for (int i = 0; i < dim; ++i) {
      if (aligned || i == d) continue;
      const Flux part = Law::flux(i, input[pack]);
#pragma GCC unroll 16
      for (int v = 0; v < fluxes; ++v) sum[v] += cofactors[d * dim + i] * part[v];
    }
    return sum;
  }

  /// On the line of packs along direction `d` that starts at `pack`.
  template <bool aligned, int d>
  [[gnu::always_inline]] void differentiate_across(const State* input, int pack,
                                                   const Derivative& divergence, Slopes* slopes) {
    constexpr int stride = d == 1 ? R::row_packs : R::plane_packs;
#pragma GCC unroll 1
    for (int j = 0; j < N; ++j) line_[j] = flux<aligned, d>(input, pack + j * stride);
#pragma GCC unroll 1
    for (int v = 0; v < fluxes; ++v) {
      divergence.across.apply([&](int j) { return line_[j][v]; },
                              [&](int i, V value) { slopes[i * stride][v] = value; });
    }
#pragma GCC unroll 1
    for (int v = 0; v < gradients; ++v) {
      strong_.across.apply([&](int j) { return input[pack + j * stride][v]; },
                           [&](int i, V value) { slopes[i * stride][fluxes + v] = value; });
    }
  }

  [[gnu::always_inline]] std::array<Slopes, R::row_packs> differentiate_along(
      const Flux* flux, const State* row, const Derivative& divergence) const {
    std::array<Slopes, R::row_packs> slopes;
#pragma GCC unroll 16
    for (int j = 0; j < N; ++j) {
#pragma GCC unroll 16
      for (int v = 0; v < fluxes + gradients; ++v) {
        const double value = v < fluxes ? R::at(flux, v, j) : R::at(row, v - fluxes, j);
        const auto& column = (v < fluxes ? divergence : strong_).along[j];
#pragma GCC unroll 8
        for (int p = 0; p < R::row_packs; ++p) {
          slopes[p][v] = j == 0 ? value * column[p] : slopes[p][v] + value * column[p];
        }
      }
    }
    return slopes;
  }

  /// The divergences and the law's products of gradients, times the determinant.
  template <bool aligned>
  [[gnu::always_inline]] State volume_terms(int pack, const State& q,
                                            const std::array<const Slopes*, 3>& slopes) const {
    const auto& cofactors = aligned ? cofactors_.uniform : cofactors_[pack];
    Flux divergence;
    std::array<Cell<gradients>, dim> gradient;
#pragma GCC unroll 16
    for (int v = 0; v < fluxes; ++v) {
      divergence[v] = (*slopes[0])[v] + (*slopes[1])[v];
      if constexpr (dim == 3) divergence[v] += (*slopes[2])[v];
    }
#pragma GCC unroll 3
    for (int i = 0; i < dim; ++i) {
#pragma GCC unroll 16
      for (int v = 0; v < gradients; ++v) {
        gradient[i][v] = cofactors[i * dim + i] * (*slopes[i])[fluxes + v];
#pragma GCC unroll 3
        for (int d = 0; d < dim; ++d) {
          if (!aligned && d != i)
            gradient[i][v] += cofactors[d * dim + i] * (*slopes[d])[fluxes + v];
        }
      }
    }
    if (!aligned && dim == 3 && has_defect_) {
#pragma GCC unroll 3
      for (int i = 0; i < dim; ++i) {
        const Flux part = Law::flux(i, q);
#pragma GCC unroll 16
        for (int v = 0; v < fluxes; ++v) divergence[v] -= defect_[pack][i] * part[v];
      }
    }
    return Law::terms(divergence, gradient);
  }

  [[gnu::always_inline]] void advance(int pack, double factor, const State& terms,
                                      State& result) const {
    const State rate = Law::respond(coefficients_[pack], terms);
    const V scale = factor * inverse_[pack][0];
#pragma GCC unroll 16
    for (int v = 0; v < variables; ++v) result[v] = start_[pack][v] + scale * rate[v];
  }

  [[gnu::noinline]] void release(Span<const Impulse> impulses, int moment) {
    for (const Impulse& impulse : impulses) {
      R::read(impulse.delta, R::rows, 0, delta_.data());
#pragma GCC unroll 1
      for (int pack = 0; pack < R::packs; ++pack) {
        for (int v = 0; v < variables; ++v) {
          mean_[pack][v] += impulse.moments[moment] * impulse.amplitude[v] * delta_[pack][0];
        }
      }
    }
  }

  void write_traces(double* traces) {
    constexpr int face_size = (variables + Law::impedances) * R::rows;
#pragma GCC unroll 1
    for (int row = 0; row < R::rows; ++row) {
#pragma GCC unroll 1
      for (int v = 0; v < variables; ++v) {
        const State* cells = &mean_[row * R::row_packs];
        Pack<double, 2> sum = ends_[0] * R::at(cells, v, 0);
#pragma GCC unroll 16
        for (int i = 1; i < N; ++i) sum += ends_[i] * R::at(cells, v, i);
        traces[v * R::rows + row] = sum[0];
        traces[face_size + v * R::rows + row] = sum[1];
      }
    }
#pragma GCC unroll 1
    for (int d = 1; d < dim; ++d) {
      const int stride = d == 1 ? R::row_packs : R::plane_packs;
      const int between = d == 1 ? R::plane_packs : R::row_packs;
#pragma GCC unroll 1
      for (int pack = 0; pack < R::packs / N; ++pack) {
        const State* line = &mean_[pack / R::row_packs * between + pack % R::row_packs];
#pragma GCC unroll 1
        for (int v = 0; v < variables; ++v) {
          V low = ends_[0][0] * line[0][v];
          V high = ends_[0][1] * line[0][v];
#pragma GCC unroll 16
          for (int i = 1; i < N; ++i) {
            low += ends_[i][0] * line[i * stride][v];
            high += ends_[i][1] * line[i * stride][v];
          }
          faces_[2 * d - 2][pack][v] = low;
          faces_[2 * d - 1][pack][v] = high;
        }
      }
    }
#pragma GCC unroll 1
    for (int f = 2; f < 2 * dim; ++f) {
      for (int v = 0; v < variables; ++v) {
        R::write(faces_[f - 2].data(), R::rows / N, v, traces + f * face_size + v * R::rows);
      }
    }
  }

  Derivative strong_, weak_;
  std::array<Pack<double, 2>, N> ends_{};
  std::array<std::array<double, N>, 2> lifts_{};
  std::array<typename R::Row, 2> lift_rows_{};

  Varying<dim * dim> cofactors_;
  Varying<1> inverse_;  // of the determinant
  Varying<Law::coefficients> coefficients_;
  std::array<Cell<dim>, R::packs> defect_{};
  bool has_defect_ = false;

  std::array<State, R::packs> start_{}, mean_{};
  std::array<Flux, N> line_{};
  std::array<Flux, R::plane_packs> first_{};             // the flux along a plane's rows
  std::array<Slopes, R::plane_packs> second_{};          // the derivatives across them
  std::array<Slopes, dim == 3 ? R::packs : 1> third_{};  // and those across the planes
  std::array<std::array<State, R::packs / N>, 2 * dim - 2> faces_{};
  std::array<Cell<1>, R::packs> delta_{};
};

}  // namespace weald::ader
