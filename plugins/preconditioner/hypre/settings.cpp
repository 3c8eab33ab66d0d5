#include "settings.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <weald/suggest.hpp>

namespace hypre {
namespace {

/// hypre ignores many values that it does not know, so each parameter lists or bounds its own.
struct Parameter {
  const char* name;
  HYPRE_Int (*set_whole)(HYPRE_Solver, HYPRE_Int);
  HYPRE_Int (*set_real)(HYPRE_Solver, HYPRE_Real);
  double least;
  double most;
  std::vector<int> codes;
};

template <auto set>
Parameter whole(const char* name, int least, int most) {
  return {name, set, nullptr, static_cast<double>(least), static_cast<double>(most), {}};
}

template <auto set>
Parameter real(const char* name, double least, double most) {
  return {name, nullptr, set, least, most, {}};
}

template <auto set>
Parameter coded(const char* name, std::vector<int> codes) {
  return {name, set, nullptr, 0, 0, std::move(codes)};
}

const std::vector<Parameter>& parameters() {
  static const std::vector<Parameter> all{
      real<HYPRE_BoomerAMGSetStrongThreshold>("StrongThreshold", 0, 1),
      real<HYPRE_BoomerAMGSetMaxRowSum>("MaxRowSum", 0.01, 1),
      coded<HYPRE_BoomerAMGSetCoarsenType>("CoarsenType", {0, 1, 3, 6, 7, 8, 9, 10, 11}),
      coded<HYPRE_BoomerAMGSetMeasureType>("MeasureType", {0, 1}),
      whole<HYPRE_BoomerAMGSetMaxLevels>("MaxLevels", 1, 100),
      whole<HYPRE_BoomerAMGSetMaxCoarseSize>("MaxCoarseSize", 1, 100000),
      coded<HYPRE_BoomerAMGSetInterpType>("InterpType",
                                          {0, 3, 4, 5, 6, 7, 8, 9, 12, 13, 14, 16, 17, 18}),
      whole<HYPRE_BoomerAMGSetPMaxElmts>("PMaxElmts", 0, 1000),
      real<HYPRE_BoomerAMGSetTruncFactor>("TruncFactor", 0, 0.99),
      whole<HYPRE_BoomerAMGSetAggNumLevels>("AggNumLevels", 0, 100),
      whole<HYPRE_BoomerAMGSetNumPaths>("NumPaths", 1, 100),
      coded<HYPRE_BoomerAMGSetAggInterpType>("AggInterpType", {1, 2, 3, 4, 5, 6, 7}),
      whole<HYPRE_BoomerAMGSetAggPMaxElmts>("AggPMaxElmts", 0, 1000),
      real<HYPRE_BoomerAMGSetAggTruncFactor>("AggTruncFactor", 0, 0.99),
      real<HYPRE_BoomerAMGSetNonGalerkinTol>("NonGalerkinTol", 0, 1),
      coded<HYPRE_BoomerAMGSetCycleType>("CycleType", {1, 2}),
      whole<HYPRE_BoomerAMGSetMaxIter>("MaxIter", 1, 100),
      coded<HYPRE_BoomerAMGSetRelaxType>("RelaxType", {0, 3, 4, 6, 7, 8, 13, 14, 16, 18}),
      coded<HYPRE_BoomerAMGSetRelaxOrder>("RelaxOrder", {0, 1}),
      whole<HYPRE_BoomerAMGSetNumSweeps>("NumSweeps", 1, 100),
      real<HYPRE_BoomerAMGSetRelaxWt>("RelaxWt", 0.01, 2),
      real<HYPRE_BoomerAMGSetOuterWt>("OuterWt", 0.01, 2),
      whole<HYPRE_BoomerAMGSetChebyOrder>("ChebyOrder", 1, 4),
      real<HYPRE_BoomerAMGSetChebyFraction>("ChebyFraction", 0.001, 1),
      whole<HYPRE_BoomerAMGSetPrintLevel>("PrintLevel", 0, 3)};
  return all;
}

/// So that strong_threshold and "strong threshold" are StrongThreshold too.
std::string letters_of(const std::string& name) {
  std::string letters = weald::folded_name(name);
  const auto is_gap = [](char letter) { return letter == '-' || letter == ' '; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_gap), letters.end());
  return letters;
}

const Parameter& find_parameter(const std::string& name, const weald::Options& value) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters()) {
    if (letters_of(parameter.name) == letters_of(name)) return parameter;
    names.emplace_back(parameter.name);
  }
  value.fail("BoomerAMG has no parameter \"", name, "\" that a case can set.",
             weald::suggestion(name, names));
}

double read_value(const Parameter& parameter, const weald::Options& option) {
  const double value = option.number();
  if (!parameter.codes.empty()) {
    std::vector<std::string> codes;
    for (const int code : parameter.codes) {
      if (code == value) return value;
      codes.push_back(std::to_string(code));
    }
    option.fail("expected one of ", weald::join(codes, ", "), ", but found ", value, ".");
  }
  const bool is_whole = parameter.set_whole != nullptr;
  if (value < parameter.least || value > parameter.most ||
      (is_whole && value != std::floor(value))) {
    option.fail("expected a ", is_whole ? "whole " : "", "number from ", parameter.least, " to ",
                parameter.most, ", but found ", value, ".");
  }
  return value;
}

}  // namespace

// HMIS coarsening with extended+i interpolation, and l1 Gauss-Seidel, which converges on any
// partition: forward on the way down, and backward on the way up.
Settings::Settings(const weald::Options& given)
    : values_{{"StrongThreshold", 0.25}, {"CoarsenType", 10}, {"InterpType", 6}, {"PMaxElmts", 4},
              {"MaxCoarseSize", 1},      {"MaxLevels", 50},   {"MaxIter", 1}} {
  for (std::size_t i = 0; i < given.size(); ++i) {
    const weald::Options value = given.at(i);
    const Parameter& parameter = find_parameter(given.key(i), value);
    if (!given_.emplace(parameter.name, value).second)
      value.fail(parameter.name, " is given twice. Keep one.");
    values_[parameter.name] = read_value(parameter, value);
  }
}

void Settings::apply_to(HYPRE_Solver solver) const {
  constexpr int down = 1, up = 2, coarsest = 3;
  HYPRE_BoomerAMGSetTol(solver, 0);
  HYPRE_BoomerAMGSetCycleRelaxType(solver, 13, down);
  HYPRE_BoomerAMGSetCycleRelaxType(solver, 14, up);
  for (const Parameter& parameter : parameters()) {
    const auto value = values_.find(parameter.name);
    if (value == values_.end()) continue;
    if (parameter.set_whole != nullptr) {
      parameter.set_whole(solver, static_cast<HYPRE_Int>(value->second));
    } else {
      parameter.set_real(solver, value->second);
    }
  }
  // hypre's elimination would make a communicator of its own, where the loss of a rank goes
  // unnoticed. On one row, a sweep is exact too.
  HYPRE_BoomerAMGSetCycleRelaxType(solver, 8, coarsest);
}

void Settings::judge_symmetry(weald::Traits& traits) const {
  const auto relaxation = given_.find("RelaxType");
  if (relaxation == given_.end()) return;
  const double type = relaxation->second.number();
  if (type == 3 || type == 4 || type == 13 || type == 14) {
    traits.not_symmetric(relaxation->second, "the RelaxType 8");
  }
}

}  // namespace hypre
