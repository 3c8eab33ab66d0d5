// How the quantised coefficients of one tile become bits.
//
// They fall off with their index along each direction. So they go in rows, each is foretold by
// those before it along all directions, and the zeros that end a row cost one bit together.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "range_coder.hpp"

namespace wavelet {

/// What a coder has learnt of the coefficients.
struct TileModels {
  static constexpr int classes = 16;
  static constexpr int distances = 8;

  std::array<std::array<Model, 4>, classes> goes_on;
  std::array<Model, classes> is_large;
  std::array<std::array<Model, distances>, classes> is_longer, is_shorter, second_bit;
  NumberModels mean;
};

class TileSyntax {
public:
  /// Forgets the last tile. `values` is [k][j][i], and a reader needs it to be zero.
  void begin(int dimension, int side, std::int64_t* values) {
    side_ = side;
    half_ = (side + 1) / 2;
    is_flat_ = dimension == 2;
    values_ = values;
    row_ = side + margin;
    layer_ = row_ * row_;
    sizes_.assign(static_cast<std::size_t>(layer_) * (layers(side) + margin), 0);
    lengths_.assign(layer_, 0);
  }

  /// The coefficients in the lower half of every direction.
  template <class Coder>
  void code_corner(Coder& coder, TileModels& models) {
    const std::uint64_t mean = code_number(coder, models.mean, std::abs(values_[0]));
    settle(coder, mean, values_[0], *sizes_of(0, 0));
    length_of(0, 0) = mean != 0 ? 1 : 0;
    for (int k = 0; k < layers(half_); ++k) {
      for (int j = 0; j < half_; ++j) code_row(coder, models, j + k == 0 ? 1 : 0, half_, j, k);
    }
  }

  /// All others. Where the corner is not coded, it counts as zero.
  template <class Coder>
  void code_rest(Coder& coder, TileModels& models) {
    for (int k = 0; k < layers(side_); ++k) {
      for (int j = 0; j < side_; ++j) {
        code_row(coder, models, j < half_ && k < half_ ? half_ : 0, side_, j, k);
      }
    }
  }

private:
  static constexpr int margin = 2;
  static constexpr std::uint64_t largest_size = std::uint64_t{1} << 48;
  static constexpr std::array<int, 3> weights{0, 2, 3};
  /// 72 over the weights of the neighbours that exist.
  static constexpr std::array<int, 10> scales{0, 0, 36, 24, 18, 14, 12, 10, 9, 8};

  int layers(int side) const { return is_flat_ ? 1 : side; }
  std::uint64_t* sizes_of(int j, int k) {
    return &sizes_[margin + row_ * (j + margin) + layer_ * (k + margin)];
  }
  int& length_of(int j, int k) { return lengths_[j + 1 + row_ * (k + 1)]; }

  /// Nine times a mean of the sizes of the two coefficients before it along each direction.
  std::uint64_t forecast(const std::uint64_t* at, int weight) const {
    const std::uint64_t sum =
        2 * (at[-1] + at[-row_] + at[-layer_]) + at[-2] + at[-2 * row_] + at[-2 * layer_];
    return sum * scales[weight] >> 3;
  }

  /// One for each value up to 3, and two for each doubling from there.
  static int class_of(std::uint64_t forecast) {
    if (forecast < 4) return static_cast<int>(forecast);
    const int length = bit_length(forecast);
    return std::min(2 * length - 2 + static_cast<int>(forecast >> (length - 2) & 1),
                    TileModels::classes - 1);
  }

  template <class Coder>
  void code_row(Coder& coder, TileModels& models, int first, int end, int j, int k) {
    std::int64_t* values = values_ + side_ * (j + side_ * k);
    std::uint64_t* sizes = sizes_of(j, k);
    int& length = length_of(j, k);
    const int reach = std::max(length_of(j - 1, k), length_of(j, k - 1));
    const int weight = weights[std::min(j, 2)] + weights[std::min(k, 2)];
    int last = end;
    if constexpr (Coder::writes) {
      while (last > first && values[last - 1] == 0) --last;
    }
    bool is_promised = false;
    for (int i = first; i < end; ++i) {
      const std::uint64_t expected = forecast(sizes + i, weight + weights[std::min(i, 2)]);
      const int kind = class_of(expected);
      if (i >= reach && !is_promised) {
        const int place = (i == 0 ? 2 : 0) + (i == length ? 1 : 0);
        if (!coder.code(models.goes_on[kind][place], i < last)) return;
        is_promised = true;
      }
      const std::uint64_t size = code_size(coder, models, expected, kind, std::abs(values[i]));
      if (size == 0) continue;
      settle(coder, size, values[i], sizes[i]);
      length = i + 1;
      is_promised = false;
    }
  }

  template <class Coder>
  static void settle(Coder& coder, std::uint64_t size, std::int64_t& value, std::uint64_t& kept) {
    if (size == 0) return;
    const auto magnitude = static_cast<std::int64_t>(size);
    value = code_plain(coder, value < 0) ? -magnitude : magnitude;
    kept = std::min(size, largest_size);
  }

  /// Its length in bits, counted up or down from the one expected, and then its lower bits.
  template <class Coder>
  static std::uint64_t code_size(Coder& coder, TileModels& models, std::uint64_t expected, int kind,
                                 std::uint64_t size) {
    const int wanted = bit_length(size);
    const int start = std::max(bit_length(expected) - 5, 0);
    const auto near = [](int distance) { return std::min(distance, TileModels::distances - 1); };
    int length = start;
    if (start == 0 || coder.code(models.is_large[kind], wanted >= start)) {
      while (coder.code(models.is_longer[kind][near(length - start)], wanted > length)) {
        if (++length > most_bits) refuse_code();
      }
    } else {
      --length;
      while (length > 0 &&
             coder.code(models.is_shorter[kind][near(start - length)], wanted < length)) {
        --length;
      }
    }
    if (length < 2) return length;
    const bool second = coder.code(models.second_bit[kind][near(std::max(length - start, 0))],
                                   (size >> (length - 2) & 1) != 0);
    return code_bits(coder, second ? 3 : 2, length - 2, size);
  }

  int side_ = 0;
  int half_ = 0;
  bool is_flat_ = false;
  int row_ = 0;
  int layer_ = 0;
  std::int64_t* values_ = nullptr;
  std::vector<std::uint64_t> sizes_;  // of what has been coded, with a margin of zeros below
  std::vector<int> lengths_;          // of each row, up to its last value that is not zero
};

}  // namespace wavelet
