#include <weald/kinds/codec.hpp>

namespace {

class None final : public weald::Codec {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Stores the values as they are.");
    schema.default_of_kind();
  }

  explicit None(const weald::Options& /*options*/) {}

  std::size_t encode(const weald::Patch& /*patch*/, const double* /*values*/,
                     weald::Accuracy /*accuracy*/, weald::Bytes& /*bytes*/) override {
    return 0;
  }

  void decode(const weald::Patch& /*patch*/, weald::Code /*code*/, bool /*is_preview*/,
              double* /*values*/) override {
    throw weald::Error(weald::Fault::bad_input, "its length is not that of its values");
  }
};

}  // namespace

WEALD_PLUGIN(None, "none")
