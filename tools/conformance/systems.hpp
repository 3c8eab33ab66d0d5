// The linear systems on which solvers and preconditioners are probed.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <weald/helmholtz.hpp>

#include "random.hpp"

namespace conformance {

/// With prescribed boundaries, singular, and of several components with a shift.
inline std::vector<weald::Operator> systems_on(const weald::Context& context) {
  weald::HelmholtzForm held;
  held.fixed.assign(context.mesh().boundary_names().size(), WEALD_FIXED);
  weald::HelmholtzForm implicit_step = held;
  implicit_step.components = context.mesh().dimension();
  implicit_step.shift = 16;
  return {weald::Helmholtz(context, held), weald::Helmholtz(context, {}),
          weald::Helmholtz(context, implicit_step)};
}

/// Leaves the part that the operator sees.
inline void reduce(const weald::Operator& op, weald::Vector& vector) {
  op.constrain(vector);
  if (op.is_singular()) vector.remove_mean();
}

/// One that a solver could be given.
inline weald::Vector random_residual(const weald::Operator& op, std::uint64_t seed) {
  weald::Vector residual = op.vector();
  const weald::Layout layout = residual.layout();
  {
    const auto values = residual.write();
    for (int c = 0; c < layout.components; ++c) {
      for (std::size_t i = 0; i < layout.owned; ++i) {
        values.component(c)[i] = random_number(3 * seed + c, layout.first_node + i);
      }
    }
  }
  residual.share_owned();
  reduce(op, residual);
  return residual;
}

/// The largest difference between two vectors on this rank, copies of other ranks' nodes included.
inline double largest_difference(const weald::Vector& a, const weald::Vector& b) {
  double largest = 0;
  const auto left = a.read();
  const auto right = b.read();
  for (std::size_t i = 0; i < left.size(); ++i) {
    const double difference = std::abs(left[i] - right[i]);
    if (!(difference <= largest)) largest = std::isnan(difference) ? HUGE_VAL : difference;
  }
  return largest;
}

/// How far this rank's copies of shared nodes are from their originals, beside the vector's norm.
inline double disagreement(const weald::Vector& vector) {
  weald::Vector agreed = vector.similar();
  agreed.assign(vector);
  agreed.share_owned();
  return largest_difference(vector, agreed) / vector.norm();
}

}  // namespace conformance
