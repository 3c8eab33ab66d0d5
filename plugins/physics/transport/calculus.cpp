#include "calculus.hpp"

#include <algorithm>

#include <weald/sum_factorisation.hpp>

namespace transport {
namespace {

using weald::Batch;
using weald::for_directions;
using weald::LineMatrix;
using weald::Parity;
using weald::Rule;
using weald::sweep_along;

template <int Dim, int N>
class SizedCalculus final : public Calculus {
  static constexpr int M = (3 * N - 1) / 2;
  static constexpr int nodes = weald::power(N, Dim);
  static constexpr int points = weald::power(M, Dim);

public:
  SizedCalculus(const weald::Context& context, const Rule& coarse, const Rule& fine)
      : Calculus(context),
        derivative_(weald::differentiation(coarse.points)),
        transposed_derivative_(weald::differentiation(coarse.points).transposed()),
        to_points_(weald::interpolation(coarse.points, fine.points)),
        to_nodes_(weald::interpolation(coarse.points, fine.points).transposed()),
        fine_derivative_(weald::differentiation(fine.points)),
        fine_weights_(weald::tensor_weights<double>(Dim, fine)),
        fine_(std::size_t{Dim} * points),
        carrier_(fine_.size()),
        product_(points),
        scratch_(points) {}

  void slopes(const V* nodal, V* slopes) const override {
    for_directions<Dim>(
        [&](auto d) { sweep_along<Dim, d>(derivative_, nodal, weald::into(slopes + d * nodes)); });
  }

  void slopes_transposed(const V* fluxes, V* nodal) const override {
    for_directions<Dim>([&](auto d) {
      sweep_along<Dim, d>(transposed_derivative_, fluxes + d * nodes,
                          [&](int q, V value) { nodal[q] = d == 0 ? value : nodal[q] + value; });
    });
  }

  void advect(const Batch& batch, const V* u, const V* scalar, V* result) override {
    if (scalar == nullptr || batch.is_affine()) {
      for (int i = 0; i < Dim; ++i) refine(u + i * nodes, &fine_[i * points]);
    }
    find_carrier(batch, u);
    if (scalar != nullptr) refine(scalar, fine_.data());
    for (int i = 0; i < (scalar != nullptr ? 1 : Dim); ++i) {
      V* __restrict product = product_.data();
      for_directions<Dim>([&](auto d) {
        const V* __restrict carrier = &carrier_[d * points];
        sweep_along<Dim, d>(fine_derivative_, &fine_[i * points], [&](int q, V slope) {
          product[q] = d == 0 ? carrier[q] * slope : product[q] + carrier[q] * slope;
        });
      });
      weald::sweep_all<Dim>(to_nodes_, product, result + i * nodes, scratch_.data());
    }
  }

private:
  [[gnu::noinline]] void refine(const V* nodal, V* fine) {
    weald::sweep_all<Dim>(to_points_, nodal, fine, scratch_.data());
  }

  /// The contravariant velocity at the points, times their weights.
  void find_carrier(const Batch& batch, const V* u) {
    const Batch::Geometry<Dim> map = batch.geometry<Dim>();
    V* __restrict carrier = carrier_.data();
    if (batch.is_affine()) {
      for (int q = 0; q < points; ++q) {
        for (int d = 0; d < Dim; ++d) {
          carrier[d * points + q] =
              fine_weights_[q] * contravariant(map, d, fine_.data(), points, q);
        }
      }
      return;
    }
    for (int d = 0; d < Dim; ++d, carrier += points) {
      for (int q = 0; q < nodes; ++q) product_[q] = contravariant(map, d, u, nodes, q);
      refine(product_.data(), carrier);
      for (int q = 0; q < points; ++q) carrier[q] *= fine_weights_[q];
    }
  }

  LineMatrix<double, N, N, Parity::odd> derivative_, transposed_derivative_;
  LineMatrix<double, N, M, Parity::even> to_points_;
  LineMatrix<double, M, N, Parity::even> to_nodes_;
  LineMatrix<double, M, M, Parity::odd> fine_derivative_;
  std::vector<double> fine_weights_;
  std::vector<V> fine_, carrier_, product_, scratch_;
};

}  // namespace

double largest_of(const weald::World& world, V values) {
  double largest = 0;
  for (int lane = 0; lane < weald::lanes_of<V>; ++lane) largest = std::max(largest, values[lane]);
  return world.max(largest);
}

std::unique_ptr<Calculus> Calculus::create(const weald::Context& context) {
  return weald::with_sizes(context.mesh().dimension(), context.mesh().degree(),
                           [&](auto dim, auto n) -> std::unique_ptr<Calculus> {
                             return std::make_unique<SizedCalculus<dim(), n()>>(
                                 context, weald::gauss_lobatto(n), weald::gauss((3 * n - 1) / 2));
                           });
}

Calculus::Calculus(const weald::Context& context)
    : context_(context), dimension_(context.mesh().dimension()) {
  const int n = context.mesh().degree() + 1;
  const Rule rule = weald::gauss_lobatto(n);
  weights_ = weald::tensor_weights<double>(dimension_, rule);
  for (int d = 0; d < dimension_; ++d) {
    for (int q = 0; q < size(); ++q) {
      const int index = q / weald::power(n, d) % n;
      const int below = std::max(index - 1, 0);
      const int above = std::min(index + 1, n - 1);
      inverse_spacings_.push_back((above - below) / (rule.points[above] - rule.points[below]));
    }
  }
}

weald::Workload Calculus::work(double flops_a_node, int values_a_node) const {
  const weald::Mesh mesh = context_.mesh();
  const double elements = mesh.element_count();
  return {elements * size() * flops_a_node,
          elements * weald::power(mesh.degree(), dimension_) * values_a_node * sizeof(double)};
}

double Calculus::slopes_flops() const { return dimension_ * (context_.mesh().degree() + 2.0); }

double Calculus::advection_flops(int components) const {
  const int d = dimension_;
  const int n = context_.mesh().degree() + 1;
  const int m = (3 * n - 1) / 2;
  const int lines = d == 2 ? n + m : n * n + n * m + m * m;
  const double at_points = 2 * d * d + components * d * (m + 3.0);
  const int refined = components == d ? d : d + components;
  return (lines * (refined * weald::sweep_flops(n, m) + components * weald::sweep_flops(m, n)) +
          weald::power(m, d) * at_points) /
         size();
}

double Calculus::cfl_rate(const weald::Vector& u) const {
  const weald::KernelTimer timer(context_, "cfl",
                                 work(dimension_ * (2 * dimension_ + 2) + 2, dimension_));
  const int count = size();
  V overall{};
  with_dimension(dimension_, [&](auto dim) {
    constexpr int Dim = dim;
    for_batches(context_.space(), weald::vectors(u), weald::vectors(), [&](const Batch& batch) {
      const Batch::Geometry<Dim> map = batch.geometry<Dim>();
      V largest = overall;
      for (int q = 0; q < count; ++q) {
        V sum{};
        for (int d = 0; d < Dim; ++d) {
          sum += weald::lane_abs(contravariant(map, d, batch.input(0), count, q)) *
                 inverse_spacings_[d * count + q];
        }
        largest = weald::lane_max(largest, sum / map.determinant(q));
      }
      overall = largest;
    });
  });
  return largest_of(context_.world(), overall);
}

}  // namespace transport
