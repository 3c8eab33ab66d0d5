// The solid or the fluid that the waves cross, as a case gives it.
#pragma once

#include <weald/formula.hpp>
#include <weald/schema.hpp>

namespace elastic {

class Material {
public:
  static void describe(weald::Schema& schema);

  Material(const weald::Options& options, const weald::Context& context);

  /// Writes the law's [coefficient][point]. Refuses what no material has, and says where.
  void evaluate(weald::Sampler& sampler, double* coefficients);

private:
  weald::Formula density_, p_speed_, s_speed_;
};

}  // namespace elastic
