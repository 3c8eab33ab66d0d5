#include "space/helmholtz_kernels.hpp"

#include <array>
#include <vector>

#include <weald/sum_factorisation.hpp>

namespace weald::engine {
namespace {

/// The one-dimensional stiffness matrix, with each row divided by its weight.
Matrix second_derivative(const Rule& rule) {
  const Matrix derivative = differentiation(rule.points);
  Matrix result(rule.size(), rule.size());
  for (int i = 0; i < rule.size(); ++i) {
    for (int j = 0; j < rule.size(); ++j) {
      for (int q = 0; q < rule.size(); ++q) {
        result(i, j) += derivative(q, i) * rule.weights[q] * derivative(q, j) / rule.weights[i];
      }
    }
  }
  return result;
}

template <class T, int Dim, int N>
class SizedKernel final : public HelmholtzKernel<T> {
  using V = Pack<T>;
  static constexpr int plane = N * N;
  static constexpr int size = power(N, Dim);
  static constexpr int terms = metric_terms(Dim);

public:
  SizedKernel() : SizedKernel(helmholtz_quadrature(N - 1)) {}

  void apply(Shape shape, const V* metric, T shift, const V* input, V* output) override {
    if constexpr (N == 2) {
      std::array<V, size> at_points, result, scratch;
      sweep_all<Dim>(to_points_, input, at_points.data(), scratch.data());
      collocated(shape, metric, shift, at_points.data(), result.data());
      sweep_all<Dim>(to_nodes_, result.data(), output, scratch.data());
    } else {
      collocated(shape, metric, shift, input, output);
    }
  }

private:
  explicit SizedKernel(const Rule& rule)
      : derivative_(differentiation(rule.points)),
        divergence_(differentiation(rule.points).transposed()),
        second_derivative_(second_derivative(rule)),
        to_points_(interpolation({-1, 1}, gauss(2).points)),
        to_nodes_(interpolation({-1, 1}, gauss(2).points).transposed()),
        weights_(tensor_weights<T>(Dim, rule)),
        across_planes_(size) {}

  void collocated(Shape shape, const V* metric, T shift, const V* input, V* output) {
    if (shape == Shape::cartesian) {
      cartesian(metric, shift, input, output);
    } else if (shape == Shape::affine) {
      general<false>(metric, shift, input, output);
    } else {
      general<true>(metric, shift, input, output);
    }
  }

  /// The directions separate, so each takes one sweep instead of two.
  void cartesian(const V* metric, T shift, const V* __restrict input, V* __restrict output) const {
    const V mass = shift * metric[terms - 1];
    const V along_x = metric[0];
    const V along_y = metric[1];
    const V along_z = metric[2];
    const T* weights = weights_.data();
    for (int first = 0; first < size; first += plane) {
      const V* u = input + first;
      V* sum = output + first;
      sweep<1, N>(second_derivative_, u,
                  [&](int q, V uxx) { sum[q] = mass * u[q] + along_x * uxx; });
      sweep<N, 1>(second_derivative_, u, [&](int q, V uyy) {
        sum[q] = Dim == 2 ? (sum[q] + along_y * uyy) * weights[q] : sum[q] + along_y * uyy;
      });
    }
    if constexpr (Dim == 3) {
      sweep<plane, 1>(second_derivative_, input,
                      [&](int q, V uzz) { output[q] = (output[q] + along_z * uzz) * weights[q]; });
    }
  }

  /// Gradient, flux and divergence, one plane at a time so that they stay in the first cache.
  template <bool is_curved>
  void general(const V* __restrict metric, T shift, const V* __restrict input,
               V* __restrict output) {
    // A curved metric comes from memory, which would idle during the sweeps. So each value that a
    // sweep gives asks for one term further on, up into the metric of the next elements.
    const V* ahead = is_curved ? metric + 2 * size : metric;
    const auto prefetch = [&] {
      if constexpr (is_curved) __builtin_prefetch(ahead++, 0, 2);
    };
    const auto prefetching = [&](auto store) {
      return [&, store](int q, V value) {
        prefetch();
        store(q, value);
      };
    };
    V* __restrict dz = across_planes_.data();
    if constexpr (Dim == 3) sweep<plane, 1>(derivative_, input, prefetching(into(dz)));
    for (int first = 0; first < size; first += plane) {
      std::array<V, plane> dx, dy;
      sweep<1, N>(derivative_, input + first, prefetching(into(dx.data())));
      sweep<N, 1>(derivative_, input + first, prefetching(into(dy.data())));
#pragma GCC unroll 1
      for (int i = 0; i < plane; ++i) {
        const int q = first + i;
        const V* g = is_curved ? metric + q * terms : metric;
        const T weight = is_curved ? 1 : weights_[q];
        const V x = weight * dx[i];
        const V y = weight * dy[i];
        if constexpr (Dim == 3) {
          prefetch();
          const V z = weight * dz[q];
          dx[i] = g[0] * x + g[3] * y + g[4] * z;
          dy[i] = g[3] * x + g[1] * y + g[5] * z;
          dz[q] = g[4] * x + g[5] * y + g[2] * z;
        } else {
          dx[i] = g[0] * x + g[2] * y;
          dy[i] = g[2] * x + g[1] * y;
        }
        output[q] = shift * weight * g[terms - 1] * input[q];
      }
      sweep<1, N>(divergence_, dx.data(), prefetching(onto(output + first)));
      sweep<N, 1>(divergence_, dy.data(), prefetching(onto(output + first)));
    }
    if constexpr (Dim == 3) sweep<plane, 1>(divergence_, dz, prefetching(onto(output)));
  }

  LineMatrix<T, N, N, Parity::odd> derivative_, divergence_;
  LineMatrix<T, N, N, Parity::even> second_derivative_;
  LineMatrix<T, 2, 2, Parity::even> to_points_, to_nodes_;  // for degree 1
  std::vector<T> weights_;
  std::vector<V> across_planes_;
};

}  // namespace

template <class T>
std::unique_ptr<HelmholtzKernel<T>> HelmholtzKernel<T>::create(int dimension, int degree) {
  return with_sizes(dimension, degree, [](auto dim, auto n) -> std::unique_ptr<HelmholtzKernel> {
    return std::make_unique<SizedKernel<T, dim(), n()>>();
  });
}

template class HelmholtzKernel<double>;
template class HelmholtzKernel<float>;

}  // namespace weald::engine
