// A solver for weald: preconditioned steepest descent. Replace solve() with your own method.
#include <memory>

#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::Solver {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`. The engine adds
  // those that every solver has, such as `tolerance` and `max_iterations`.
  static void describe(weald::Schema& schema) {
    schema.summary("Steepest descent, for symmetric positive definite systems.");
    schema.plugin("preconditioner", "Turns each residual into a direction.", "preconditioner")
        .otherwise("multigrid");
  }

  // Optional. `weald check` calls it, so that a case is refused before anything is set up.
  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    return system.assess_symmetric(options["preconditioner"], "my-plugin");
  }

  // The engine makes a new solver whenever the mesh or the operator changes.
  MyPlugin(const weald::Options& options, const weald::Operator& op)
      : preconditioner_(weald::make_preconditioner(options["preconditioner"], op)),
        residual_(op.vector()),
        direction_(op.vector()),
        image_(op.vector()) {}

  // All ranks call this together; norm(), dot() and apply() send the messages. `solution` is zero.
  weald::Progress solve(const weald::Operator& system, const weald::Vector& right_side,
                        weald::Vector& solution, const weald::Progress& goal) override {
    residual_.assign(right_side);
    weald::Progress reached{0, residual_.norm()};
    while (reached.residual > goal.residual && reached.iterations < goal.iterations) {
      preconditioner_->apply(residual_, direction_);
      system.apply(direction_, image_);
      const double curvature = direction_.dot(image_);
      if (curvature <= 0) break;  // The engine reports a solve that ends short of its goal.
      const double length = direction_.dot(residual_) / curvature;
      solution.add(length, direction_);
      residual_.add(-length, image_);
      reached = {reached.iterations + 1, residual_.norm()};
      report(reached.residual);  // For `history: true`.
    }
    return reached;
  }

private:
  std::unique_ptr<weald::Preconditioner> preconditioner_;
  weald::Vector residual_;
  weald::Vector direction_;
  weald::Vector image_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
