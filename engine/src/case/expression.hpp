// An expression of the case, evaluated on many points at once.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <weald/error.hpp>

#include "case/input_errors.hpp"

namespace weald::engine {

struct Term;

/// Cheap to copy. Any number of threads may evaluate it at once.
class Expression {
public:
  Expression(std::shared_ptr<const Term> term, Site site);

  /// The names it uses other than `t`, directly or through parameters, in alphabetical order.
  const std::vector<std::string>& variables() const;
  bool uses_time() const;
  bool is_constant() const;
  /// The value of an expression that `is_constant`.
  double constant() const;

  /// `inputs` holds an array of `count` numbers for each of `variables()`. A result that is not
  /// finite throws: as bad input that names the point, or as a failure of the numerics if an input
  /// was not finite either. Allocates only on a thread's first use.
  void evaluate(std::size_t count, const double* const* inputs, double time, double* out) const;

  /// Throws bad input, located at the expression.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... message) const {
    raise_keyed_fault(site(), concat(message...));
  }

  const Term& term() const;

private:
  struct State;

  const Site& site() const;
  [[noreturn]] void fail_at_point(const double* const* inputs, std::size_t point,
                                  double time) const;

  std::shared_ptr<State> state_;
};

}  // namespace weald::engine
