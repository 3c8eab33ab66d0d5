#include "space/algebra.hpp"

#include <algorithm>
#include <array>

#include <weald/simd.hpp>

namespace weald::engine {
namespace {

/// Entries that are worked through all the terms while they stay in the first-level cache.
constexpr std::size_t chunk = 1024;

template <class T, std::size_t count, bool adds>
void combine_chunk(Vector& result, const double* factors, const Vector* const* terms,
                   std::size_t first, std::size_t last) {
  using V = Pack<T>;
  std::array<T, count> scales;
  std::array<const T*, count> sources;
  for (std::size_t k = 0; k < count; ++k) {
    scales[k] = static_cast<T>(factors[k]);
    sources[k] = terms[k]->data<T>();
  }
  T* target = result.data<T>();
  for (std::size_t i = first; i < last; i += lanes_of<V>) {
    V sum = scales[0] * load<V>(sources[0] + i);
    for (std::size_t k = 1; k < count; ++k) sum += scales[k] * load<V>(sources[k] + i);
    store(target + i, adds ? sum + load<V>(target + i) : sum);
  }
}

template <class T, bool adds>
constexpr std::array chunk_combiners{combine_chunk<T, 1, adds>, combine_chunk<T, 2, adds>,
                                     combine_chunk<T, 3, adds>, combine_chunk<T, 4, adds>};

template <class To, class From>
void convert(Vector& result, double factor, const Vector& source) {
  To* __restrict target = result.data<To>();
  const From* __restrict values = source.data<From>();
  const std::size_t size = result.size();
  for (std::size_t i = 0; i < size; ++i) target[i] = static_cast<To>(factor * values[i]);
}

/// The sum over at most a chunk of `term(pack, i)`, which gives entries from i on in such a pack.
template <class T, class Term>
double sum_chunk(std::size_t first, std::size_t last, Term term) {
  using V = Pack<T>;
  constexpr std::size_t width = lanes_of<V>;
  std::array<V, 4> sums{};
  std::size_t i = first;
  for (; i + 4 * width <= last; i += 4 * width) {
    for (std::size_t k = 0; k < 4; ++k) sums[k] += term(V{}, i + k * width);
  }
  const V packed = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  double sum = 0;
  for (std::size_t lane = 0; lane < width; ++lane) sum += packed[lane];
  for (; i < last; ++i) sum += term(Pack<T, 1>{}, i)[0];
  return sum;
}

/// Times a kernel that does so many flops, and reads or writes so many vectors, for each entry.
Effort::Kernel timing(std::string_view name, const Vector& like, std::size_t flops,
                      std::size_t passes) {
  const bool is_single = like.precision() == Precision::single;
  const std::size_t bytes = passes * (is_single ? sizeof(float) : sizeof(double));
  return {
      like.distribution().world->effort(),
      name,
      {static_cast<double>(flops * like.size()), static_cast<double>(bytes * like.size()), false}};
}

}  // namespace

void combine(Vector& result, std::span<const double> factors,
             std::span<const Vector* const> terms) {
  if (terms.empty()) {
    result.set_zero();
    return;
  }
  if (terms.size() == 1 && terms[0]->precision() != result.precision()) {
    terms[0]->expect(result.distribution(), terms[0]->precision(), result.components());
    const auto conversion =
        result.precision() == Precision::full ? convert<double, float> : convert<float, double>;
    conversion(result, factors[0], *terms[0]);
    return;
  }
  for (const Vector* term : terms) term->expect_like(result);
  const auto kernel = timing("vector sums", result, 2 * terms.size() - 1, terms.size() + 1);
  with_precision(result.precision(), [&]<class T>(T) {
    const std::size_t size = result.size();
    const std::size_t step = terms.size() <= 4 ? size : chunk;
    for (std::size_t first = 0; first < size; first += step) {
      for (std::size_t k = 0; k < terms.size(); k += 4) {
        const auto& combiners = k == 0 ? chunk_combiners<T, false> : chunk_combiners<T, true>;
        combiners[std::min<std::size_t>(terms.size() - k, 4) - 1](
            result, &factors[k], &terms[k], first, std::min(first + step, size));
      }
    }
  });
}

void multiply(Vector& result, const Vector& left, const Vector& right) {
  left.expect_like(result);
  right.expect_like(result);
  const auto kernel = timing("vector sums", result, 1, 3);
  with_precision(result.precision(), [&]<class T>(T) {
    using V = Pack<T>;
    T* target = result.data<T>();
    const T* a = left.data<T>();
    const T* b = right.data<T>();
    const std::size_t size = result.size();
    for (std::size_t i = 0; i < size; i += lanes_of<V>) {
      store(target + i, load<V>(a + i) * load<V>(b + i));
    }
  });
}

void dots(const Vector& vector, std::span<const Vector* const> others, std::span<double> products) {
  for (const Vector* other : others) other->expect_like(vector);
  const std::size_t further = others.size() - std::ranges::count(others, &vector);
  const auto kernel = timing("inner products", vector, 2 * others.size(), further + 1);
  std::ranges::fill(products, 0);
  with_precision(vector.precision(), [&]<class T>(T) {
    const std::size_t owned = vector.distribution().owned;
    for (int c = 0; c < vector.components(); ++c) {
      const T* a = vector.column<T>(c);
      for (std::size_t first = 0; first < owned; first += chunk) {
        for (std::size_t k = 0; k < others.size(); ++k) {
          const T* b = others[k]->column<T>(c);
          products[k] += sum_chunk<T>(
              first, std::min(first + chunk, owned),
              [&]<class V>(V, std::size_t i) { return load<V>(a + i) * load<V>(b + i); });
        }
      }
    }
  });
  vector.distribution().world->reduce(Reduction::sum, products);
}

void remove_mean(Vector& vector) {
  const Distribution& spread = vector.distribution();
  with_precision(vector.precision(), [&]<class T>(T) {
    for (T* column : vector.columns<T>()) {
      double sum = 0;
      for (std::size_t first = 0; first < spread.owned; first += chunk) {
        sum += sum_chunk<T>(first, std::min(first + chunk, spread.owned),
                            [&]<class V>(V, std::size_t i) { return load<V>(column + i); });
      }
      const auto mean =
          static_cast<T>(spread.world->sum(sum) / static_cast<double>(spread.cuts.back()));
      const std::size_t nodes = spread.nodes;
      for (std::size_t i = 0; i < nodes; ++i) column[i] -= mean;
    }
  });
}

void sum_shared(Vector& vector) {
  if (vector.has_nodes() && !vector.shared_space()) return;
  with_precision(vector.precision(),
                 [&]<class T>(T) { vector.space().halo().exchange(vector.columns<T>()); });
}

}  // namespace weald::engine
