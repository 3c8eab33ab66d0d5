// Residual projection (Fischer 1998): the best first guess in the span of the latest solutions.
//
// The basis is orthonormal in the operator's inner product. After each solve, plane rotations turn
// it so that its first k vectors span the latest k solutions. The oldest can then drop out alone,
// and the guess never has to start over.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <weald/helmholtz.hpp>
#include <weald/simd.hpp>

namespace weald::detail {

class Projection {
public:
  /// Registers the basis, which adaptation resets.
  Projection(const Context& context, const std::string& name, int components, std::size_t capacity)
      : weights_(capacity + 1), overlaps_(capacity + 1), turns_(capacity) {
    if (capacity == 0) return;
    const State state = context.state();
    for (std::size_t k = 0; k < capacity; ++k) {
      basis_.push_back(state.vector(concat(name, ".projection.", k), components, Transfer::reset));
    }
    status_ = state.scalars(concat(name, ".projection-of-", capacity), 2, Transfer::reset);
  }

  /// Collective. Overwrites `solution`, unless there is no basis for this operator.
  bool guess(const Helmholtz& system, const Vector& right_side, Vector& solution) {
    if (basis_.empty()) return false;
    if (status_[shift] != system.shift()) status_[count] = 0;
    if (size() == 0) return false;
    list_basis(nullptr);
    right_side.dots(handles_, weights_.data());
    solution.combine({weights_.data(), size()}, handles_);
    return true;
  }

  /// Collective. After guess(), takes in the solution: that guess plus `correction`, whose image
  /// under the operator is `image`. Overwrites both.
  void learn(const Helmholtz& system, const Vector& solution, Vector& correction, Vector& image) {
    if (basis_.empty()) return;
    if (size() == 0) {
      correction.assign(solution);
      system.apply(correction, image);
    }
    if (!orthonormalise(correction, image)) return;
    rotate_in(correction);
    status_[count] = static_cast<double>(std::min(size() + 1, basis_.size()));
    status_[shift] = system.shift();
  }

private:
  enum Status { count, shift };

  struct Turn {
    double cosine;
    double sine;
  };

  std::size_t size() const { return static_cast<std::size_t>(status_[count]); }

  void list_basis(const Vector* leader) {
    handles_.clear();
    if (leader != nullptr) handles_.push_back(leader->handle());
    for (std::size_t k = 0; k < size(); ++k) handles_.push_back(basis_[k].handle());
  }

  /// Also completes the solution's weights. Fails if the vector adds nothing to the span.
  bool orthonormalise(Vector& vector, const Vector& image) {
    list_basis(&vector);
    image.dots(handles_, overlaps_.data());
    double energy = overlaps_[0];
    for (std::size_t k = 1; k <= size(); ++k) energy -= overlaps_[k] * overlaps_[k];
    if (!(energy > 1e-6 * overlaps_[0])) return false;
    const double norm = std::sqrt(energy);
    weights_[size()] = norm;
    overlaps_[0] = 1 / norm;
    for (std::size_t k = 1; k <= size(); ++k) {
      weights_[k - 1] += overlaps_[k];
      overlaps_[k] /= -norm;
    }
    vector.combine({overlaps_.data(), size() + 1}, handles_);
    return true;
  }

  /// Appends `newest`, and gathers all the solution's weight in the first vector, in one pass.
  void rotate_in(const Vector& newest) {
    using V = Pack<double>;
    const std::size_t kept = size();
    double carried = weights_[kept];
    for (std::size_t k = kept; k-- > 0;) {
      const double length = std::hypot(weights_[k], carried);
      turns_[k] = {weights_[k] / length, carried / length};
      carried = length;
    }
    for (std::size_t k = 0; k <= kept && k < basis_.size(); ++k)
      views_.push_back(basis_[k].write());
    const auto last = newest.read();
    for (std::size_t i = 0; i < last.size(); i += lanes_of<V>) {
      V carry = load<V>(&last[i]);
      for (std::size_t k = kept; k-- > 0;) {
        const auto [cosine, sine] = turns_[k];
        const V old = load<V>(&views_[k][i]);
        if (k + 1 < basis_.size()) store(&views_[k + 1][i], cosine * carry - sine * old);
        carry = cosine * old + sine * carry;
      }
      store(&views_[0][i], carry);
    }
    views_.clear();
  }

  std::vector<Vector> basis_;
  Span<double> status_;
  std::vector<double> weights_, overlaps_;
  std::vector<Turn> turns_;
  std::vector<const weald_vector*> handles_;
  std::vector<View<double>> views_;
};

}  // namespace weald::detail
