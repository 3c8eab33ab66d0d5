// An approximate inverse in three factors, so that an iteration can apply the diagonal ones while
// the entries are in cache.
#pragma once

#include <functional>

#include <weald/operator.hpp>

namespace smoothing {

/// diag(after) solve diag(before). A factor that is left empty is the identity. Without `solve`
/// there is only `after`.
struct Relaxation {
  weald::Vector before;
  std::function<void(const weald::Vector& input, weald::Vector& output)> solve;
  weald::Vector after;
  bool is_symmetric = true;

  static Relaxation jacobi(const weald::Operator& op) { return {{}, {}, op.inverse_diagonal()}; }

  /// Collective. `scratch` is needed only with `before`, and may be the input.
  void apply(const weald::Vector& input, weald::Vector& output, weald::Vector& scratch) const {
    if (!solve) {
      output.assign_product(after, input);
      return;
    }
    if (before.handle() != nullptr) scratch.assign_product(before, input);
    solve(before.handle() != nullptr ? scratch : input, output);
    if (after.handle() != nullptr) output.assign_product(after, output);
  }
};

}  // namespace smoothing
