// A linear system whose coefficients vary in space, but not in time:
//
//     dq/dt = R(x) terms(div F(q), grad u),
//
// where u is the first few variables of q, and F and `terms` are linear and the same everywhere.
// Its author writes a struct of static members, here for sound, with q = (velocity, -pressure):
//
//     template <int Dim>
//     struct Sound {
//       static constexpr int dimension = Dim;
//       static constexpr int variables = Dim + 1;
//       static constexpr int fluxes = Dim;      // the components of F along one axis
//       static constexpr int gradients = Dim;   // the components of u
//       static constexpr int coefficients = 2;  // of R: 1 / density, and the bulk modulus
//       static constexpr int impedances = 1;    // what a neighbour must know of them
//
//       flux(int axis, q) -> [fluxes]
//       terms(divergence, gradient /* [axis][component of u] */) -> [variables]
//       respond(coefficients, terms) -> [variables]           // the product with R
//       speed(coefficients) -> double     // of the fastest wave; it rises with each coefficient
//       impedance(coefficients) -> [impedances]               // none is negative
//       upwind(inside, outside, n) -> Contact                 // of two Sides; n is a unit normal
//       ghost(int condition, q, n) -> [variables]             // the state behind a boundary
//     };
//
// Each list is a std::array. The first three are templates on the type of a number, since the width
// of a SIMD pack follows the degree; the last two take Real. plugins/physics/elastic/law.hpp is a
// whole law, and linear_physics.hpp makes a physics of one.
//
// Either of F and u may hold all of the system. Where one part is the other's adjoint, as in any
// wave equation, the energy of the equations in space cannot grow on any mesh.
#pragma once

#include <weald/ader/law.hpp>

namespace weald::ader {

/// One element's values at some points of a face.
template <std::size_t variables, std::size_t impedances>
struct Side {
  Values<variables> q;
  Values<impedances> impedance;
};

/// The solution of a Riemann problem on the face itself.
template <std::size_t fluxes, std::size_t gradients>
struct Contact {
  Values<fluxes> flux;     ///< F . n
  Values<gradients> jump;  ///< u, less its value inside
};

}  // namespace weald::ader
