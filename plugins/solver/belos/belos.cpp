// The Krylov methods of Trilinos, on weald's matrix-free operators and its preconditioners.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include <weald/weald.hpp>

#include "columns.hpp"
#include "method.hpp"
#include "residual_log.hpp"

namespace {

using belos::Columns;
using Problem = Belos::LinearProblem<double, Belos::MultiVec<double>, Belos::Operator<double>>;

/// A map from vector to vector as a Belos operator.
class Action final : public Belos::Operator<double> {
public:
  using Function = std::function<void(const weald::Vector&, weald::Vector&)>;

  explicit Action(Function function) : function_(std::move(function)) {}

  void Apply(const Columns::Base& input, Columns::Base& output,
             Belos::ETrans /*transpose*/) const override {
    try {
      for (int j = 0; j < input.GetNumberVecs(); ++j) {
        function_(Columns::of(input)[j], Columns::of(output)[j]);
      }
      ++calls_;
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  std::int64_t calls() const { return calls_; }

  /// Throws what the function threw, if anything. Belos may have replaced it with its own error.
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

private:
  Function function_;
  mutable std::int64_t calls_ = 0;
  mutable std::exception_ptr failure_;
};

double residual_norm(const weald::Operator& system, const weald::Vector& right_side,
                     const weald::Vector& solution) {
  weald::Vector residual = right_side.similar();
  system.apply(solution, residual);
  residual.add(-1, right_side);
  return residual.norm();
}

class BelosSolver final : public weald::Solver {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("A Krylov method from the Trilinos package Belos.");
    schema
        .choice("method",
                "gmres is flexible, and takes any preconditioner. cg and minres need a symmetric "
                "positive definite one. An iteration of bicgstab costs two of the others'.",
                {"gmres", "cg", "bicgstab", "minres"})
        .otherwise("gmres");
    schema.plugin("preconditioner", "Approximates the inverse of the operator.", "preconditioner")
        .otherwise("multigrid");
    schema
        .text("parameters",
              "Belos's parameters by name: for gmres, such as {Num Blocks: 50, Orthogonalization: "
              "DGKS}, where Num Blocks is the number of iterations between restarts (30); for cg, "
              "such as {Use Single Reduction: true}. When to stop is not among them: use "
              "tolerance and max_iterations.")
        .named()
        .otherwise("{}");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    const belos::Method checked(options);
    const std::string method = options.text("method");
    const weald::Options preconditioner = options["preconditioner"];
    if (method == "cg" || method == "minres") {
      return system.assess_symmetric(preconditioner, "Belos's " + method);
    }
    weald::Traits traits = system.assess(preconditioner);
    if (method == "bicgstab" && !traits.is_linear()) {
      weald::Options(traits.nonlinear.option)
          .fail(
              "bicgstab needs a preconditioner that is the same linear map in every iteration, and "
              "this one is not. Choose the method gmres.");
    }
    if (method == "gmres") traits.bytes += 20 * sizeof(double) * system.components * system.nodes;
    return traits;
  }

  BelosSolver(const weald::Options& options, const weald::Operator& op)
      : method_(options),
        preconditioner_(weald::make_preconditioner(options["preconditioner"], op)) {}

  weald::Progress solve(const weald::Operator& system, const weald::Vector& right_side,
                        weald::Vector& solution, const weald::Progress& goal) override {
    const double initial = right_side.norm();
    if (!std::isfinite(initial) || initial <= goal.residual || goal.iterations == 0) {
      return {0, initial};
    }

    const Action matrix([&](const auto& x, auto& y) { system.apply(x, y); });
    const Action inverse([&](const auto& r, auto& z) { preconditioner_->apply(r, z); });
    const Columns b(right_side);
    Columns x(solution);
    Problem problem(Teuchos::rcpFromRef(matrix), Teuchos::rcpFromRef(x), Teuchos::rcpFromRef(b));
    // From the right, so that the residual which Belos tests is that of the system itself.
    problem.setRightPrec(Teuchos::rcpFromRef(inverse));
    problem.setInitResVec(Teuchos::rcp(b.CloneCopy()));
    problem.setProblem();

    belos::ResidualLog log;
    const auto manager =
        method_.create(goal.residual / initial, goal.iterations,
                       listener().hear != nullptr ? log.parameters() : Teuchos::ParameterList());
    manager->setProblem(Teuchos::rcpFromRef(problem));
    try {
      const bool has_converged = manager->solve() == Belos::Converged;
      log.replay([&](double relative) { report(relative * initial); });
      if (has_converged) {
        return {manager->getNumIters(), manager->achievedTol() * initial};
      }
      return {manager->getNumIters(), residual_norm(system, right_side, solution)};
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const weald::Error&) {
      throw;
    } catch (const std::exception&) {
      matrix.rethrow_failure();
      inverse.rethrow_failure();
      // A breakdown or a NaN, which all ranks met in the same reduction.
      return {std::min(inverse.calls(), goal.iterations),
              residual_norm(system, right_side, solution)};
    }
  }

private:
  belos::Method method_;
  std::unique_ptr<weald::Preconditioner> preconditioner_;
};

}  // namespace

WEALD_PLUGIN(BelosSolver, "belos")
