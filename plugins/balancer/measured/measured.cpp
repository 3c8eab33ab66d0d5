// Cuts the space-filling curve so that every rank takes equally long.
#include <cstdint>
#include <numeric>
#include <vector>

#include <weald/weald.hpp>

namespace {

class Measured final : public weald::TimedBalancer {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Gives each rank a stretch of the space-filling curve that takes it equally long, by the "
        "timed cost of each element and the speed of each rank.");
  }

  Measured(const weald::Options& /*options*/, const weald::Context& context)
      : world_(context.world()) {}

  /// An element goes to the rank whose share of the total cost holds its middle.
  std::vector<std::int64_t> cut(const weald::Load& load) override {
    const int ranks = world_.size();
    const double mine = std::accumulate(load.costs.begin(), load.costs.end(), 0.0);
    const std::vector<double> held = world_.gather_all(std::vector{mine});
    std::vector<double> ends = world_.gather_all(std::vector{1 / load.slowness});
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const double seconds = std::accumulate(held.begin(), held.end(), 0.0) / ends.back();

    std::vector<double> counts(ranks + 1);
    double passed = std::accumulate(held.begin(), held.begin() + world_.rank(), 0.0);
    int owner = 0;
    for (const double cost : load.costs) {
      while (owner + 1 < ranks && passed + cost / 2 > ends[owner] * seconds) ++owner;
      ++counts[owner + 1];
      passed += cost;
    }
    world_.sum_each(counts);
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return {counts.begin(), counts.end()};
  }

private:
  weald::World world_;
};

}  // namespace

WEALD_PLUGIN(Measured, "measured")
