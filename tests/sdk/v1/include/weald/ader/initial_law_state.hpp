// The first state of a conservation law, from the case or from the file of `initial: {from: FILE}`.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <weald/ader/given_state.hpp>
#include <weald/initial_state.hpp>

namespace weald::ader {

/// A primitive is the case's, or else the file's, or else it follows from the file's conserved
/// variables, which are what an output stores by default.
class InitialLawState {
public:
  [[gnu::cold]] static void describe(Schema& schema, const std::vector<Quantity>& primitives) {
    GivenState::describe(schema, primitives, false);
    StoredState::describe(schema);
  }

  [[gnu::cold]] InitialLawState(const Options& initial, const Context& context,
                                const Equations& equations)
      : initial_(initial),
        context_(context),
        equations_(equations),
        given_(initial, context, equations),
        conserved_(names_of(equations.fields)),
        primitives_(names_of(equations.primitives)) {
    context.world().together([&] { check(open()); });
  }

  /// For evaluate().
  StoredState open() const { return {initial_, context_}; }

  /// Writes the conserved variables at the sampler's points.
  [[gnu::cold]] void evaluate(StoredState& stored, Sampler& sampler, double* q) {
    if (!stored.exists()) return given_.evaluate(sampler, 0, q);
    const int count = sampler.size();
    stored.move_to(sampler);
    // Beside a shock the stored polynomials overshoot.
    for (const bool is_nearest : {false, true}) {
      double* w = values_.reserve(equations_.variables * count);
      if (has_all_conserved(stored)) {
        std::fill_n(q, equations_.variables * count, 0.0);
        for (int c = 0; c < equations_.variables; ++c) {
          if (stored.has(conserved_[c])) stored.read(conserved_[c], q + c * count, is_nearest);
        }
        equations_.to_primitive(count, q, w);
      }
      for (int c = 0; c < equations_.variables; ++c) {
        if (given_.is_given(c) || (!stored.has(primitives_[c]) && !has_all_conserved(stored))) {
          given_.evaluate_primitive(c, sampler, 0, w + c * count);
        } else if (!has_all_conserved(stored)) {
          stored.read(primitives_[c], w + c * count, is_nearest);
        }
      }
      equations_.to_conserved(count, w, q);
      if (equations_.admits(count, q)) return;
    }
    stored.fail("its state near ", stored.text_of(0),
                " is not physical. If a lossy codec has made it ",
                "so, store the fields with a smaller tolerance.");
  }

private:
  std::vector<std::string> names_of(const std::vector<Quantity>& quantities) const {
    std::vector<std::string> names;
    for (const Quantity& quantity : quantities) {
      for (int i = 0; i < quantity.components(equations_.dimension); ++i) {
        names.push_back(quantity.kind == Quantity::vector ? concat(quantity.name, '_', "xyz"[i])
                                                          : quantity.name);
      }
    }
    return names;
  }

  bool has_all_conserved(const StoredState& stored) const {
    return std::all_of(conserved_.begin(), conserved_.end(), [&](const std::string& name) {
      return stored.has(name) || is_across(stored, name);
    });
  }

  /// Is it the third component of a vector in a 2D file?
  static bool is_across(const StoredState& stored, const std::string& name) {
    const std::size_t stem = name.rfind("_z");
    return stem != std::string::npos && !stored.has(name) &&
           stored.has(name.substr(0, stem) + "_y");
  }

  void check(const StoredState& stored) const {
    if (!stored.exists()) return given_.expect_whole();
    std::vector<std::string> left;
    for (int c = 0; c < equations_.variables; ++c) {
      if (!given_.is_given(c)) left.push_back(primitives_[c]);
      if (given_.has(c) || stored.has(primitives_[c]) || has_all_conserved(stored)) continue;
      stored.refuse_lack_of(primitives_[c]);
    }
    if (left.empty() || !has_all_conserved(stored)) stored.expect(left);
  }

  Options initial_;
  Context context_;
  const Equations& equations_;
  GivenState given_;
  std::vector<std::string> conserved_, primitives_;  // the components' names
  Buffer values_;
};

}  // namespace weald::ader
