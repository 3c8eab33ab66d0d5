// A factorisation through Amesos2's interface.
#pragma once

#include <stdexcept>
#include <string>

#include "../../trilinos/parameters.hpp"
#include "../../trilinos/tpetra.hpp"

#pragma GCC visibility push(default)
#include <Amesos2_Factory.hpp>
#pragma GCC visibility pop

#include "factors.hpp"

namespace direct {

class AmesosFactors final : public Factors {
public:
  using Solver = Amesos2::Solver<trilinos::Matrix, trilinos::MultiVector>;

  AmesosFactors(const weald::Options& options, const weald::SparseRows& rows, int components)
      : matrix_(trilinos::make_matrix(rows, trilinos::this_rank_alone())),
        b_(matrix_->getRowMap(), components),
        x_(matrix_->getRowMap(), components),
        solver_(choose(options, matrix_)) {
    solver_->symbolicFactorization().numericFactorization();
  }

  /// The `method` with its `parameters`, not yet computed. Refuses bad ones.
  static Teuchos::RCP<Solver> choose(const weald::Options& options,
                                     const Teuchos::RCP<const trilinos::Matrix>& matrix) {
    const std::string method = options.text("method");
    if (!Amesos2::query(method)) {
      options["method"].fail("this Trilinos was built without ", method,
                             ". Choose the other method, or cg with multigrid.");
    }
    Teuchos::RCP<Solver> solver =
        Amesos2::create<trilinos::Matrix, trilinos::MultiVector>(method, matrix);
    const weald::Options given = options["parameters"];
    Teuchos::ParameterList valid = *solver->getValidParameters();
    const auto settings = Teuchos::parameterList("Amesos2");
    settings->sublist(solver->name())
        .setParameters(
            trilinos::read_parameters(given, valid.sublist(solver->name()), "Amesos2's " + method));
    try {
      solver->setParameters(settings);
    } catch (const std::logic_error& error) {
      given.fail("Amesos2 refused these parameters: ", trilinos::reason_of(error));
    }
    return solver;
  }

  void solve(double* values) override {
    trilinos::copy_in(values, b_);
    solver_->solve(&x_, &b_);
    trilinos::copy_out(x_, values);
  }

private:
  Teuchos::RCP<const trilinos::Matrix> matrix_;
  trilinos::MultiVector b_, x_;
  Teuchos::RCP<Solver> solver_;
};

}  // namespace direct
