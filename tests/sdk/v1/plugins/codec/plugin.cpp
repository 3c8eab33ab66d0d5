// A lossy codec: each value is rounded to a multiple of twice the tolerance, and its difference
// from the one before is stored in as few bytes as it needs.
#include <cmath>
#include <cstdint>
#include <cstring>

#include <weald/kinds/codec.hpp>

namespace {

class MyPlugin final : public weald::LossyCodec {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Rounds the values, and stores their differences.");
    LossyCodec::describe(schema);
  }

  explicit MyPlugin(const weald::Options& /*options*/) {}

  std::size_t encode(const weald::Patch& patch, const double* values, weald::Accuracy accuracy,
                     weald::Bytes& bytes) override {
    const double step = 1.99 * accuracy.tolerance;
    bytes.resize(sizeof step);
    std::memcpy(bytes.data(), &step, sizeof step);
    std::int64_t last = 0;
    for (std::size_t i = 0; i < patch.value_count; ++i) {
      if (std::abs(values[i]) > 1e15 * step) {
        bytes.clear();  // The values are then stored as they are.
        break;
      }
      const std::int64_t change = std::llround(values[i] / step) - last;
      last += change;
      std::uint64_t number = change < 0 ? -2 * change - 1 : 2 * change;
      for (; number >= 128; number /= 128) bytes.push_back(static_cast<char>(128 + number % 128));
      bytes.push_back(static_cast<char>(number));
    }
    return 0;  // No part of the code gives a preview.
  }

  // All that it needs is in the code: a reader does not know the options.
  void decode(const weald::Patch& patch, weald::Code code, bool /*is_preview*/,
              double* values) override {
    std::size_t next = sizeof(double);
    const auto take = [&] {
      if (next >= code.bytes.size())
        throw weald::Error(weald::Fault::bad_input, "it ends too soon");
      return static_cast<std::uint8_t>(code.bytes[next++]);
    };
    double multiple = 0;
    for (std::size_t i = 0; i < patch.value_count; ++i) {
      double number = 0;
      std::uint8_t byte = 128;
      for (int shift = 0; byte >= 128; shift += 7) {
        byte = take();
        number += std::ldexp(byte % 128, shift);
      }
      multiple += std::fmod(number, 2) == 0 ? number / 2 : -(number + 1) / 2;
      double step = 0;
      std::memcpy(&step, code.bytes.data(), sizeof step);
      values[i] = multiple * step;
    }
  }
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
