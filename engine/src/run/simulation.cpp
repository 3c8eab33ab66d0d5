#include "run/simulation.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "mesh/lineage.hpp"
#include "parallel/heap.hpp"
#include "state/carry.hpp"

namespace weald::engine {
namespace {

std::vector<std::int64_t> counts_of(const Cuts& cuts) {
  std::vector<std::int64_t> counts(cuts.size() - 1);
  std::transform(cuts.begin() + 1, cuts.end(), cuts.begin(), counts.begin(), std::minus<>());
  return counts;
}

/// Collective. The elements that were split, and the families that were merged.
std::array<std::uint64_t, 2> count_changes(const Mesh& old, const Forest& adapted) {
  std::array<std::uint64_t, 2> counts{};
  for (const Origin& origin : lineage(old.dimension(), old.forest().leaves(), adapted.leaves())) {
    if (origin.change == Mark::refine && origin.child == 0) ++counts[0];
    if (origin.change == Mark::coarsen) ++counts[1];
  }
  old.world().sum(counts);
  return counts;
}

}  // namespace

Simulation::Simulation(Problem& problem, std::function<void()> rebuild_others)
    : problem_(problem),
      host_(problem.host()),
      capacity_(problem, host_.world),
      base_(problem.root()["mesh"], problem.coarse()),
      balancing_(host_, problem.root()["balancer"], problem.policy().teams),
      rebuild_others_(std::move(rebuild_others)) {
  if (const Value* adapt = problem.root().find("adapt")) {
    adaptation_.emplace(host_, *adapt, base_);
  }
}

Forest::Pointer Simulation::base_forest(const std::function<bool(double)>& admit) const {
  const Topology& topology = problem_.coarse().topology();
  double estimate = 0;
  host_.world.together([&] { estimate = base_.estimate_leaves(); });
  if (!admit(estimate)) return nullptr;
  Forest::Pointer forest =
      balancing_.first_partition(*Forest::uniform(host_.world, topology, base_.uniform_level()));
  while (true) {
    std::vector<Mark> marks;
    host_.world.together([&] { marks = base_.marks(forest->leaves()); });
    const double split =
        host_.world.sum(static_cast<double>(std::ranges::count(marks, Mark::refine)));
    if (split == 0) return forest;
    if (!admit(static_cast<double>(forest->global_count()) +
               split * ((1 << topology.dimension) - 1))) {
      return nullptr;
    }
    forest = balancing_.first_partition(*forest->adapted(marks));
  }
}

void Simulation::create() {
  const Timers::Scope timer(host_.timers, "mesh");
  Forest::Pointer forest = base_forest([&](double elements) {
    const std::string objection = capacity_.objection(elements);
    if (!objection.empty()) problem_.root()["mesh"].fail(objection);
    return true;
  });
  assess_solves(forest->global_count());
  create(std::move(forest));
}

void Simulation::assess_solves(std::int64_t elements) {
  host_.world.together(
      [&] { capacity_.assess_solves(problem_, static_cast<double>(elements), true); });
}

void Simulation::create(Forest::Pointer forest) {
  host_.state.clear_onto(space_on(std::move(forest)));
  rebuild();
}

void Simulation::restore(const Restoration& restoration) {
  const std::string objection = capacity_.objection(static_cast<double>(restoration.elements()));
  if (!objection.empty()) throw Error(Fault::bad_input, "its ", objection);
  Forest::Pointer forest =
      Forest::of_leaves(host_.world, problem_.coarse().topology(), restoration.leaves());
  if (!restoration.keeps_partition()) forest = balancing_.first_partition(*forest);
  host_.state.clear_onto(space_on(std::move(forest)));
  restoration.fill(host_.state, restoration.run().at("identity").at("degree"));
}

bool Simulation::adapt(std::int64_t step, double time) {
  if (!adaptation_) return false;
  const Timers::Scope timer(host_.timers, "adapt");
  return_idle_memory();
  const Forest::Pointer adapted = adaptation_->next_forest(time);
  host_.pass_midway();
  const auto [refined, coarsened] = count_changes(host_.mesh(), *adapted);
  const std::string objection = capacity_.objection(static_cast<double>(adapted->global_count()));
  if (!objection.empty()) throw Error(Fault::system, "adaptation cannot go on: ", objection);
  host_.journal.event("adapt", {{"step", step},
                                {"refined", refined},
                                {"coarsened", coarsened},
                                {"elements", adapted->global_count()}});
  if (refined + coarsened == 0) return false;

  const Balancing::Move move = balancing_.after_adaptation(*adapted);
  const Space::Pointer target = space_on(move.forest);
  {
    const Timers::Scope carrying(host_.timers, "carry");
    carry_adapted(host_.state, *adapted, target);
  }
  report_balance(step, move);
  rebuild();
  return true;
}

void Simulation::balance(const Clock& clock) {
  const std::optional<Balancing::Move> move = balancing_.after_step(clock);
  if (!move) return;
  const Timers::Scope timer(host_.timers, "balance");
  carry_balanced(host_.state, space_on(move->forest));
  report_balance(clock.step(), *move);
  rebuild();
}

Space::Pointer Simulation::space_on(Forest::Pointer forest) {
  const Timers::Scope timer(host_.timers, "number");
  since_move_began_ = {};
  const int degree = problem_.degree();
  const bool is_continuous = host_.state.needs_continuous_space();
  auto mesh = std::make_shared<Mesh>(host_.world, problem_.coarse(), std::move(forest), degree,
                                     is_continuous);
  return is_continuous ? std::make_shared<Space>(std::move(mesh), degree)
                       : Space::without_nodes(std::move(mesh));
}

void Simulation::rebuild() {
  const Timers::Scope timer(host_.timers, "rebuild");
  host_.forget_elements();
  problem_.physics().rebuild();
  if (adaptation_) adaptation_->rebuild();
  rebuild_others_();
  balancing_.rebuild(since_move_began_.seconds());
}

void Simulation::report_balance(std::int64_t step, const Balancing::Move& move) const {
  if (!move.is_worth_telling) return;
  host_.journal.event("balance", {{"step", step},
                                  {"imbalance_before", move.imbalance_before},
                                  {"imbalance_after", move.imbalance_after},
                                  {"elements_per_rank", counts_of(move.forest->cuts())}});
}

}  // namespace weald::engine
