// An output whose kernel throws on every rank, to test how a run ends in the middle of an exchange.

#include <weald/batches.hpp>
#include <weald/weald.hpp>

namespace {

class FaultyKernel final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Fails in the last batch of each rank, when the shared nodes are on their way.");
  }

  FaultyKernel(const weald::Options& /*options*/, const weald::Context& context)
      : context_(context) {}

  void sample(std::int64_t /*step*/, double /*time*/) override {
    const weald::Space space = context_.space();
    const weald::Vector sums = space.vector();
    int batches = 0;
    for_batches(space, weald::vectors(), weald::vectors(), [&](const weald::Batch&) { ++batches; });
    for_batches(space, weald::vectors(), weald::vectors(sums), [&](const weald::Batch&) {
      if (--batches == 0) throw weald::Error(weald::Fault::numerics, "the kettle has boiled dry.");
    });
  }

private:
  weald::Context context_;
};

}  // namespace

WEALD_PLUGIN(FaultyKernel, "faulty-kernel")
