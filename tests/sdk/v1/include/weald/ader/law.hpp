// A conservation law, dq/dt + div F(q) = S(q, x, t), as its author writes it:
//
//     template <int dimension>
//     struct Burgers {
//       using State = Values<1>;
//       static constexpr std::array fields{Quantity{"u", "What is carried."}};
//       static void describe(Schema& schema);
//       explicit Burgers(const Options& options);
//       State flux(const State& q, const Values<dimension>& n) const;  // F(q) . n, for any n
//       Speeds speeds(const State& q, const Values<dimension>& n) const;  // for n of length one
//     };
//
// It may also have any of these.
//
//     static constexpr std::array primitives{...};  // what a case gives, if not the fields,
//     State primitive(const State& q) const;        // with the conversions
//     State conserved(const State& w) const;
//     State source(const State& q, const Values<dimension>& x, double time) const;
//     State riemann(const State& left, const State& right, const Values<dimension>& n) const;
//     State reflected(const State& q, const Values<dimension>& n) const;
//
// A state is admissible if the primitives that are declared positive are so, and such states must
// form a convex set. `riemann` takes the place of HLL between polynomials, and must change only its
// sign if the sides swap and n turns round. `reflected` is the state behind a wall, and is linear
// in q; without it, a wall mirrors each vector.
//
// Every number is a Real, which holds several points: choose with `a < b ? x : y`, not with `if`.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include <weald/ader/sweep.hpp>

namespace weald::ader {

template <std::size_t count>
using Values = std::array<Real, count>;

/// Of the slowest wave and the fastest, with their signs.
struct Speeds {
  Real lowest;
  Real highest;
};

/// A named part of a state.
struct Quantity {
  enum Kind { scalar, positive, vector };

  const char* name;
  const char* description;
  Kind kind = scalar;

  constexpr int components(int dimension) const { return kind == vector ? dimension : 1; }
};

inline Real min(Real left, Real right) { return left < right ? left : right; }
inline Real max(Real left, Real right) { return lane_max(left, right); }
inline Real abs(Real value) { return lane_abs(value); }

inline Real sqrt(Real value) {
#ifdef __AVX__
  // Compilers do not reliably join the lanes' roots into one instruction.
  asm("vsqrtpd %1, %0" : "=v"(value) : "v"(value));
#else
  for (int lane = 0; lane < lanes; ++lane) value[lane] = std::sqrt(value[lane]);
#endif
  return value;
}

/// The product of `n` and the vector whose components start at `values[first]`.
template <std::size_t count, std::size_t dimension>
Real dot(const Values<count>& values, int first, const Values<dimension>& n) {
  Real sum = values[first] * n[0];
  for (std::size_t i = 1; i < dimension; ++i) sum += values[first + i] * n[i];
  return sum;
}

}  // namespace weald::ader
