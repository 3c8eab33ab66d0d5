#pragma once

#include <cstdint>
#include <memory>

#include <weald/plugin.hpp>

namespace weald {

/// How far an iteration has come, or may go.
struct Progress {
  std::int64_t iterations;
  double residual;  ///< its 2-norm
};

/// Solves linear systems. Constructed from (const Options&, const Operator&), where the operator
/// is the one to build a preconditioner from.
///
/// The caller sees to tolerances, first guesses, boundary values and the null space, checks the
/// true residual, and reports failure. So a solver only iterates.
class Solver : public Plugin {
public:
  /// Collective. Starts from `solution`, which is zero, and stops when it reaches either part of
  /// `goal` or can get no further. `system` may differ a little from the constructor's operator.
  virtual Progress solve(const Operator& system, const Vector& right_side, Vector& solution,
                         const Progress& goal) = 0;

  /// Who hears report() from now on. A solver that hands its whole task to another passes its own
  /// listener() on.
  void report_to(weald_listener listener) { listener_ = listener; }
  weald_listener listener() const { return listener_; }

  /// Call it after each iteration with the residual's 2-norm, for the option `history`.
  void report(double residual) const {
    if (listener_.hear != nullptr) listener_.hear(listener_.user, residual);
  }

  static constexpr const char* kind = "solver";

  static weald_solver_calls calls() {
    return {sizeof(weald_solver_calls),
            [](void* self, weald_operator* system, const weald_vector* right_side,
               weald_vector* solution, const weald_progress* goal, weald_listener listener,
               weald_progress* reached) {
              return detail::with<Solver>(self, [&](Solver& it) {
                it.report_to(listener);
                Vector result = Vector::borrow(solution);
                const Progress end = it.solve(Operator::borrow(system), Vector::borrow(right_side),
                                              result, {goal->iterations, goal->residual});
                reached->iterations = end.iterations;
                reached->residual = end.residual;
              });
            }};
  }

private:
  weald_listener listener_{};
};

/// Collective. Creates the solver that an option chooses.
inline std::unique_ptr<Solver> make_solver(const Options& choice, const Operator& served) {
  class Chosen final : public Solver {
  public:
    Chosen(const Options& choice, const Operator& served) : plugin_(choice, served) {}

    Progress solve(const Operator& system, const Vector& right_side, Vector& solution,
                   const Progress& goal) override {
      const weald_progress limit{sizeof limit, goal.iterations, goal.residual};
      auto reached = detail::blank<weald_progress>();
      detail::check(plugin_.calls().solve(plugin_.self(), system.handle(), right_side.handle(),
                                          solution.handle(), &limit, listener(), &reached));
      return {reached.iterations, reached.residual};
    }

  private:
    detail::Nested<weald_solver_calls> plugin_;
  };
  return std::make_unique<Chosen>(choice, served);
}

}  // namespace weald
