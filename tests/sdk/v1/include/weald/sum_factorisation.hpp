// Sum factorisation with sizes known at compile time: an operator on an element, one direction at
// a time. Symmetric point sets let even and odd parts go separately, which halves the products
// (Kronbichler and Kormann 2019).
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include <weald/basis.hpp>
#include <weald/error.hpp>
#include <weald/simd.hpp>

namespace weald {

/// What reversing both the rows and the columns does to a matrix: interpolation is even, and
/// differentiation odd.
enum class Parity { even, odd };

/// A matrix from `In` values on a line to `Out`.
template <class T, int In, int Out, Parity parity>
class LineMatrix {
public:
  static constexpr int inputs = In;
  static constexpr int outputs = Out;

  explicit LineMatrix(const Matrix& matrix) {
    for (int i = 0; 2 * i < Out; ++i) {
      for (int j = 0; 2 * j < In; ++j) {
        const double near = matrix(i, j);
        const double far = matrix(i, In - 1 - j);
        even_[i][j] = static_cast<T>((near + far) / 2);
        odd_[i][j] = static_cast<T>((near - far) / 2);
      }
    }
  }

  /// Calls `read(j)` for every input, and only then `write(i, value)` for every output.
  template <class Read, class Write>
  [[gnu::always_inline]] void apply(Read read, Write write) const {
    using V = std::decay_t<decltype(read(0))>;
    std::array<V, (In + 1) / 2> sums;
    std::array<V, In / 2> differences;
#pragma GCC unroll 16
    for (int j = 0; j < In / 2; ++j) {
      const V near = read(j);
      const V far = read(In - 1 - j);
      sums[j] = near + far;
      differences[j] = near - far;
    }
    if constexpr (In % 2 == 1) sums[In / 2] = read(In / 2);
#pragma GCC unroll 16
    for (int i = 0; i < Out / 2; ++i) {
      const V even = product(even_[i], sums);
      const V odd = product(odd_[i], differences);
      write(i, even + odd);
      write(Out - 1 - i, parity == Parity::even ? even - odd : odd - even);
    }
    if constexpr (Out % 2 == 1) {
      write(Out / 2, parity == Parity::even ? product(even_[Out / 2], sums)
                                            : product(odd_[Out / 2], differences));
    }
  }

private:
  using Row = std::array<T, (In + 1) / 2>;

  template <class V, std::size_t count>
  [[gnu::always_inline]] static V product(const Row& row, const std::array<V, count>& values) {
    V sum = row[0] * values[0];
#pragma GCC unroll 16
    for (std::size_t j = 1; j < count; ++j) sum += row[j] * values[j];
    return sum;
  }

  std::array<Row, (Out + 1) / 2> even_;
  std::array<Row, (Out + 1) / 2> odd_;
};

/// Applies `matrix` along the middle index of input[Outer][In][Inner], and calls
/// `write(index, value)` for each entry of [Outer][Out][Inner]. It may write over a square
/// matrix's input.
template <int Inner, int Outer, class Line, class V, class Write>
[[gnu::always_inline]] inline void sweep(const Line& matrix, const V* input, Write write) {
#pragma GCC unroll 1
  for (int slab = 0; slab < Outer; ++slab) {
#pragma GCC unroll 1
    for (int line = 0; line < Inner; ++line) {
      const V* source = input + slab * Line::inputs * Inner + line;
      const int target = slab * Line::outputs * Inner + line;
      matrix.apply([&](int j) { return source[j * Inner]; },
                   [&](int i, V value) { write(target + i * Inner, value); });
    }
  }
}

/// A square matrix along one direction of an element.
template <int Dim, int Direction, class Line, class V, class Write>
[[gnu::always_inline]] inline void sweep_along(const Line& matrix, const V* input, Write write) {
  constexpr int n = Line::inputs;
  sweep<power(n, Direction), power(n, Dim - 1 - Direction)>(matrix, input, write);
}

/// A `write` for sweeps that stores.
template <class V>
auto into(V* output) {
  return [output](int index, V value) { output[index] = value; };
}

/// A `write` for sweeps that adds.
template <class V>
auto onto(V* output) {
  return [output](int index, V value) { output[index] += value; };
}

/// The same matrix in every direction. In 3D, `scratch` holds In Out^2 values.
template <int Dim, class Line, class V>
void sweep_all(const Line& matrix, const V* input, V* output, V* scratch) {
  constexpr int in = Line::inputs;
  constexpr int out = Line::outputs;
  std::array<V, std::size_t{in} * out> plane;
  for (int k = 0; k < (Dim == 3 ? in : 1); ++k) {
    sweep<1, in>(matrix, input + k * in * in, into(plane.data()));
    sweep<out, 1>(matrix, plane.data(), into(Dim == 3 ? scratch + k * out * out : output));
  }
  if constexpr (Dim == 3) sweep<out * out, 1>(matrix, scratch, into(output));
}

/// Calls `work` with each direction, as a std::integral_constant.
template <int Dim, class Work>
[[gnu::always_inline]] inline void for_directions(Work work) {
  work(std::integral_constant<int, 0>{});
  work(std::integral_constant<int, 1>{});
  if constexpr (Dim == 3) work(std::integral_constant<int, 2>{});
}

/// The weights of a rule's tensor product.
template <class T>
std::vector<T> tensor_weights(int dimension, const Rule& rule) {
  const int n = rule.size();
  std::vector<T> weights(power(n, dimension));
  for (int q = 0; q < power(n, dimension); ++q) {
    const double planar = rule.weights[q % n] * rule.weights[q / n % n];
    weights[q] = static_cast<T>(dimension == 3 ? planar * rule.weights[q / (n * n)] : planar);
  }
  return weights;
}

/// From run time to compile time: returns `work(dim, n)`, whose arguments are the dimension and
/// the degree + 1 as std::integral_constant. Degrees below `Lowest` are not compiled.
template <int Lowest = 1, class Work>
auto with_sizes(int dimension, int degree, Work work) {
  constexpr std::integral_constant<int, Lowest + 1> n;
  if constexpr (Lowest < max_degree) {
    if (degree > Lowest) return with_sizes<Lowest + 1>(dimension, degree, work);
  }
  if (degree != Lowest) throw Error(Fault::defect, "there is no kernel for degree ", degree, ".");
  return dimension == 2 ? work(std::integral_constant<int, 2>{}, n)
                        : work(std::integral_constant<int, 3>{}, n);
}

}  // namespace weald
