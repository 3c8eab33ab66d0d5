// A forcing for weald: the drag of a porous medium. Replace add() with your own force.
#include <cstddef>
#include <vector>

#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::Forcing {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`.
  static void describe(weald::Schema& schema) {
    schema.summary("Slows the flow in proportion to its velocity.");
    schema.number("rate", "The drag for each unit of velocity.").at_least(0).otherwise(1);
  }

  // There are no elements yet. Override rebuild() for what depends on them.
  MyPlugin(const weald::Options& options, const weald::Context& context)
      : mesh_(context.mesh()), space_(context.space()), rate_(options.number("rate")) {}

  // Both the velocity and the force of an element are laid out [component][node].
  // mesh_.coordinates() gives the nodes' positions in the same way.
  void add(double /*time*/, const weald::Vector& velocity,
           const weald::ElementForces& forces) override {
    std::vector<double> local(forces.width());
    for (int element = 0; element < mesh_.element_count(); ++element) {
      space_.gather(velocity, element, local.data());
      for (std::size_t i = 0; i < local.size(); ++i) forces[element][i] -= rate_ * local[i];
    }
  }

  // The force is explicit, so the flow must keep its steps short beside 1 / rate.
  double damping_rate() override { return rate_; }

private:
  weald::Mesh mesh_;
  weald::Space space_;
  double rate_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
