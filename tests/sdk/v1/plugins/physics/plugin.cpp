// Shallow water over a flat bed: a whole physics from a flux and its wave speeds.
//
// The scheme, its limiter, the boundaries, threads, adaptation and restarts come with
// ConservationLaw. <weald/ader/law.hpp> lists what else a law may give, such as a source.

#include <array>

#include <weald/ader/conservation_law.hpp>

namespace {

using weald::ader::Quantity;
using weald::ader::Real;  // one number at several points at once
using weald::ader::Values;

template <int dimension>
class MyPlugin {
public:
  using State = Values<1 + dimension>;

  /// The parts of a state, in order. The limiter keeps positive what is declared so, and a wall
  /// mirrors the vectors.
  static constexpr std::array fields{
      Quantity{"depth", "Of the water.", Quantity::positive},
      Quantity{"discharge", "The depth times the velocity.", Quantity::vector}};

  static void describe(weald::Schema& schema) {
    schema.summary("The shallow-water equations over a flat bed.");
    schema.number("gravity", "Its acceleration.").above(0).otherwise(9.81);
  }

  explicit MyPlugin(const weald::Options& options) : gravity_(options.number("gravity")) {}

  /// F(q) . n
  State flux(const State& q, const Values<dimension>& n) const {
    const Real through = weald::ader::dot(q, 1, n) / q[0];
    const Real thrust = gravity_ * q[0] * q[0] / 2;
    State flux;
    flux[0] = through * q[0];
    for (int i = 0; i < dimension; ++i) flux[1 + i] = through * q[1 + i] + thrust * n[i];
    return flux;
  }

  /// The slowest and the fastest wave along the unit vector n.
  weald::ader::Speeds speeds(const State& q, const Values<dimension>& n) const {
    const Real through = weald::ader::dot(q, 1, n) / q[0];
    const Real celerity = weald::ader::sqrt(gravity_ * q[0]);
    return {through - celerity, through + celerity};
  }

private:
  double gravity_;
};

}  // namespace

WEALD_PLUGIN(weald::ader::ConservationLaw<MyPlugin>, "my-plugin")
