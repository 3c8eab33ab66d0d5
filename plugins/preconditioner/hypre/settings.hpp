// BoomerAMG's parameters by name. hypre itself has only a function for each.
#pragma once

#include <HYPRE_parcsr_ls.h>

#include <map>
#include <string>

#include <weald/assessment.hpp>

namespace hypre {

class Settings {
public:
  /// weald's defaults, overridden by the `parameters` that the case gives. Refuses bad ones.
  explicit Settings(const weald::Options& given);

  void apply_to(HYPRE_Solver solver) const;

  /// Notes in `traits` the parameter, if any, that makes the cycle unsymmetric.
  void judge_symmetry(weald::Traits& traits) const;

private:
  std::map<std::string, double> values_;
  std::map<std::string, weald::Options> given_;
};

}  // namespace hypre
