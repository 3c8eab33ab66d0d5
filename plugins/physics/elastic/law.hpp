// Isotropic linear elasticity in velocity and stress, with plane strain in two dimensions:
//
//     density dv/dt = div stress
//     d stress/dt   = lambda (div v) I + mu (grad v + grad v^T)
#pragma once

#include <array>
#include <cmath>

#include <weald/ader/linear_law.hpp>

namespace elastic {

/// The place of the stress (i, j) in the order xx, yy, xy or xx, yy, zz, xy, xz, yz.
constexpr int stress_index(int dimension, int i, int j) {
  return i == j ? i : dimension + i + j - 1;
}

enum Coefficient { lightness, lambda, mu };  ///< the first is 1 / density
enum Condition { free_surface, rigid, absorbing, symmetry };

template <int Dim>
struct Law {
  static constexpr int dimension = Dim;
  static constexpr int stresses = Dim * (Dim + 1) / 2;
  static constexpr int variables = Dim + stresses;
  static constexpr int fluxes = Dim;
  static constexpr int gradients = Dim;
  static constexpr int coefficients = 3;
  static constexpr int impedances = 2;

  enum Wave { p_wave, s_wave };
  using Real = weald::ader::Real;
  using Side = weald::ader::Side<variables, impedances>;
  using Contact = weald::ader::Contact<fluxes, gradients>;

  template <class V>
  using State = std::array<V, variables>;
  template <class V>
  using Vector = std::array<V, Dim>;
  template <class V>
  using Material = std::array<V, coefficients>;

  /// The traction on a plane across `axis`.
  template <class V>
  [[gnu::always_inline]] static Vector<V> flux(int axis, const State<V>& q) {
    Vector<V> traction;
    for (int i = 0; i < Dim; ++i) traction[i] = q[Dim + stress_index(Dim, axis, i)];
    return traction;
  }

  /// The force, and the rate of strain with its shears doubled.
  template <class V>
  [[gnu::always_inline]] static State<V> terms(const Vector<V>& divergence,
                                               const std::array<Vector<V>, Dim>& gradient) {
    State<V> terms;
    for (int i = 0; i < Dim; ++i) {
      terms[i] = divergence[i];
      terms[Dim + i] = gradient[i][i];
      for (int j = 0; j < i; ++j) {
        terms[Dim + stress_index(Dim, i, j)] = gradient[i][j] + gradient[j][i];
      }
    }
    return terms;
  }
  static constexpr int volume_flops = stresses - Dim;

  /// Newton's law and Hooke's.
  template <class V>
  [[gnu::always_inline]] static State<V> respond(const Material<V>& material,
                                                 const State<V>& terms) {
    V swelling = terms[Dim];
    for (int i = 1; i < Dim; ++i) swelling += terms[Dim + i];
    const V tension = material[lambda] * swelling;
    const V twice_mu = material[mu] + material[mu];
    State<V> rate;
    for (int i = 0; i < Dim; ++i) {
      rate[i] = material[lightness] * terms[i];
      rate[Dim + i] = tension + twice_mu * terms[Dim + i];
    }
    for (int v = 2 * Dim; v < variables; ++v) rate[v] = material[mu] * terms[v];
    return rate;
  }
  static constexpr int respond_flops = 3 * Dim + 1 + stresses;

  static double speed(const Material<double>& material) {
    return std::sqrt(material[lightness] * (material[lambda] + 2 * material[mu]));
  }

  static std::array<double, impedances> impedance(const Material<double>& material) {
    const double density = 1 / material[lightness];
    return {std::sqrt(density * (material[lambda] + 2 * material[mu])),
            std::sqrt(density * material[mu])};
  }

  /// Godunov's flux: the velocity and the traction that both sides share once each has sent a wave
  /// back. All of the jump is first taken as a shear wave's, and its normal part is then put right.
  static Contact upwind(const Side& inside, const Side& outside, const Vector<Real>& n) {
    const Vector<Real> own = traction(inside.q, n);
    const Vector<Real> theirs = traction(outside.q, n);
    Vector<Real> slip;
    Vector<Real> pull;
    for (int i = 0; i < Dim; ++i) {
      slip[i] = outside.q[i] - inside.q[i];
      pull[i] = theirs[i] - own[i];
    }
    const Joint p(inside.impedance[p_wave], outside.impedance[p_wave]);
    const Joint s(inside.impedance[s_wave], outside.impedance[s_wave]);
    const Real opening = weald::ader::dot(slip, 0, n);
    const Real tension = weald::ader::dot(pull, 0, n);
    const Real speed = p.velocity(opening, tension) - s.velocity(opening, tension);
    const Real force = p.traction(opening, tension) - s.traction(opening, tension);
    Contact contact;
    for (int i = 0; i < Dim; ++i) {
      contact.jump[i] = s.velocity(slip[i], pull[i]) + speed * n[i];
      contact.flux[i] = own[i] + s.traction(slip[i], pull[i]) + force * n[i];
    }
    return contact;
  }
  static constexpr int upwind_flops = (2 * Dim + 2) * (2 * Dim - 1) + 13 * Dim + 24;

  /// Behind a wall lies the state's mirror image, and behind an absorbing boundary nothing moves.
  static State<Real> ghost(int condition, State<Real> q, const Vector<Real>& n) {
    if (condition == absorbing) return {};
    if (condition == symmetry) return reflected(q, n);
    for (int v = 0; v < variables; ++v) {
      if ((v < Dim) == (condition == rigid)) q[v] = -q[v];
    }
    return q;
  }

private:
  /// How the contact differs from the inside for one kind of wave, given the jumps across it.
  class Joint {
  public:
    /// Two fluids carry no shear wave. There the contact is the mean of the sides.
    Joint(Real inside, Real outside) {
      const Real sum = inside + outside;
      compliance_ = sum > 0 ? 1 / sum : Real{};
      share_ = sum > 0 ? outside * compliance_ : Real{} + 0.5;
      stiffness_ = inside * share_;
    }

    Real velocity(Real slip, Real pull) const { return share_ * slip + compliance_ * pull; }
    Real traction(Real slip, Real pull) const { return stiffness_ * slip + (1 - share_) * pull; }

  private:
    Real compliance_, share_, stiffness_;
  };

  static Vector<Real> traction(const State<Real>& q, const Vector<Real>& n) {
    Vector<Real> result;
    for (int i = 0; i < Dim; ++i) result[i] = weald::ader::dot(flux(i, q), 0, n);
    return result;
  }

  static State<Real> reflected(State<Real> q, const Vector<Real>& n) {
    const Real through = weald::ader::dot(q, 0, n);
    Vector<Real> shear = traction(q, n);
    const Real tension = weald::ader::dot(shear, 0, n);
    for (int i = 0; i < Dim; ++i) {
      q[i] -= 2 * through * n[i];
      shear[i] -= tension * n[i];
      for (int j = 0; j <= i; ++j) {
        q[Dim + stress_index(Dim, i, j)] -= 2 * (shear[i] * n[j] + shear[j] * n[i]);
      }
    }
    return q;
  }
};

}  // namespace elastic
