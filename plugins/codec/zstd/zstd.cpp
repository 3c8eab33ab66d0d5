// Zstandard, after a shuffle that gathers byte k of every value. Signs and exponents then stand
// together, and they are what repeats.
#include <zstd.h>

#include <cstddef>
#include <memory>
#include <new>

#include <weald/kinds/codec.hpp>

namespace {

constexpr std::size_t width = sizeof(double);

class Zstd final : public weald::Codec {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Lossless: a shuffle of the bytes, then Zstandard. NaN and infinity survive.");
    schema.integer("level", "Zstandard's. A higher one is slower, and gains little on fields.")
        .at_least(1)
        .at_most(19)
        .otherwise(1);
  }

  explicit Zstd(const weald::Options& options)
      : level_(static_cast<int>(options.integer("level"))) {
    if (!packer_ || !unpacker_) throw std::bad_alloc();
  }

  std::size_t encode(const weald::Patch& patch, const double* values, weald::Accuracy /*accuracy*/,
                     weald::Bytes& bytes) override {
    shuffled_.resize(patch.bytes());
    shuffle(patch.value_count, reinterpret_cast<const char*>(values), shuffled_.data());
    bytes.resize(ZSTD_compressBound(patch.bytes()));
    const std::size_t count = ZSTD_compressCCtx(packer_.get(), bytes.data(), bytes.size(),
                                                shuffled_.data(), shuffled_.size(), level_);
    if (ZSTD_isError(count) != 0) {
      throw weald::Error(weald::Fault::system, "zstd has failed: ", ZSTD_getErrorName(count), ".");
    }
    bytes.resize(count);
    return 0;
  }

  void decode(const weald::Patch& patch, weald::Code code, bool /*is_preview*/,
              double* values) override {
    shuffled_.resize(patch.bytes());
    const std::size_t count = ZSTD_decompressDCtx(
        unpacker_.get(), shuffled_.data(), shuffled_.size(), code.bytes.data(), code.bytes.size());
    if (count != patch.bytes()) {
      throw weald::Error(weald::Fault::bad_input, "it is no Zstandard frame of the right length");
    }
    unshuffle(patch.value_count, shuffled_.data(), reinterpret_cast<char*>(values));
  }

private:
  static void shuffle(std::size_t count, const char* __restrict from, char* __restrict to) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < width; ++k) to[k * count + i] = from[i * width + k];
    }
  }

  static void unshuffle(std::size_t count, const char* __restrict from, char* __restrict to) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < width; ++k) to[i * width + k] = from[k * count + i];
    }
  }

  int level_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> unpacker_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  weald::Bytes shuffled_;
};

}  // namespace

WEALD_PLUGIN(Zstd, "zstd")
