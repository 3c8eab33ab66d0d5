// Derivatives and advection on one batch of elements. Only these are compiled for each degree: what
// works node by node is written against them.
#pragma once

#include <memory>
#include <vector>

#include <weald/batches.hpp>
#include <weald/context.hpp>
#include <weald/kernel_timer.hpp>

namespace transport {

using V = weald::Batch::Values;

/// Calls `work` with the dimension as a std::integral_constant.
template <class Work>
void with_dimension(int dimension, Work work) {
  if (dimension == 2) {
    work(std::integral_constant<int, 2>{});
  } else {
    work(std::integral_constant<int, 3>{});
  }
}

/// A vector's part along the element's direction d, times the Jacobian's determinant, from entry q
/// of a vector with `size` entries to a component.
template <int Dim>
V contravariant(const weald::Batch::Geometry<Dim>& map, int d, const V* u, int size, int q) {
  V sum = map.cofactor(q, d, 0) * u[q];
  for (int i = 1; i < Dim; ++i) sum += map.cofactor(q, d, i) * u[i * size + q];
  return sum;
}

/// The derivative by x_i at node q, times the Jacobian's determinant, from Calculus::slopes().
template <int Dim>
V scaled_derivative(const weald::Batch::Geometry<Dim>& map, int i, const V* slopes, int size,
                    int q) {
  V sum = map.cofactor(q, 0, i) * slopes[q];
  for (int d = 1; d < Dim; ++d) sum += map.cofactor(q, d, i) * slopes[d * size + q];
  return sum;
}

/// Collective. The largest of all lanes and ranks, and zero.
double largest_of(const weald::World& world, V values);

class Calculus {
public:
  static std::unique_ptr<Calculus> create(const weald::Context& context);

  explicit Calculus(const weald::Context& context);
  Calculus(const Calculus&) = delete;
  Calculus& operator=(const Calculus&) = delete;
  virtual ~Calculus() = default;

  int dimension() const { return dimension_; }
  /// The nodes of one element.
  int size() const { return static_cast<int>(weights_.size()); }
  /// Of the nodes, on the reference element.
  const double* weights() const { return weights_.data(); }
  /// One over the distance between nodes on the reference element: [direction][node].
  const double* inverse_spacings() const { return inverse_spacings_.data(); }

  /// One component's derivatives along the element's own directions: [direction][node].
  virtual void slopes(const V* nodal, V* slopes) const = 0;
  /// The transpose of slopes().
  virtual void slopes_transposed(const V* fluxes, V* nodal) const = 0;

  /// ((u . grad) f, v), where f is `scalar`, or u itself if that is null. It is integrated on
  /// enough Gauss points for the product of three polynomials: the 3/2 rule. On fewer, aliasing
  /// would feed the highest modes.
  virtual void advect(const weald::Batch& batch, const V* u, const V* scalar, V* result) = 0;

  /// Collective. The largest sum over the directions of the speed over the spacing of the nodes.
  double cfl_rate(const weald::Vector& u) const;

  /// For a kernel on all of this rank's elements, which reads or writes so many vectors'
  /// components.
  weald::Workload work(double flops_a_node, int values_a_node) const;
  /// For each node, of slopes() and of advect().
  double slopes_flops() const;
  double advection_flops(int components) const;

private:
  weald::Context context_;
  int dimension_;
  std::vector<double> weights_, inverse_spacings_;
};

}  // namespace transport
