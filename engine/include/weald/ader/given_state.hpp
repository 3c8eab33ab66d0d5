// A state that the case gives by its primitives, at the start or on a boundary.
#pragma once

#include <algorithm>
#include <vector>

#include <weald/ader/equations.hpp>
#include <weald/ader/geometry.hpp>
#include <weald/formula.hpp>

namespace weald::ader {

/// Keep one for each thread.
class GivenState {
public:
  [[gnu::cold]] static void describe(Schema& schema, const std::vector<Quantity>& primitives,
                                     bool is_on_boundary) {
    for (const Quantity& quantity : primitives) {
      Schema::Option& option = schema.expression(quantity.name, quantity.description);
      if (is_on_boundary) option.on_boundary();
      if (quantity.kind == Quantity::positive) option.above(0);
      if (quantity.kind == Quantity::vector) option.per_dimension();
      if (quantity.kind != Quantity::positive) option.otherwise(0);
    }
  }

  [[gnu::cold]] GivenState(const Options& options, const Context& context,
                           const Equations& equations)
      : equations_(equations) {
    for (const Quantity& quantity : equations.primitives) {
      const Options given = options[quantity.name];
      for (int i = 0; i < quantity.components(equations.dimension); ++i) {
        const Options component = quantity.kind == Quantity::vector ? given.at(i) : given;
        formulas_.emplace_back(context, component.expression());
        quantities_.push_back(&quantity);
        uses_time_ = uses_time_ || formulas_.back().expression().uses_time();
        uses_geometry_ = uses_geometry_ || formulas_.back().uses_geometry();
      }
    }
  }

  bool uses_time() const { return uses_time_; }
  /// If not, its sampler need not be placed.
  bool uses_geometry() const { return uses_geometry_; }

  /// Writes the conserved variables at the sampler's points. Refuses what should be positive.
  void evaluate(Sampler& sampler, double time, double* q) {
    const int count = sampler.size();
    double* w = primitives_.reserve(equations_.variables * count);
    for (int c = 0; c < equations_.variables; ++c) {
      double* values = w + c * count;
      formulas_[c].evaluate(sampler, time, values);
      const double* least = std::min_element(values, values + count);
      if (quantities_[c]->kind == Quantity::positive && *least <= 0) {
        refuse(c, *least, position_of(sampler, static_cast<int>(least - values)), time);
      }
    }
    equations_.to_conserved(count, w, q);
    if (equations_.admits(count, q)) return;
    formulas_.back().expression().fail(
        "these values are too far apart for double precision: the state is no longer admissible "
        "once it is written in the conserved variables.");
  }

private:
  [[gnu::cold]] void refuse(int c, double value, const Point& position, double time) const {
    const Expression& expression = formulas_[c].expression();
    expression.fail(
        "the ", quantities_[c]->name, " must be positive, but is ", value,
        formulas_[c].uses_geometry() ? " at " + text_of(position, equations_.dimension) : "",
        expression.uses_time() ? concat(" when t = ", time) : "", ".");
  }

  const Equations& equations_;
  std::vector<Formula> formulas_;  // for each component, as is the next
  std::vector<const Quantity*> quantities_;
  bool uses_time_ = false;
  bool uses_geometry_ = false;
  Buffer primitives_;
};

}  // namespace weald::ader
