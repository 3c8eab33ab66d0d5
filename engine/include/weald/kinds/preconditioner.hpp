#pragma once

#include <memory>

#include <weald/plugin.hpp>

namespace weald {

/// Approximates the inverse of an operator. Constructed from (const Options&, const Operator&).
///
/// That operator and the vectors are in full precision. For restarts to be exact, a preconditioner
/// depends on its options and its operator alone, never on earlier calls.
class Preconditioner : public Plugin {
public:
  /// Collective. Overwrites `correction`.
  virtual void apply(const Vector& residual, Vector& correction) = 0;

  static constexpr const char* kind = "preconditioner";

  static weald_preconditioner_calls calls() {
    return {sizeof(weald_preconditioner_calls),
            [](void* self, const weald_vector* residual, weald_vector* correction) {
              return detail::with<Preconditioner>(self, [&](Preconditioner& it) {
                Vector result = Vector::borrow(correction);
                it.apply(Vector::borrow(residual), result);
              });
            }};
  }
};

/// Collective. Creates the preconditioner that an option chooses, for an operator of full
/// precision.
inline std::unique_ptr<Preconditioner> make_preconditioner(const Options& choice,
                                                           const Operator& served) {
  class Chosen final : public Preconditioner {
  public:
    Chosen(const Options& choice, const Operator& served) : plugin_(choice, served) {}

    void apply(const Vector& residual, Vector& correction) override {
      detail::check(plugin_.calls().apply(plugin_.self(), residual.handle(), correction.handle()));
    }

  private:
    detail::Nested<weald_preconditioner_calls> plugin_;
  };
  return std::make_unique<Chosen>(choice, served);
}

}  // namespace weald
