// A preconditioner for weald: damped Jacobi sweeps. Replace apply() with your own method.
#include <cstdint>

#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::Preconditioner {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`.
  static void describe(weald::Schema& schema) {
    schema.summary("Sweeps of damped Jacobi iteration, starting from zero.");
    schema.integer("sweeps", "How many sweeps to make.").at_least(1).otherwise(2);
    schema.number("damping", "Scales each sweep's correction.").above(0).otherwise(0.5);
  }

  // The engine makes a new preconditioner whenever the mesh or the operator changes, so do the
  // set-up here. weald/operator.hpp lists what else an operator can give, such as its rows.
  MyPlugin(const weald::Options& options, const weald::Operator& op)
      : operator_(op),
        sweeps_(options.integer("sweeps")),
        weights_(op.inverse_diagonal()),
        change_(op.vector()) {
    weights_.scale(options.number("damping"));
  }

  // All ranks call this together. For restarts to be exact, it must not depend on earlier calls.
  void apply(const weald::Vector& residual, weald::Vector& correction) override {
    correction.assign_product(weights_, residual);
    for (std::int64_t sweep = 1; sweep < sweeps_; ++sweep) {
      operator_.apply(correction, change_);
      change_.assign({1.0 * residual, -1.0 * change_});
      change_.assign_product(weights_, change_);
      correction.add(1.0, change_);
    }
  }

private:
  weald::Operator operator_;
  std::int64_t sweeps_;
  weald::Vector weights_;
  weald::Vector change_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
