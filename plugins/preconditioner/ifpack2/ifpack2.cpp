// Incomplete factorisations and relaxations, from the Trilinos package Ifpack2.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "../../trilinos/parameters.hpp"
#include "../../trilinos/tpetra.hpp"

#pragma GCC visibility push(default)
#include <Ifpack2_Details_Factory_decl.hpp>
#include <Ifpack2_Parameters.hpp>
#pragma GCC visibility pop

#include <weald/algebraic_preconditioner.hpp>

namespace {

using Teuchos::ParameterList;
using trilinos::RCP;
using Factory =
    Ifpack2::Details::Factory<double, trilinos::Local, trilinos::Global, trilinos::Map::node_type>;

/// What a case has chosen, as Ifpack2 takes it.
class Method {
public:
  explicit Method(const weald::Options& options) : name_(options.text("method")) {
    const ParameterList given =
        trilinos::read_parameters(options["parameters"], valid_parameters(), "Ifpack2's " + name_);
    ParameterList own;
    if (name_ == "ilu") own.set("fact: iluk level-of-fill", 1);
    if (name_ == "ilut") own.set("fact: ilut level-of-fill", 3.0);
    if (name_ == "relaxation")
      own.set("relaxation: type", "Symmetric Gauss-Seidel").set("relaxation: use l1", true);
    if (name_ == "chebyshev") own.set("chebyshev: degree", 4);
    if (is_factorisation()) {
      // The mesh's numbering suits its SIMD batches, and would leave much fill out.
      settings_.set("schwarz: use reordering", true);
      // Each prescribed node is a graph of its own, and a search for its root costs all the rows.
      settings_.sublist("schwarz: reordering list")
          .set("order_method", "rcm")
          .set("root_method", "first");
      settings_.set("inner preconditioner name", name_ == "ilu" ? "RILUK" : "ILUT");
    }
    for (const auto& entry : given) {
      const std::string& key = entry.first;
      (key.rfind("schwarz:", 0) == 0 ? settings_ : own).setEntry(key, entry.second);
    }
    (is_factorisation() ? settings_.sublist("inner preconditioner parameters") : settings_)
        .setParameters(own);
  }

  bool is_factorisation() const { return name_ == "ilu" || name_ == "ilut"; }

  /// Collective.
  RCP<Factory::prec_type> set_up(const RCP<const trilinos::Matrix>& matrix) const {
    RCP<Factory::prec_type> inverse =
        Factory().create(is_factorisation() ? "schwarz" : name_, matrix);
    inverse->setParameters(settings_);
    std::srand(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): eigenvalue estimates must repeat
    inverse->initialize();
    inverse->compute();
    return inverse;
  }

private:
  ParameterList valid_parameters() const {
    ParameterList all;
    Ifpack2::getValidParameters(all);
    ParameterList valid;
    const auto take = [&](std::initializer_list<const char*> names) {
      for (const char* name : names) valid.setEntry(name, all.getEntry(name));
    };
    if (is_factorisation()) {
      take({"fact: absolute threshold", "fact: relative threshold", "fact: relax value"});
      valid.set("schwarz: overlap level", 0).set("schwarz: combine mode", "ZERO");
      valid.set("schwarz: use reordering", true);
    }
    if (name_ == "ilu") valid.set("fact: iluk level-of-fill", 1);
    if (name_ == "ilut")
      valid.set("fact: ilut level-of-fill", 1.0).set("fact: drop tolerance", 0.0);
    for (const auto& entry : all) {
      const std::string& key = entry.first;
      // The correction starts from zero, and no plugin writes files while it is set up.
      const bool is_withheld =
          key.find("zero starting") != std::string::npos || key.find("dump") != std::string::npos;
      if (key.rfind(name_ + ":", 0) == 0 && !is_withheld) valid.setEntry(key, entry.second);
    }
    return valid;
  }

  std::string name_;
  ParameterList settings_;
};

class Incomplete final : public weald::AlgebraicPreconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("An incomplete factorisation of each rank's rows, or a relaxation, by Ifpack2.");
    schema
        .choice("method",
                "ilu keeps fill up to a level (1), and ilut the largest entries. relaxation is a "
                "sweep of symmetric Gauss-Seidel, and chebyshev a polynomial of degree 4. All but "
                "ilut are symmetric.",
                {"ilu", "ilut", "relaxation", "chebyshev"})
        .otherwise("ilu");
    describe_matrix(schema, "low-order");
    schema
        .text("parameters",
              "Ifpack2's parameters for that method, as in {\"fact: iluk level-of-fill\": 2, "
              "\"schwarz: overlap level\": 1} or {\"relaxation: sweeps\": 3}.")
        .named()
        .otherwise("{}");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    const weald::Options given = options["parameters"];
    const Method method(options);
    try {
      method.set_up(trilinos::make_matrix(trilinos::trial_rows(20), trilinos::this_rank_alone()));
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      given.fail("Ifpack2 refused these parameters: ", trilinos::reason_of(error));
    }

    weald::Traits traits;
    const auto text = [&](const char* name) { return given.has(name) ? given.text(name) : ""; };
    if (options.text("method") == "ilut") traits.not_symmetric(options["method"], "the method ilu");
    if (trilinos::is_one_sided(text("relaxation: type"))) {
      traits.not_symmetric(given["relaxation: type"], "Symmetric Gauss-Seidel here");
    }
    const bool overlaps =
        given.has("schwarz: overlap level") &&
        trilinos::read_number<int>(given["schwarz: overlap level"], "a number") > 0;
    if (overlaps && weald::folded_name(text("schwarz: combine mode")) != "add") {
      traits.not_symmetric(given["schwarz: overlap level"], "add \"schwarz: combine mode\": ADD");
    }
    traits.bytes = (method.is_factorisation() ? 70 : 35) * entries_of(options, system);
    return traits;
  }

  Incomplete(const weald::Options& options, const weald::Operator& op)
      : AlgebraicPreconditioner(op) {
    const trilinos::Ranks ranks = trilinos::ranks_of(world());
    const RCP<const trilinos::Matrix> matrix = trilinos::make_matrix(rows_of(options, op), ranks);
    inverse_ = Method(options).set_up(matrix);
    b_ = Teuchos::rcp(new trilinos::MultiVector(matrix->getRowMap(), layout().components));
    x_ = Teuchos::rcp(new trilinos::MultiVector(matrix->getRowMap(), layout().components));
  }

private:
  void solve(weald::Span<const double> right_side, weald::Span<double> solution) override {
    trilinos::copy_in(right_side.data(), *b_);
    inverse_->apply(*b_, *x_);
    trilinos::copy_out(*x_, solution.data());
  }

  RCP<Factory::prec_type> inverse_;
  RCP<trilinos::MultiVector> b_, x_;
};

}  // namespace

WEALD_PLUGIN(Incomplete, "ifpack2")
