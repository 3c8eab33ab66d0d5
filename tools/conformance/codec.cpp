// Measures how far a codec strays from its contract.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include <weald/kinds/codec.hpp>
#include <weald/kinds/output.hpp>

#include "flaws.hpp"
#include "random.hpp"

namespace {

using conformance::Flaws;
using Values = std::vector<double>;

class CodecProbe final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Encodes smooth, rough and extreme values, and decodes whole and damaged code.");
    schema.plugin("of", "The codec.", "codec");
  }

  // As for the reader of a file, the decoder has none of the options.
  CodecProbe(const weald::Options& options, const weald::Context& context)
      : context_(context),
        name_(options.text("name")),
        encoder_(options["of"], context),
        decoder_(options.parse_plugin("codec", encoder_.name()), context) {}

  void sample(std::int64_t /*step*/, double /*time*/) override {
    Flaws flaws({"round trip", "repetition"});
    context_.world().together([&] {
      const weald::Mesh mesh = context_.mesh();
      std::vector<weald::Leaf> leaves(mesh.element_count());
      for (int e = 0; e < mesh.element_count(); ++e) leaves[e] = mesh.leaf(e);
      if (leaves.empty()) return;
      probe({mesh.dimension(), mesh.degree(), leaves.size(), leaves.data()}, flaws);
      if (!encoder_.is_lossy()) probe(weald::Patch(1001), flaws);
    });
    flaws.record(context_, name_);
  }

private:
  void probe(const weald::Patch& patch, Flaws& flaws) const {
    struct Signal {
      double offset, wave, noise;
    };
    for (const Signal signal : {Signal{0, 0, 0}, {7, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1e5, 1, 1e-3}}) {
      for (const double unit : {1.0, 1e-100, 1e100}) {
        Values values(patch.value_count);
        for (std::size_t i = 0; i < values.size(); ++i) {
          values[i] =
              unit * (signal.offset + signal.wave * std::sin(0.05 * static_cast<double>(i)) +
                      signal.noise * conformance::random_number(0, i));
        }
        if (!encoder_.is_lossy() && unit != 1) add_special_values(values);
        for (const double share : {1e-1, 1e-6}) round_trip(patch, values, share * unit, flaws);
      }
    }
  }

  static void add_special_values(Values& values) {
    using Limits = std::numeric_limits<double>;
    const std::array special{Limits::quiet_NaN(), -Limits::infinity(), Limits::denorm_min(), -0.0};
    std::copy(special.begin(), special.end(), values.begin());
  }

  void round_trip(const weald::Patch& patch, const Values& values, double tolerance,
                  Flaws& flaws) const {
    const weald::Accuracy accuracy{encoder_.is_lossy() ? tolerance : 0, true};
    const weald::Code first = encoder_.encode(patch, values.data(), accuracy);
    const weald::Bytes bytes(first.bytes.begin(), first.bytes.end());
    const weald::Code second = encoder_.encode(patch, values.data(), accuracy);
    const bool is_same =
        std::equal(bytes.begin(), bytes.end(), second.bytes.begin(), second.bytes.end());
    flaws.note("repetition", is_same ? 0 : 1);

    weald::Patch stored = patch;
    stored.leaves = nullptr;
    Values decoded(values.size(), std::numeric_limits<double>::max());
    decoder_.decode(stored, {bytes, first.coarse_count}, false, decoded.data());
    if (encoder_.is_lossy()) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        flaws.note("round trip", std::abs(decoded[i] - values[i]) / tolerance - 1);
      }
    } else {
      flaws.note("round trip", std::memcmp(decoded.data(), values.data(), patch.bytes()) ? 1 : 0);
    }
    decode_damaged(stored, bytes, first.coarse_count, decoded);
  }

  /// Any values will do, and so will a refusal. A crash or another error ends the run.
  void decode_damaged(const weald::Patch& patch, const weald::Bytes& whole,
                      std::size_t coarse_count, Values& decoded) const {
    for (std::size_t trial = 0; trial < 6; ++trial) {
      weald::Bytes bytes = whole;
      const std::size_t place = basics::random_bits(trial + whole.size()) % whole.size();
      if (trial % 2 == 0) bytes.resize(place);
      if (trial % 2 == 1) bytes[place] = static_cast<char>(~bytes[place]);
      try {
        decoder_.decode(patch, {bytes, std::min(coarse_count, bytes.size())}, false,
                        decoded.data());
      } catch (const weald::Error& error) {
        if (error.fault() != weald::Fault::bad_input) throw;
      }
    }
  }

  weald::Context context_;
  std::string name_;
  weald::Coder encoder_;
  weald::Coder decoder_;
};

}  // namespace

WEALD_PLUGIN(CodecProbe, "conformance-codec")
