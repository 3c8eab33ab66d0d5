// A law (law.hpp) applied to many points at once. Only this is compiled for each law and dimension:
// the predictor and the limiter see it through a few virtual calls.
//
// States are [variable][point], with spare room after them. No output is an input (sweep.hpp).
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <iterator>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <weald/ader/geometry.hpp>
#include <weald/ader/law.hpp>
#include <weald/options.hpp>

namespace weald::ader {

enum class Riemann {
  own,      ///< the law's, or else HLL
  hll,      ///< Harten, Lax and van Leer's
  rusanov,  ///< keeps first-order finite volumes admissible up to a CFL number of one
};

struct Range {
  double low;
  double high;
};

class Equations {
public:
  Equations() = default;
  Equations(const Equations&) = delete;
  Equations& operator=(const Equations&) = delete;
  virtual ~Equations() = default;

  /// [direction][variable][point], where `normals` has one vector for each of the `directions`.
  virtual void flux(int count, const double* q, Terms normals, int directions,
                    double* output) const = 0;
  /// The flux from left to right. It is not a number where either side is inadmissible.
  virtual void riemann(Riemann solver, int count, const double* left, const double* right,
                       Terms normals, double* output) const = 0;
  /// As Kernel::rate(), or not a number if a point is inadmissible.
  virtual double rate(int count, const double* q, Terms metrics, Terms determinants) const = 0;
  virtual void source(int count, const double* q, Terms positions, double time,
                      double* output) const = 0;
  virtual void reflect(int count, const double* q, Terms normals, double* output) const = 0;
  virtual void to_primitive(int count, const double* q, double* output) const = 0;
  virtual void to_conserved(int count, const double* w, double* output) const = 0;
  /// Adds to `marks` what is not a number at each inadmissible point, and zero at the others.
  virtual void mark(int count, const double* q, double* marks) const = 0;
  /// Are all points admissible? Also writes the range of each of `watched`, if asked.
  virtual bool admits(int count, const double* q, Range* ranges = nullptr) const = 0;

  int dimension = 0;
  int variables = 0;
  bool has_source = false;
  std::vector<Quantity> fields, primitives;
  /// The components of the primitives in which a limiter looks for oscillations: those that are
  /// positive or, if none is, all.
  std::vector<int> watched;
  bool has_positives = false;
};

namespace detail {

template <template <class> class Member, class Law, class = void>
inline constexpr bool has = false;
template <template <class> class Member, class Law>
inline constexpr bool has<Member, Law, std::void_t<Member<Law>>> = true;

template <class Law>
using Primitives = decltype(Law::primitives);
template <class Law>
using Source = decltype(&Law::source);
template <class Law>
using OwnRiemann = decltype(&Law::riemann);
template <class Law>
using Reflected = decltype(&Law::reflected);

template <class Law>
constexpr auto primitives_of() {
  if constexpr (has<Primitives, Law>) {
    return Law::primitives;
  } else {
    return Law::fields;
  }
}

/// Bit c is set if a quantity of that kind starts at component c.
template <class Quantities>
constexpr unsigned long long starts(const Quantities& list, int dimension, Quantity::Kind kind) {
  unsigned long long bits = 0;
  int first = 0;
  for (const Quantity& quantity : list) {
    if (quantity.kind == kind) bits |= 1ULL << first;
    first += quantity.components(dimension);
  }
  return bits;
}

template <class Quantities>
constexpr int components_of(const Quantities& list, int dimension) {
  int count = 0;
  for (const Quantity& quantity : list) count += quantity.components(dimension);
  return count;
}

}  // namespace detail

template <class Law, int dim>
class EquationsOf final : public Equations {
public:
  explicit EquationsOf(const Options& options) : law_(options) {
    dimension = dim;
    variables = size;
    has_source = detail::has<detail::Source, Law>;
    fields.assign(Law::fields.begin(), Law::fields.end());
    primitives.assign(given.begin(), given.end());
    has_positives = positives != 0;
    for (int c = 0; c < size; ++c) {
      if (is_watched(c)) watched.push_back(c);
    }
  }

