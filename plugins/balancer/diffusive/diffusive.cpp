// Neighbours on the space-filling curve trade the elements at their common end.
//
// In each sweep every other pair of neighbours evens out its times, on paper only. The elements
// then follow the net flow across each cut. A rank hears of no load but its two neighbours'.
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include <weald/weald.hpp>

namespace {

class Diffusive final : public weald::TimedBalancer {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Lets neighbours on the space-filling curve trade elements until they take equally long, "
        "by the timed cost of each element and the speed of each rank. Elements move by one rank "
        "at a time.");
    schema
        .integer("sweeps",
                 "How often neighbours compare their times before elements move. A load spreads "
                 "over about twice the root of this many ranks.")
        .at_least(2)
        .at_most(10000)
        .otherwise(32);
  }

  Diffusive(const weald::Options& options, const weald::Context& context)
      : world_(context.world()), sweeps_(options.integer("sweeps")) {}

  std::vector<std::int64_t> cut(const weald::Load& load) override {
    const auto [to_lower, to_upper] = outflows(load);
    const double* first = load.costs.begin();
    const double* last = load.costs.end();
    for (double left = to_lower; first != last && left > *first / 2;) left -= *first++;
    for (double left = to_upper; first != last && left > last[-1] / 2;) left -= *--last;

    // The forest needs all cuts on every rank. Across each, at most one side has given.
    std::vector<double> cuts(world_.size() + 1);
    cuts[world_.rank()] = static_cast<double>(load.first + (first - load.costs.begin()));
    cuts[world_.rank() + 1] = static_cast<double>(last - load.costs.end());
    world_.sum_each(cuts);
    cuts.back() = static_cast<double>(load.global_count);
    return {cuts.begin(), cuts.end()};
  }

private:
  struct Standing {
    double cost;
    double slowness;
  };

  /// The cost that this rank should give to the rank below it, and to that above.
  std::array<double, 2> outflows(const weald::Load& load) const {
    Standing mine{std::accumulate(load.costs.begin(), load.costs.end(), 0.0), load.slowness};
    std::array<double, 2> flows{};
    for (std::int64_t sweep = 0; sweep < sweeps_; ++sweep) {
      const bool is_upward = (world_.rank() + sweep) % 2 == 0;
      const int partner = world_.rank() + (is_upward ? 1 : -1);
      if (partner < 0 || partner == world_.size()) continue;
      const Standing theirs = swap_with(partner, mine);
      const double flow = is_upward ? evening_flow(mine, theirs) : -evening_flow(theirs, mine);
      flows[is_upward ? 1 : 0] += flow;
      mine.cost -= flow;
    }
    return flows;
  }

  static double evening_flow(const Standing& from, const Standing& to) {
    return (from.cost * from.slowness - to.cost * to.slowness) / (from.slowness + to.slowness);
  }

  Standing swap_with(int partner, const Standing& mine) const {
    Standing theirs{};
    weald::Messages messages;
    messages.send(partner, {reinterpret_cast<const char*>(&mine), sizeof mine});
    messages.receive(partner, {reinterpret_cast<char*>(&theirs), sizeof theirs});
    world_.exchange(messages);
    return theirs;
  }

  weald::World world_;
  std::int64_t sweeps_;
};

}  // namespace

WEALD_PLUGIN(Diffusive, "diffusive")
