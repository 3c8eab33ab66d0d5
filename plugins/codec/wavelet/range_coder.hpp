// An adaptive binary arithmetic coder.
//
// Writer and Reader have the same call, `code(model, bit)`, which returns the bit. The Reader
// ignores the one that it is given, so one function can describe a syntax for both.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <weald/kinds/codec.hpp>

namespace wavelet {

[[noreturn]] inline void refuse_code() {
  throw weald::Error(weald::Fault::bad_input, "its wavelet code is malformed");
}

inline int bit_length(std::uint64_t number) {
  return number == 0 ? 0 : 64 - __builtin_clzll(number);
}

/// Learns the chance of a one: fast at first, and then ever more steadily.
struct Model {
  static constexpr int longest_memory = 62;

  void learn(bool bit) {
    const int shift = 31 - __builtin_clz(seen + 2U);
    chance += bit ? (0xFFFF - chance) >> shift : -(chance >> shift);
    seen += seen < longest_memory ? 1 : 0;
  }

  std::uint16_t chance = 0x8000;  // in 65536ths
  std::uint16_t seen = 0;
};

/// The interval [low, high] of the code's next four bytes.
class Interval {
protected:
  std::uint32_t split(const Model& model) const {
    return low_ + static_cast<std::uint32_t>(std::uint64_t{high_ - low_} * model.chance >> 16);
  }

  void narrow(std::uint32_t middle, bool bit) {
    high_ = bit ? middle : high_;
    low_ = bit ? low_ : middle + 1;
  }

  bool has_settled_byte() const { return (low_ ^ high_) >> 24 == 0; }

  void drop_byte() {
    low_ <<= 8;
    high_ = high_ << 8 | 0xFF;
  }

  std::uint32_t low_ = 0;
  std::uint32_t high_ = 0xFFFFFFFF;
};

class Writer : Interval {
public:
  static constexpr bool writes = true;

  explicit Writer(weald::Bytes& bytes) : bytes_(&bytes) {}

  bool code(Model& model, bool bit) {
    narrow(split(model), bit);
    model.learn(bit);
    for (; has_settled_byte(); drop_byte()) bytes_->push_back(static_cast<char>(low_ >> 24));
    return bit;
  }

  /// One more byte, followed by zeros, lies in the interval.
  void close() { bytes_->push_back(static_cast<char>(high_ >> 24)); }

private:
  weald::Bytes* bytes_;
};

class Reader : Interval {
public:
  static constexpr bool writes = false;

  explicit Reader(weald::Span<const char> bytes) : bytes_(bytes) {
    for (int k = 0; k < 4; ++k) take_byte();
  }

  bool code(Model& model, bool /*bit*/) {
    const std::uint32_t middle = split(model);
    const bool bit = value_ <= middle;
    narrow(middle, bit);
    model.learn(bit);
    for (; has_settled_byte(); drop_byte()) take_byte();
    return bit;
  }

  /// A whole code ends just where its last bit does.
  void close() const {
    if (taken_ != bytes_.size() + 3) refuse_code();
  }

private:
  void take_byte() {
    value_ = value_ << 8 | (taken_ < bytes_.size() ? static_cast<std::uint8_t>(bytes_[taken_]) : 0);
    ++taken_;
  }

  weald::Span<const char> bytes_;
  std::size_t taken_ = 0;
  std::uint32_t value_ = 0;
};

/// A bit with even chances.
template <class Coder>
bool code_plain(Coder& coder, bool bit) {
  Model even;
  return coder.code(even, bit);
}

/// The lowest `count` bits of a number, which follow those of `leading`.
template <class Coder>
std::uint64_t code_bits(Coder& coder, std::uint64_t leading, int count, std::uint64_t number) {
  while (count-- > 0)
    leading = leading << 1 | (code_plain(coder, (number >> count & 1) != 0) ? 1 : 0);
  return leading;
}

inline constexpr int most_bits = 58;
using NumberModels = std::array<Model, most_bits + 1>;

/// Its length in bits as a run of ones, and then all bits but the highest.
template <class Coder>
std::uint64_t code_number(Coder& coder, NumberModels& models, std::uint64_t number) {
  int length = 0;
  while (coder.code(models[length], bit_length(number) > length)) {
    if (++length > most_bits) refuse_code();
  }
  return length == 0 ? 0 : code_bits(coder, 1, length - 1, number);
}

}  // namespace wavelet
