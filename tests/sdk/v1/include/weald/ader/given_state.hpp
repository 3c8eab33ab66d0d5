// A state that the case gives by its primitives, at the start or on a boundary.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <weald/ader/equations.hpp>
#include <weald/ader/geometry.hpp>
#include <weald/formula.hpp>
#include <weald/schema.hpp>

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
      // A file may give it instead.
      if (quantity.kind == Quantity::positive && !is_on_boundary) option.optional();
    }
  }

  [[gnu::cold]] GivenState(const Options& options, const Context& context,
                           const Equations& equations)
      : options_(options), equations_(equations) {
    for (const Quantity& quantity : equations.primitives) {
      for (int i = 0; i < quantity.components(equations.dimension); ++i) {
        quantities_.push_back(&quantity);
        std::optional<Formula>& formula = formulas_.emplace_back();
        if (!options.has(quantity.name)) continue;
        const Options given = options[quantity.name];
        formula.emplace(context,
                        (quantity.kind == Quantity::vector ? given.at(i) : given).expression());
        uses_time_ = uses_time_ || formula->expression().uses_time();
        uses_geometry_ = uses_geometry_ || formula->uses_geometry();
      }
    }
  }

  /// Whether a component of the primitives has a value, and whether that is not just its default.
  bool has(int c) const { return formulas_[c].has_value(); }
  bool is_given(int c) const { return has(c) && !options_[quantities_[c]->name].is_default(); }

  [[gnu::cold]] void expect_whole() const {
    for (int c = 0; c < equations_.variables; ++c) {
      if (!has(c))
        options_.fail("this needs \"", quantities_[c]->name, "\". ", quantities_[c]->description);
    }
  }

  bool uses_time() const { return uses_time_; }
  /// If not, its sampler need not be placed.
  bool uses_geometry() const { return uses_geometry_; }

  /// Writes the conserved variables at the sampler's points. Refuses what should be positive.
  void evaluate(Sampler& sampler, double time, double* q) {
    const int count = sampler.size();
    double* w = primitives_.reserve(equations_.variables * count);
    for (int c = 0; c < equations_.variables; ++c)
      evaluate_primitive(c, sampler, time, w + c * count);
    equations_.to_conserved(count, w, q);
    if (equations_.admits(count, q)) return;
    formulas_.back()->expression().fail(
        "these values are too far apart for double precision: the state is no longer admissible "
        "once it is written in the conserved variables.");
  }

  void evaluate_primitive(int c, Sampler& sampler, double time, double* values) {
    formulas_[c]->evaluate(sampler, time, values);
    const double* least = std::min_element(values, values + sampler.size());
    if (quantities_[c]->kind == Quantity::positive && *least <= 0) {
      refuse(c, *least, position_of(sampler, static_cast<int>(least - values)), time);
    }
  }

private:
  [[gnu::cold]] void refuse(int c, double value, const Point& position, double time) const {
    const Expression& expression = formulas_[c]->expression();
    expression.fail(
        "the ", quantities_[c]->name, " must be positive, but is ", value,
        formulas_[c]->uses_geometry() ? " at " + text_of(position, equations_.dimension) : "",
        expression.uses_time() ? concat(" when t = ", time) : "", ".");
  }

  Options options_;
  const Equations& equations_;
  std::vector<std::optional<Formula>> formulas_;  // for each component, as is the next
  std::vector<const Quantity*> quantities_;
  bool uses_time_ = false;
  bool uses_geometry_ = false;
  Buffer primitives_;
};

}  // namespace weald::ader
