#include <weald/kinds/codec.hpp>

#include "compressor.hpp"

namespace {

class Wavelet final : public weald::LossyCodec {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Lossy: polynomial modes within the elements and multiwavelets up the tree, quantised and "
        "entropy-coded. It gives a preview from a part of its code.");
    LossyCodec::describe(schema);
  }

  explicit Wavelet(const weald::Options& /*options*/) {}

  std::size_t encode(const weald::Patch& patch, const double* values, weald::Accuracy accuracy,
                     weald::Bytes& bytes) override {
    return compressor_.encode(patch, values, accuracy, bytes);
  }

  void decode(const weald::Patch& patch, weald::Code code, bool is_preview,
              double* values) override {
    compressor_.decode(patch, code, is_preview, values);
  }

private:
  wavelet::Compressor compressor_;
};

}  // namespace

WEALD_PLUGIN(Wavelet, "wavelet")
