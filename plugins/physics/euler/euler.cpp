// The Euler equations of an ideal gas. <weald/ader/conservation_law.hpp> brings the scheme.

#include <array>

#include <weald/ader/conservation_law.hpp>

namespace {

using weald::ader::Quantity;
using weald::ader::Real;
using weald::ader::Speeds;
using weald::ader::Values;

template <int dimension>
class Euler {
public:
  using State = Values<dimension + 2>;
  using Vector = Values<dimension>;

  static constexpr std::array fields{
      Quantity{"density", "The mass in a unit of volume."},
      Quantity{"momentum", "The density times the velocity.", Quantity::vector},
      Quantity{"energy", "Internal and kinetic, in a unit of volume."}};
  static constexpr std::array primitives{
      Quantity{"density", "The mass in a unit of volume.", Quantity::positive},
      Quantity{"velocity", "Of the gas.", Quantity::vector},
      Quantity{"pressure", "The absolute pressure.", Quantity::positive}};

  static void describe(weald::Schema& schema) {
    schema.summary("An ideal gas without viscosity, shocks included, by ADER-DG of degree 1 to 9.");
    schema.number("gamma", "The ratio of the specific heats.").above(1).otherwise(1.4);
  }

  explicit Euler(const weald::Options& options)
      : gamma_(options.number("gamma")), heat_capacity_(1 / (gamma_ - 1)) {}

  State primitive(const State& q) const {
    const Real volume = 1 / q[0];
    State w = q;
    Real kinetic{};
    for (int i = 1; i <= dimension; ++i) {
      w[i] = volume * q[i];
      kinetic += w[i] * q[i];
    }
    w[last] = (gamma_ - 1) * (q[last] - kinetic / 2);
    return w;
  }

  State conserved(const State& w) const {
    State q = w;
    q[last] = heat_capacity_ * w[last];
    for (int i = 1; i <= dimension; ++i) {
      q[i] = w[0] * w[i];
      q[last] += q[i] * w[i] / 2;
    }
    return q;
  }

  State flux(const State& q, const Vector& n) const {
    const State w = primitive(q);
    const Real through = weald::ader::dot(w, 1, n);
    State flux;
    flux[0] = through * q[0];
    for (int i = 1; i <= dimension; ++i) flux[i] = through * q[i] + w[last] * n[i - 1];
    flux[last] = through * (q[last] + w[last]);
    return flux;
  }

  Speeds speeds(const State& q, const Vector& n) const {
    const State w = primitive(q);
    const Real through = weald::ader::dot(w, 1, n);
    const Real sound = weald::ader::sqrt(gamma_ * w[last] * (1 / q[0]));
    return {through - sound, through + sound};
  }

  /// HLLC (Toro, Spruce and Speares 1994). It damps the contact and shear waves at their own speed
  /// and not at that of sound, without which the even degrees lose half an order.
  State riemann(const State& left, const State& right, const Vector& n) const {
    const Speeds of_left = speeds(left, n);
    const Speeds of_right = speeds(right, n);
    const Side a = side(left, weald::ader::min(of_left.lowest, of_right.lowest), n);
    const Side b = side(right, weald::ader::max(of_left.highest, of_right.highest), n);
    const Real contact =
        (b.pressure - a.pressure + a.swept * a.through - b.swept * b.through) / (a.swept - b.swept);

    State q;
    for (int c = 0; c <= last; ++c) q[c] = contact >= 0 ? left[c] : right[c];
    const Real wave = contact >= 0 ? a.wave : b.wave;
    const Side upwind = side(q, wave, n);
    const Real star_pressure = upwind.pressure + upwind.swept * (contact - upwind.through);
    const Real share = 1 / (wave - contact);
    const State outer = flux(q, n);
    State star;
    for (int c = 0; c <= last; ++c) {
      star[c] = contact * (wave * q[c] - outer[c]);
      if (c > 0) star[c] += wave * star_pressure * (c == last ? contact : n[c - 1]);
      star[c] = a.wave < 0 && b.wave > 0 ? share * star[c] : outer[c];
    }
    return star;
  }

private:
  static constexpr int last = dimension + 1;

  /// One side of a Riemann problem, and the outer wave that runs into it.
  struct Side {
    Real wave;
    Real through;
    Real pressure;
    Real swept;  ///< the mass that crosses the wave
  };

  Side side(const State& q, Real wave, const Vector& n) const {
    const State w = primitive(q);
    const Real through = weald::ader::dot(w, 1, n);
    return {wave, through, w[last], q[0] * (wave - through)};
  }

  double gamma_;
  double heat_capacity_;  // 1 / (gamma - 1)
};

}  // namespace

WEALD_PLUGIN(weald::ader::ConservationLaw<Euler>, "euler")