  [[gnu::flatten]] void flux(int count, const double* q, Terms normals, int directions,
                             double* output) const override {
    const Law law = law_;
    for (int i = last_pack(count); i >= 0; i -= lanes) {
      const State state = read(q, count, i);
      if (directions == 1) {
        write(law.flux(state, vector_at(normals, 0, i)), output, count, i);
        continue;
      }
#pragma GCC unroll 3
      for (int d = 0; d < dim; ++d) {
        write(law.flux(state, vector_at(normals, d, i)), output + d * size * count, count, i);
      }
    }
  }

  [[gnu::flatten]] void riemann(Riemann solver, int count, const double* left, const double* right,
                                Terms normals, double* output) const override {
    for (int i = last_pack(count); i >= 0; i -= lanes) {
      const State a = read(left, count, i);
      const State b = read(right, count, i);
      Vector n = vector_at(normals, 0, i);
      const Real area = normalise(n) + mark_of(primitive(a)) + mark_of(primitive(b));
      State flux = solve(solver, a, b, n);
      for (Real& component : flux) component *= area;
      write(flux, output, count, i);
    }
  }

  [[gnu::flatten]] double rate(int count, const double* q, Terms metrics,
                               Terms determinants) const override {
    Real largest{};
    Real marks{};
    for (int i = 0; i < count; i += lanes) {
      const State state = read(q, count, i);
      Real sum = mark_of(primitive(state));
#pragma GCC unroll 3
      for (int d = 0; d < dim; ++d) {
        Vector n = vector_at(metrics, d, i);
        const Real area = normalise(n);
        const Speeds speeds = law_.speeds(state, n);
        sum += area * max(-speeds.lowest, speeds.highest);
      }
      sum = only_first(count - i, sum / determinants.pack(0, i), Real{});
      largest = max(largest, sum);
      marks += 0 * sum;
    }
    return highest(largest) + total(marks);
  }

  void source(int count, const double* q, Terms positions, double time,
              double* output) const override {
    for (int i = last_pack(count); i >= 0; i -= lanes) {
      State source{};
      if constexpr (detail::has<detail::Source, Law>) {
        source = law_.source(read(q, count, i), vector_at(positions, 0, i), time);
      }
      write(source, output, count, i);
    }
  }

  void reflect(int count, const double* q, Terms normals, double* output) const override {
    for (int i = last_pack(count); i >= 0; i -= lanes) {
      Vector n = vector_at(normals, 0, i);
      normalise(n);
      write(reflected(read(q, count, i), n), output, count, i);
    }
  }

  [[gnu::flatten]] void to_primitive(int count, const double* q, double* output) const override {
    for (int i = last_pack(count); i >= 0; i -= lanes) {
      write(primitive(read(q, count, i)), output, count, i);
    }
  }

  [[gnu::flatten]] void to_conserved(int count, const double* w, double* output) const override {
    for (int i = last_pack(count); i >= 0; i -= lanes) {
      State state = read(w, count, i);
      if constexpr (detail::has<detail::Primitives, Law>) state = law_.conserved(state);
      write(state, output, count, i);
    }
  }

  [[gnu::flatten]] void mark(int count, const double* q, double* marks) const override {
    for (int i = 0; i < count; i += lanes) {
      store(marks + i, load<Real>(marks + i) + mark_of(primitive(read(q, count, i))));
    }
  }

  [[gnu::flatten]] bool admits(int count, const double* q, Range* ranges) const override {
    const Real far = Real{} + std::numeric_limits<double>::max();
    Real marks{};
    State lows;
    State highs;
    lows.fill(far);
    highs.fill(-far);
    for (int i = 0; i < count; i += lanes) {
      const State w = primitive(read(q, count, i));
      marks += only_first(count - i, mark_of(w), Real{});
      for (int c = 0; c < size; ++c) {
        if (!is_watched(c)) continue;
        lows[c] = min(lows[c], only_first(count - i, w[c], far));
        highs[c] = max(highs[c], only_first(count - i, w[c], -far));
      }
    }
    for (int c = 0; c < size && ranges != nullptr; ++c) {
      if (is_watched(c)) *ranges++ = {-highest(-lows[c]), highest(highs[c])};
    }
    return total(marks) == 0;
  }

private:
  using State = typename Law::State;
  using Vector = Values<dim>;

