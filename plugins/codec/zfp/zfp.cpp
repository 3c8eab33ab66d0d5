// zfp (Lindstrom 2014) in its mode of fixed accuracy, with each element as an array of its own.
//
// zfp's tolerance is a power of two. To give any ratio, the elements take the powers below and
// above in turn.
#include <zfp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include <weald/kinds/codec.hpp>

namespace {

/// Of zfp's blocks.
constexpr int side = 4;
constexpr std::size_t most_bytes_of_a_block = ZFP_MAX_BITS / 8 + 16;
/// The code begins with the tolerance's binary logarithm, times this.
constexpr int parts_of_a_power = 64;

struct Tile {
  std::size_t first;
  std::size_t nx, ny, nz;
};

std::vector<Tile> tiles_of_an_element(const weald::Patch& patch) {
  const std::size_t n = patch.degree + 1;
  const std::size_t layers = patch.dimension == 3 ? n : 1;
  const auto extent = [](std::size_t rest) { return std::min<std::size_t>(side, rest); };
  std::vector<Tile> tiles;
  for (std::size_t k = 0; k < layers; k += side) {
    for (std::size_t j = 0; j < n; j += side) {
      for (std::size_t i = 0; i < n; i += side) {
        tiles.push_back({i + n * (j + n * k), extent(n - i), extent(n - j), extent(layers - k)});
      }
    }
  }
  return tiles;
}

class Stream {
public:
  explicit Stream(std::vector<std::uint64_t>& words)
      : bits_(stream_open(words.data(), words.size() * sizeof words[0]), stream_close),
        stream_(zfp_stream_open(bits_.get()), zfp_stream_close) {}

  zfp_stream* get() const { return stream_.get(); }
  bitstream* bits() const { return bits_.get(); }

  void move_to(std::size_t element, std::int32_t level) const {
    constexpr std::size_t shuffle = 39;  // coprime to the parts, and near their golden section
    const auto turn = static_cast<double>(element * shuffle % parts_of_a_power);
    const int exponent = static_cast<int>(std::floor((level + turn) / parts_of_a_power));
    zfp_stream_set_params(get(), ZFP_MIN_BITS, ZFP_MAX_BITS, ZFP_MAX_PREC,
                          std::clamp(exponent, ZFP_MIN_EXP, -ZFP_MIN_EXP));
  }

private:
  std::unique_ptr<bitstream, decltype(&stream_close)> bits_;
  std::unique_ptr<zfp_stream, decltype(&zfp_stream_close)> stream_;
};

class Zfp final : public weald::LossyCodec {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Lossy: zfp at a fixed accuracy, in each element.");
    LossyCodec::describe(schema);
  }

  explicit Zfp(const weald::Options& /*options*/) {}

  std::size_t encode(const weald::Patch& patch, const double* values, weald::Accuracy accuracy,
                     weald::Bytes& bytes) override {
    const double exponent =
        accuracy.is_bound ? std::ilogb(accuracy.tolerance) : std::log2(accuracy.tolerance);
    const auto level = static_cast<std::int32_t>(std::floor(exponent * parts_of_a_power));
    const std::vector<Tile> tiles = tiles_of_an_element(patch);
    const std::ptrdiff_t n = patch.degree + 1;
    words_.resize(patch.value_count + most_bytes_of_a_block);
    const Stream stream(words_);
    for (std::size_t e = 0; e < patch.elements(); ++e, values += patch.nodes()) {
      stream.move_to(e, level);
      for (const auto& [first, nx, ny, nz] : tiles) {
        if (stream_wtell(stream.bits()) > 8 * patch.bytes()) return 0;
        if (patch.dimension == 2) {
          zfp_encode_partial_block_strided_double_2(stream.get(), values + first, nx, ny, 1, n);
        } else if (nx * ny * nz == side * side * side) {
          zfp_encode_block_strided_double_3(stream.get(), values + first, 1, n, n * n);
        } else {
          zfp_encode_partial_block_strided_double_3(stream.get(), values + first, nx, ny, nz, 1, n,
                                                    n * n);
        }
      }
    }
    const std::size_t count = (stream_wtell(stream.bits()) + 7) / 8;
    zfp_stream_flush(stream.get());
    bytes.resize(sizeof level + count);
    std::memcpy(bytes.data(), &level, sizeof level);
    std::memcpy(bytes.data() + sizeof level, words_.data(), count);
    return 0;
  }

  void decode(const weald::Patch& patch, weald::Code code, bool /*is_preview*/,
              double* values) override {
    std::int32_t level = 0;
    if (code.bytes.size() < sizeof level) refuse();
    const std::size_t count = code.bytes.size() - sizeof level;
    // zfp reads on beyond the end of its buffer.
    words_.assign((count + most_bytes_of_a_block) / sizeof words_[0], 0);
    std::memcpy(&level, code.bytes.data(), sizeof level);
    std::memcpy(words_.data(), code.bytes.data() + sizeof level, count);
    const std::vector<Tile> tiles = tiles_of_an_element(patch);
    const std::ptrdiff_t n = patch.degree + 1;
    const Stream stream(words_);
    for (std::size_t e = 0; e < patch.elements(); ++e, values += patch.nodes()) {
      stream.move_to(e, level);
      for (const auto& [first, nx, ny, nz] : tiles) {
        if (patch.dimension == 2) {
          zfp_decode_partial_block_strided_double_2(stream.get(), values + first, nx, ny, 1, n);
        } else {
          zfp_decode_partial_block_strided_double_3(stream.get(), values + first, nx, ny, nz, 1, n,
                                                    n * n);
        }
        if (stream_rtell(stream.bits()) > 8 * count) refuse();
      }
    }
  }

private:
  [[noreturn]] static void refuse() {
    throw weald::Error(weald::Fault::bad_input, "its zfp code ends too soon");
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace

WEALD_PLUGIN(Zfp, "zfp")
