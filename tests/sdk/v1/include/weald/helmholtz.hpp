// The engine's matrix-free operator for diffusion, reaction and implicit time steps.
#pragma once

#include <cstdint>
#include <vector>

#include <weald/operator.hpp>

namespace weald {

/// A constant, unless it has values at [element][node].
struct Coefficient {
  double constant = 1;
  std::vector<double> values;
};

/// (diffusivity grad u, grad v) + shift (reaction u, v) + <transfer u, v>, for each component.
struct HelmholtzForm {
  int components = 1;
  Coefficient diffusivity;
  Coefficient reaction;
  std::vector<double> transfer;     ///< [boundary face][face node], or empty for none
  std::vector<std::uint8_t> fixed;  ///< for each boundary: WEALD_FREE, WEALD_FIXED or WEALD_SLIDING
  double shift = 0;
};

class Helmholtz : public Operator {
public:
  /// Collective. For use until the next rebuild().
  Helmholtz(const Context& context, const HelmholtzForm& form)
      : Operator(create(context, form)), shift_(form.shift) {}

  double shift() const { return shift_; }

  /// Costs nothing.
  void set_shift(double shift) {
    detail::check(detail::api().space->set_shift(handle(), shift));
    shift_ = shift;
  }

  /// Collective. An independent copy that shares the geometry.
  Helmholtz with_shift(double shift) const {
    Helmholtz copy(coarsened(degree(), precision()));
    copy.set_shift(shift);
    return copy;
  }

private:
  explicit Helmholtz(const Operator& copy) : Operator(copy) {}

  static Operator create(const Context& context, const HelmholtzForm& form) {
    const auto or_null = [](const auto& values) { return values.empty() ? nullptr : &values[0]; };
    const weald_helmholtz record{sizeof record,
                                 form.components,
                                 form.diffusivity.constant,
                                 or_null(form.diffusivity.values),
                                 form.reaction.constant,
                                 or_null(form.reaction.values),
                                 or_null(form.transfer),
                                 or_null(form.fixed),
                                 form.shift};
    weald_operator* handle = nullptr;
    detail::check(detail::api().space->create_helmholtz(context.handle(), &record, &handle));
    return adopt(handle);
  }

  double shift_ = 0;
};

}  // namespace weald