  static constexpr int size = std::tuple_size_v<State>;
  static constexpr auto given = detail::primitives_of<Law>();
  static constexpr auto positives = detail::starts(given, dim, Quantity::positive);
  static constexpr auto vectors = detail::starts(Law::fields, dim, Quantity::vector);
  static_assert(detail::components_of(Law::fields, dim) == size &&
                    detail::components_of(given, dim) == size,
                "A law's fields, and its primitives, must have as many components as its State.");

  static constexpr bool is_watched(int c) { return positives == 0 || (positives >> c & 1) != 0; }

  static State read(const double* values, int count, int i) {
    State state;
    for (int c = 0; c < size; ++c) state[c] = load<Real>(values + c * count + i);
    return state;
  }

  static void write(const State& state, double* values, int count, int i) {
    for (int c = 0; c < size; ++c) store(values + c * count + i, state[c]);
  }

  static Vector vector_at(const Terms& terms, int which, int i) {
    Vector vector;
    for (int k = 0; k < dim; ++k) vector[k] = terms.pack(which * dim + k, i);
    return vector;
  }

  /// Returns the length that it had.
  static Real normalise(Vector& n) {
    const Real length = sqrt(dot(n, 0, n));
    const Real inverse = 1 / length;
    for (Real& component : n) component *= inverse;
    return length;
  }

  static double highest(Real values) {
    double result = values[0];
    for (int lane = 1; lane < lanes; ++lane) result = std::max(result, +values[lane]);
    return result;
  }

  static double total(Real values) {
    double sum = 0;
    for (int lane = 0; lane < lanes; ++lane) sum += values[lane];
    return sum;
  }

  static Real mark_of(const State& w) {
    const Real not_a_number = Real{} + std::numeric_limits<double>::quiet_NaN();
    Real mark{};
    for (int c = 0; c < size; ++c) {
      mark += 0 * w[c];
      if ((positives >> c & 1) != 0) mark = w[c] > 0 ? mark : not_a_number;
    }
    return mark;
  }

  State primitive(const State& q) const {
    if constexpr (detail::has<detail::Primitives, Law>) {
      return law_.primitive(q);
    } else {
      return q;
    }
  }

  State reflected(State q, const Vector& n) const {
    if constexpr (detail::has<detail::Reflected, Law>) return law_.reflected(q, n);
    for (int c = 0; c + dim <= size; ++c) {
      if ((vectors >> c & 1) == 0) continue;
      const Real through = dot(q, c, n);
      for (int k = 0; k < dim; ++k) q[c + k] -= 2 * through * n[k];
    }
    return q;
  }

  State solve(Riemann solver, const State& left, const State& right, const Vector& n) const {
    if constexpr (detail::has<detail::OwnRiemann, Law>) {
      if (solver == Riemann::own) return law_.riemann(left, right, n);
    }
    const Speeds of_left = law_.speeds(left, n);
    const Speeds of_right = law_.speeds(right, n);
    // Where nothing moves, the flux is the mean of the two.
    const Real least = Real{} + 1e-100;
    Real back = max(least, -min(of_left.lowest, of_right.lowest));
    Real forth = max(least, max(of_left.highest, of_right.highest));
    if (solver == Riemann::rusanov) back = forth = max(back, forth);
    const State from_left = law_.flux(left, n);
    const State from_right = law_.flux(right, n);
    const Real share = 1 / (back + forth);
    State flux;
    for (int c = 0; c < size; ++c) {
      flux[c] = share *
                (forth * from_left[c] + back * from_right[c] - back * forth * (right[c] - left[c]));
    }
    return flux;
  }

  Law law_;
};

}  // namespace weald::ader
