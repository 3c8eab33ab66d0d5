// A validated case with its coarse mesh and its physics, before there are any elements.
#pragma once

#include <deque>

#include "case/case.hpp"
#include "case/catalog.hpp"
#include "observe/journal.hpp"
#include "plugin/derived_fields.hpp"
#include "plugin/host.hpp"
#include "plugin/instance.hpp"
#include "resilience/policy.hpp"
#include "run/clock.hpp"
#include "run/identity.hpp"
#include "run/request.hpp"

namespace weald::engine {

class Problem {
public:
  /// The case with changes that a running job can take.
  struct Revision {
    Case source;
    const Value* root;
    TimeLimits time;
  };

  /// Collective. The root reads the case for all.
  Problem(const World& world, const Request& request, Journal& journal);

  Host& host() { return host_; }
  const Case& source() const { return cases_.back(); }
  const Value& root() const { return *root_; }
  const CoarseMesh& coarse() const { return host_.coarse.value(); }
  int degree() const { return host_.degree; }
  const Instance<weald_physics_calls>& physics() const { return physics_; }
  bool is_steady() const { return physics_.calls().is_steady != 0; }
  bool is_discontinuous() const { return host_.state.is_discontinuous(); }
  /// Of one scalar field, in a large mesh.
  int unknowns_per_element() const {
    return power(degree() + (is_discontinuous() ? 1 : 0), coarse().dimension());
  }
  const TimeLimits& time() const { return time_; }
  Policy policy() const { return Policy::read(root()["resilience"]); }

  /// Collective. How fast the latest step changed the solution, if `limits` ask for that.
  std::optional<double> change(const TimeLimits& limits) const;

  /// Collective.
  weald_pace pace() const;
  /// Refuses a step of length `dt` that the physics knows to be unstable: as bad input if it is the
  /// first.
  void expect_stable(double dt, const weald_pace& pace, bool is_first) const;

  /// Once the outputs have published their fields too: resolves the case's own.
  void bind_fields();

  const Identity& identity() const { return identity_; }

  /// Collective. Throws bad input, on all ranks, if the overrides are faulty or cannot be taken.
  Revision revised(const std::filesystem::path& case_file,
                   const std::vector<std::string>& overrides) const;
  void adopt(Revision revision);

private:
  Case read(const std::filesystem::path& case_file, const std::vector<std::string>& overrides,
            const std::optional<std::string>& known_text = std::nullopt) const;
  const Value& validate(Case& source);
  void expect_vectors_can_cross() const;

  bool is_confined_;
  Catalog catalog_;
  std::deque<Case> cases_;  // every revision, since plugins hold on to their options
  Host host_;
  const Value* root_;
  Instance<weald_physics_calls> physics_;
  DerivedFields derived_fields_;
  TimeLimits time_;
  Identity identity_;
};

}  // namespace weald::engine
