#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include <weald/plugin.hpp>

namespace weald {

using Bytes = std::vector<char>;

/// Numbers that are encoded together: one component of a field, as [element][node].
struct Patch : weald_patch {
  explicit Patch(const weald_patch& patch) : weald_patch(detail::received(patch)) {}
  /// The elements follow each other in forest order. Only encoding has their leaves.
  Patch(int dimension, int degree, std::size_t elements, const Leaf* leaves = nullptr)
      : weald_patch{sizeof(weald_patch), elements * power(degree + 1, dimension), dimension, degree,
                    leaves} {}
  /// Any bits, in words of eight bytes. Its degree is zero.
  explicit Patch(std::size_t words) : Patch(1, 0, words) {}

  std::size_t nodes() const { return power(degree + 1, dimension); }
  std::size_t elements() const { return value_count / nodes(); }
  std::size_t bytes() const { return value_count * sizeof(double); }
};

/// What a lossy codec is to keep of one patch.
struct Accuracy {
  double tolerance = 0;
  /// If so, no value may change by more. If not, the tolerance is only a dial, and the code should
  /// shrink smoothly as it grows.
  bool is_bound = true;
};

struct Code {
  Span<const char> bytes;
  std::size_t coarse_count = 0;  ///< this many at the start give a preview; zero if there is none
};

/// Compresses without loss, bit for bit. Constructed from (const Options&) alone. No call is
/// collective or depends on an earlier one.
class Codec : public Plugin {
public:
  /// Fills `bytes`, and returns the code's `coarse_count`. If it leaves them empty, or no shorter
  /// than the values, those are stored as they are.
  virtual std::size_t encode(const Patch& patch, const double* values, Accuracy accuracy,
                             Bytes& bytes) = 0;

  /// Must not depend on the options, since a reader gives none. A preview has the coarse bytes
  /// alone. Bytes that encode() cannot have written may give any values, or Fault::bad_input.
  virtual void decode(const Patch& patch, Code code, bool is_preview, double* values) = 0;

  static constexpr const char* kind = "codec";

  static weald_codec_calls calls() {
    auto calls = detail::blank<weald_codec_calls>();
    calls.encode = [](void* self, const weald_patch* patch, const double* values, double tolerance,
                      std::int32_t is_bound, weald_code* code) {
      return detail::with<Codec>(self, [&](Codec& it) {
        it.lent_.clear();
        code->coarse_count = it.encode(Patch(*patch), values, {tolerance, is_bound != 0}, it.lent_);
        code->bytes = it.lent_.data();
        code->count = it.lent_.size();
      });
    };
    calls.decode = [](void* self, const weald_patch* patch, const weald_code* code,
                      std::int32_t is_preview, double* values) {
      return detail::with<Codec>(self, [&](Codec& it) {
        const Span<const char> bytes(static_cast<const char*>(code->bytes), code->count);
        it.decode(Patch(*patch), {bytes, code->coarse_count}, is_preview != 0, values);
      });
    };
    return calls;
  }

private:
  Bytes lent_;
};

/// It gets finite values only, on elements. Whoever uses it finds the tolerance that gives a ratio,
/// and checks a bound by decoding.
class LossyCodec : public Codec {
public:
  static void describe(Schema& schema) {
    schema.number("tolerance", "The largest error at any node. Give this or `ratio`.")
        .above(0)
        .optional();
    schema
        .number("ratio",
                "Each field takes at most one part in this many of its 8 bytes a value, and loses "
                "as little as that allows.")
        .above(1)
        .optional();
  }

  static weald_codec_calls calls() {
    weald_codec_calls calls = Codec::calls();
    calls.is_lossy = 1;
    return calls;
  }
};

/// The codec that an option chooses. Its code is as long as the values only if it is a copy of
/// them.
class Coder {
public:
  Coder(const Options& choice, const Context& context)
      : name_(choice.text("type")), plugin_(std::make_shared<Plugged>(choice, context)) {}
  /// Outside a run.
  Coder(const Options& choice, const weald_plugin& plugin)
      : name_(choice.text("type")), plugin_(std::make_shared<Plugged>(plugin, choice)) {}

  const std::string& name() const { return name_; }
  bool is_lossy() const { return plugin_->calls().is_lossy != 0; }

  static Code copy_of(const Patch& patch, const double* values) {
    return {{reinterpret_cast<const char*>(values), patch.bytes()}};
  }

  /// Valid until the next call, and as long as the values.
  Code encode(const Patch& patch, const double* values, Accuracy accuracy = {}) const {
    auto code = detail::blank<weald_code>();
    detail::check(plugin_->calls().encode(plugin_->self(), &patch, values, accuracy.tolerance,
                                          accuracy.is_bound ? 1 : 0, &code));
    if (code.count == 0 || code.count >= patch.bytes()) return copy_of(patch, values);
    return {{static_cast<const char*>(code.bytes), code.count}, code.coarse_count};
  }

  void decode(const Patch& patch, Code code, bool is_preview, double* values) const {
    if (code.bytes.size() == patch.bytes()) {
      std::memcpy(values, code.bytes.data(), patch.bytes());
      return;
    }
    const weald_code given{sizeof given, code.bytes.data(), code.bytes.size(), code.coarse_count};
    detail::check(
        plugin_->calls().decode(plugin_->self(), &patch, &given, is_preview ? 1 : 0, values));
  }

private:
  using Plugged = detail::Nested<weald_codec_calls>;

  std::string name_;
  std::shared_ptr<const Plugged> plugin_;
};

}  // namespace weald
