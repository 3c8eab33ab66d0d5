// A balancer that leaves ranks without elements, on a mesh of any size.
#include <cstdint>
#include <vector>

#include <weald/kinds/balancer.hpp>

namespace {

class Gaps final : public weald::Balancer {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Shares the elements among the odd ranks, so that the root has none.");
  }

  Gaps(const weald::Options& /*options*/, const weald::Context& context)
      : world_(context.world()) {}

  std::vector<std::int64_t> cut(const weald::Load& load) override {
    const int ranks = world_.size();
    std::vector<std::int64_t> cuts(ranks + 1, load.global_count);
    cuts[0] = 0;
    for (int rank = 1; rank < ranks; ++rank)
      cuts[rank] = load.global_count * (rank / 2) / (ranks / 2);
    return cuts;
  }

private:
  weald::World world_;
};

}  // namespace

WEALD_PLUGIN(Gaps, "conformance-gaps")
