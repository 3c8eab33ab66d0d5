// Balancing domain decomposition by constraints (Dohrmann 2003).

#include <weald/weald.hpp>

#include "../../solver/substructures/sizing.hpp"
#include "../../solver/substructures/substructures.hpp"

namespace {

using substructures::Substructures;

class Bddc final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Exact solves on subdomains that are tied at corners and by means over edges and faces. "
        "Symmetric.");
    substructures::describe_subdomains(schema);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    return substructures::assess_subdomains(options, system);
  }

  Bddc(const weald::Options& options, const weald::Operator& op)
      : context_(op.context()), substructures_(options, op, Substructures::Schur::dropped) {}

  void apply(const weald::Vector& residual, weald::Vector& correction) override {
    const weald::Timer timer(context_, "bddc");
    substructures_.condense(residual, interface_);
    substructures_.solve_torn(interface_);
    substructures_.average(interface_);
    substructures_.extend(interface_, correction);
  }

private:
  weald::Context context_;
  Substructures substructures_;
  substructures::Torn interface_;
};

}  // namespace

WEALD_PLUGIN(Bddc, "bddc")
