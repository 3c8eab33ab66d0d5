// Belos's solver for the method and the parameters that a case chooses.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

#include "../../trilinos/parameters.hpp"

#pragma GCC visibility push(default)
#include <BelosSolverFactory.hpp>
#include <Teuchos_oblackholestream.hpp>
#pragma GCC visibility pop

#include <weald/options.hpp>

namespace belos {

using Manager = Belos::SolverManager<double, Belos::MultiVec<double>, Belos::Operator<double>>;

class Method {
public:
  explicit Method(const weald::Options& options) {
    const std::string method = options.text("method");
    name_ = method == "cg" || method == "gmres" ? "block " + method : method;
    settings_.set("Output Stream", Teuchos::RCP<std::ostream>(new Teuchos::oblackholestream));
    if (method == "gmres") {
      settings_.set("Flexible Gmres", true);
      settings_.set("Num Blocks", restart_length);
      settings_.set("Maximum Restarts", std::numeric_limits<int>::max());
    }

    const weald::Options given = options["parameters"];
    Teuchos::ParameterList valid = *create(1, 1)->getValidParameters();
    for (const char* name : withheld) valid.remove(name, false);
    settings_.setParameters(trilinos::read_parameters(given, valid, "Belos's " + method));
    try {
      create(1, 1);
    } catch (const std::logic_error& error) {
      given.fail("Belos refused these parameters: ", trilinos::reason_of(error));
    }
  }

  /// A solver without a past, which stops once the residual has fallen by `reduction`.
  Teuchos::RCP<Manager> create(double reduction, std::int64_t iterations,
                               const Teuchos::ParameterList& further = {}) const {
    const auto settings = Teuchos::parameterList(settings_);
    settings->setParameters(further);
    settings->set("Convergence Tolerance", reduction);
    // Belos never notices that it has stalled. The caller does, and otherwise calls it again.
    const std::int64_t most = settings->isParameter("Num Blocks")
                                  ? std::int64_t{10} * settings->get<int>("Num Blocks")
                                  : longest_call;
    settings->set("Maximum Iterations",
                  static_cast<int>(std::min({iterations, most, longest_call})));
    return Belos::BelosSolverFactory().create(name_, settings);
  }

private:
  static constexpr int restart_length = 30;
  static constexpr std::int64_t longest_call = 10000;

  /// These decide when to stop, which is the caller's part, or serve several right sides or a log.
  static constexpr std::array withheld = {"Convergence Tolerance",
                                          "Maximum Iterations",
                                          "Implicit Residual Scaling",
                                          "Explicit Residual Scaling",
                                          "Residual Scaling",
                                          "Residual Norm",
                                          "Block Size",
                                          "Adaptive Block Size",
                                          "Deflation Quorum",
                                          "Verbosity",
                                          "Output Style",
                                          "Output Frequency",
                                          "Show Maximum Residual Norm Only",
                                          "Timer Label"};

  std::string name_;
  Teuchos::ParameterList settings_;
};

}  // namespace belos
