#include "run/balancing.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "mesh/lineage.hpp"

namespace weald::engine {
namespace {

Load unit_load(const Forest& forest) { return {std::vector<double>(forest.leaves().size(), 1)}; }

/// A child costs as much as its parent did, and a parent the mean of its children.
std::vector<double> inherited(const std::vector<double>& costs, const Mesh& old,
                              const Forest& adapted) {
  std::vector<double> result;
  for (const Origin& origin : lineage(old.dimension(), old.forest().leaves(), adapted.leaves())) {
    const int count = origin.change == Mark::coarsen ? 1 << old.dimension() : 1;
    const auto first = costs.begin() + origin.element;
    result.push_back(std::accumulate(first, first + count, 0.0) / count);
  }
  return result;
}

}  // namespace

Balancing::Balancing(Host& host, const Value& options, int teams)
    : host_(host), balancer_(host, options), trigger_(options) {
  if (!is_timed()) return;
  if (teams > 1) {
    options.fail(balancer_.type(),
                 " goes by timings, so teams would part their meshes differently ",
                 "and could not be compared. Use \"sfc\", or set resilience.teams to 1.");
  }
  constexpr double steps_between_checks = 10;
  trigger_.default_to({Schedule::Unit::steps, steps_between_checks});
}

void Balancing::rebuild(double seconds) {
  move_seconds_ = seconds;
  steps_out_of_balance_ = 0;
  began_warm_ = has_measured_;
  if (is_timed()) workload_.restart(host_.mesh().element_count());
  balancer_.rebuild();
}

void Balancing::measure(double busy) {
  if (!is_timed()) return;
  workload_.add_step(busy, host_.element_seconds, host_.tasks.size());
  std::ranges::fill(host_.element_seconds, 0);
  has_measured_ = true;
  ++steps_out_of_balance_;
}

Forest::Pointer Balancing::first_partition(const Forest& forest) const {
  if (!is_timed()) return cut(forest, unit_load(forest));
  return forest.partitioned(even_cuts(forest.global_count(), host_.world.size()));
}

// All is rebuilt anyway, so any gain repays this move.
Balancing::Move Balancing::after_adaptation(const Forest& adapted) const {
  Load load = unit_load(adapted);
  if (has_measured_) {
    load = present_load();
    load.costs = inherited(load.costs, host_.mesh(), adapted);
  }
  const double before = imbalance(load);
  const bool acts = !has_measured_ || before > threshold();
  Forest::Pointer forest = !has_measured_ ? first_partition(adapted)
                           : acts         ? cut(adapted, load)
                                          : adapted.partitioned(adapted.cuts());
  const double after = imbalance(load_after(std::move(load), adapted, *forest));
  return {std::move(forest), before, after, acts && host_.world.size() > 1};
}

std::optional<Balancing::Move> Balancing::after_step(const Clock& clock) {
  if (!trigger_.fires(clock) || host_.world.size() == 1) return std::nullopt;
  if (is_timed() && (workload_.steps() < Workload::enough_steps || clock.reason_to_finish())) {
    return std::nullopt;
  }
  const Forest& present = host_.mesh().forest();
  const Load load = is_timed() ? present_load() : unit_load(present);
  const double before = imbalance(load);
  if (before <= threshold()) {
    steps_out_of_balance_ = 0;
    return std::nullopt;
  }
  Forest::Pointer forest = cut(present, load);
  if (forest->cuts() == present.cuts()) return std::nullopt;
  const Load next = load_after(load, present, *forest);
  if (is_timed() && !repays(load, next)) return std::nullopt;
  return Move{std::move(forest), before, imbalance(next), true};
}

// An imbalance is expected to last twice as long again as it has lasted. So a passing one is sat
// out, and a lasting one costs no more than a few moves would have.
bool Balancing::repays(const Load& before, const Load& after) const {
  const double cost = move_seconds_ + (began_warm_ ? workload_.first_step_excess() : 0);
  std::array longest{before.seconds(), after.seconds(), cost};
  host_.world.reduce(Reduction::max, longest);
  return (longest[0] - longest[1]) * 2 * static_cast<double>(steps_out_of_balance_) > longest[2];
}

Load Balancing::present_load() const {
  Load load = workload_.load();
  std::array known{load.slowness, load.slowness > 0 ? 1.0 : 0.0};
  host_.world.reduce(Reduction::sum, known);
  if (load.slowness == 0) load.slowness = known[0] / known[1];
  return load;
}

double Balancing::imbalance(const Load& load) const {
  const World& world = host_.world;
  const double longest = world.max(load.seconds());
  return longest * world.size() / world.sum(load.seconds());
}

Load Balancing::load_after(Load load, const Forest& from, const Forest& to) const {
  load.costs = redistribute(host_.world, from.cuts(), to.cuts(), std::move(load.costs), 1);
  return load;
}

Forest::Pointer Balancing::cut(const Forest& forest, const Load& load) const {
  const weald_load record{sizeof record,         forest.cuts()[host_.world.rank()],
                          forest.global_count(), load.costs.size(),
                          load.costs.data(),     load.slowness};
  Cuts cuts(forest.cuts().size());
  balancer_.call(&weald_balancer_calls::cut, &record, cuts.size(), cuts.data());
  Cuts of_root = cuts;
  host_.world.broadcast(of_root.data(), of_root.size() * sizeof(std::int64_t));
  if (host_.world.any(cuts != of_root) || cuts.front() != 0 ||
      cuts.back() != forest.global_count() || !std::ranges::is_sorted(cuts)) {
    throw Error(Fault::defect, "the balancer \"", balancer_.type(), "\" must give every rank the ",
                "same cuts, rising from 0 to the number of elements.");
  }
  return forest.partitioned(cuts);
}

}  // namespace weald::engine
