// The boundary conditions of a conservation law, as the states beyond the faces.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <weald/ader/given_state.hpp>

namespace weald::ader {

/// On the points of one rule. Keep one for each thread.
class Boundaries {
public:
  enum class Kind { wall, outflow, given };

  [[gnu::cold]] static void describe(Schema& schema, const std::vector<Quantity>& primitives) {
    const auto conditions = [&](Schema& condition) {
      condition.choice("word",
                       "`wall`: nothing passes, and the flow slides along it. `outflow`: waves "
                       "leave, and what enters continues the state inside.",
                       {"wall", "outflow"});
      condition.group("state",
                      "The state outside, which may depend on t. Only its waves that run inwards "
                      "take effect, so it serves as an inlet or a far field at any speed.",
                      [&](Schema& keys) { GivenState::describe(keys, primitives, true); });
      condition.group("typed", "The same as the word alone.", [](Schema& keys) {
        keys.choice("type", "The condition.", {"wall", "outflow"});
      });
    };
    schema.either("boundary", "A condition for each boundary, or for `default`.", conditions)
        .per_boundary();
  }

  [[gnu::cold]] Boundaries(const Options& options, const Context& context,
                           const Equations& equations, const Rule& rule)
      : mesh_(context.mesh()), equations_(equations) {
    for (const Options condition : options["boundary"]) {
      const std::string form = condition.alternative();
      if (form == "state") {
        kinds_.push_back(Kind::given);
        states_.push_back(std::make_unique<GivenState>(condition, context, equations));
        uses_time_ = uses_time_ || states_.back()->uses_time();
      } else {
        const std::string word = form == "word" ? condition.text() : condition.text("type");
        kinds_.push_back(word == "wall" ? Kind::wall : Kind::outflow);
        states_.emplace_back();
      }
    }
    for (int face = 0; face < 2 * equations.dimension; ++face) {
      samplers_.push_back(Sampler::of_face(equations.dimension, mesh_.degree(), rule, face));
    }
  }

  Kind kind(int boundary) const { return kinds_[boundary]; }
  bool uses_time() const { return uses_time_; }
  bool uses_time(int boundary) const { return states_[boundary] && states_[boundary]->uses_time(); }

  /// Of a boundary whose state is given.
  void given(const BoundaryFace& at, double time, double* outside) {
    GivenState& state = *states_[at.boundary];
    if (state.uses_geometry()) mesh_.place(samplers_[at.face], at.element);
    state.evaluate(samplers_[at.face], time, outside);
  }

  /// Of any boundary.
  void beyond(const BoundaryFace& at, double time, Terms normals, const double* inside,
              double* outside) {
    const int count = samplers_[at.face].size();
    if (kind(at.boundary) == Kind::given) {
      given(at, time, outside);
    } else if (kind(at.boundary) == Kind::wall) {
      equations_.reflect(count, inside, normals, outside);
    } else {
      std::copy_n(inside, equations_.variables * count, outside);
    }
  }

private:
  Mesh mesh_;
  const Equations& equations_;
  std::vector<Kind> kinds_;
  std::vector<std::unique_ptr<GivenState>> states_;
  std::vector<Sampler> samplers_;
  bool uses_time_ = false;
};

}  // namespace weald::ader
