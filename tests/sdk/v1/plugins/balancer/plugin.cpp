// A balancer for weald: it spares rank 0, which also writes the run's records. Replace cut() with
// your own rule.
#include <cstdint>
#include <numeric>
#include <vector>

#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::Balancer {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`. The engine adds
  // `every` and `threshold`.
  static void describe(weald::Schema& schema) {
    schema.summary("Shares the cost equally, except for a lighter share for rank 0.");
    schema.number("share", "The cost that rank 0 gets, as a fraction of another rank's.")
        .above(0)
        .at_most(1)
        .otherwise(0.5);
  }

  MyPlugin(const weald::Options& options, const weald::Context& context)
      : world_(context.world()), share_(options.number("share")) {}

  // The elements lie along one curve, and each rank sees the costs of its own stretch. All ranks
  // call this together, and return the same list: where each new stretch begins, then the end.
  std::vector<std::int64_t> cut(const weald::Load& load) override {
    const int ranks = world_.size();
    const double mine = std::accumulate(load.costs.begin(), load.costs.end(), 0.0);
    const std::vector<double> held = world_.gather_all(std::vector{mine});
    const double full_share = std::accumulate(held.begin(), held.end(), 0.0) / (share_ + ranks - 1);

    // An element goes to the rank whose share holds its middle.
    std::vector<double> counts(ranks);
    double passed = std::accumulate(held.begin(), held.begin() + world_.rank(), 0.0);
    int owner = 0;
    for (const double cost : load.costs) {
      while (owner + 1 < ranks && passed + cost / 2 > (share_ + owner) * full_share) ++owner;
      ++counts[owner];
      passed += cost;
    }
    world_.sum_each(counts);

    std::vector<std::int64_t> cuts{0};
    for (const double count : counts)
      cuts.push_back(cuts.back() + static_cast<std::int64_t>(count));
    return cuts;
  }

private:
  weald::World world_;
  double share_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
