#include "resilience/drills.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include <weald/file.hpp>

#include "state/hash.hpp"

namespace weald::engine {
namespace {

constexpr double default_factor = 5;

Drills::Act act_of(const Value& drill) {
  const std::string during = drill.has("during") ? drill.text("during") : "";
  if (during == "recovery") return Drills::Act::recovery;
  if (during == "adapt") return Drills::Act::adapt;
  // Only the first team takes checkpoints.
  if (during == "checkpoint" && drill.integer("team") == 0) return Drills::Act::checkpoint;
  return Drills::Act::step;
}

/// The physics registers its solution first.
std::span<double> solution_in(Registry& state) {
  for (VectorItem& item : state.vectors) {
    if (!item.is_observer) return {item.values.data(), item.values.size()};
  }
  for (ArrayItem& item : state.blocks) {
    if (!item.is_observer) return item.values;
  }
  return {};
}

void flip_largest(std::span<double> values) {
  constexpr std::uint64_t bit = 1U << 19U;  // 2^-33 of the leading one
  if (values.empty()) return;
  double& largest = *std::ranges::max_element(values, {}, [](double it) { return std::abs(it); });
  largest = std::bit_cast<double>(std::bit_cast<std::uint64_t>(largest) ^ bit);
}

}  // namespace

Drills::Drills(const Value& faults, Host& host, int team, bool is_steady,
               std::function<void()> before_kill)
    : host_(&host), team_(team), before_kill_(std::move(before_kill)) {
  std::map<std::string, std::uint64_t> repeats;
  for (const Value& drill : faults) {
    for (const Value& rank : drill["rank"]) {
      if (host.planned_ranks == 0 || rank.integer() < host.planned_ranks) continue;
      rank.fail("there is no rank ", rank.integer(), ": ranks count from 0, and the run has ",
                host.planned_ranks, ". Name another, or use more ranks.");
    }
    // By its content, so that it stays the same drill when the list is edited.
    const std::string text = text_of(drill.json());
    const std::uint64_t hash = hash_bytes(std::as_bytes(std::span(text)), repeats[text]++);
    const std::string& type = drill.text("type");
    const std::int64_t step = drill.integer("step");
    drills_.push_back({&drill, concat(type, '-', step, '-', hexadecimal(hash)), type,
                       is_steady ? 0 : step, act_of(drill), drill.integer("team") == team});
  }
}

void Drills::load() {
  if (drills_.empty()) return;
  std::string names;
  host_->world.on_root([&] {
    for (const std::string& name : names_in_folder(marks())) names += name + '\n';
  });
  host_->world.broadcast(names);
  for (Drill& drill : drills_) {
    drill.is_armed = drill.step == 0 || names.find(drill.name + ".armed") != std::string::npos;
    drill.has_fired = names.find(drill.name + ".fired") != std::string::npos;
  }
}

void Drills::mark(const Drill& drill, const char* state) const {
  if (!drill.is_mine) return;
  host_->world.on_root([&] {
    create_folder(marks());
    File::create(marks() / (drill.name + state));
    sync_folder(marks());
  });
}

bool Drills::fire(Drill& drill) const {
  drill.has_fired = true;
  mark(drill, ".fired");
  return drill.is_mine && std::ranges::any_of((*drill.options)["rank"], [&](const Value& rank) {
           return rank.integer() == host_->world.rank();
         });
}

// Once one rank is dead the launcher may kill the rest, so all lose their stores before any dies.
void Drills::doom(Drill& drill, std::int64_t step) const {
  before_kill_();
  const bool is_hit = fire(drill);
  if (!drill.is_mine) return;
  host_->world.together([&] {
    if (!is_hit) return;
    host_->is_doomed = true;
    if (team_ == 0) host_->local_store.erase_own();
    host_->journal.console().notice({{"lost", Json::array({host_->world.rank()})},
                                     {"team", team_},
                                     {"step", step},
                                     {"at", unix_time()}});
  });
}

Drills::Scope Drills::during(Act act, std::int64_t step) {
  for (Drill& drill : drills_) {
    if (drill.has_fired) continue;
    const bool is_reached = step >= drill.step;
    if (drill.type == "slow" && act == Act::step && is_reached && fire(drill)) {
      const Value& options = *drill.options;
      host_->world.effort().stretch(options.has("factor") ? options.number("factor")
                                                          : default_factor);
    }
    if (drill.type != "kill") continue;
    if (drill.act == Act::recovery && act == Act::step && is_reached && !drill.is_armed) {
      drill.is_armed = true;
      mark(drill, ".armed");
    }
    if (drill.act == act && (act == Act::recovery ? drill.is_armed : is_reached)) doom(drill, step);
  }
  return Scope(*host_);
}

void Drills::after_step(std::int64_t step) {
  for (Drill& drill : drills_) {
    if (drill.type != "flip" || drill.has_fired || step < drill.step) continue;
    if (fire(drill)) flip_largest(solution_in(host_->state));
    if (drill.is_mine) return;  // A second would undo it.
  }
}

void Drills::warn_of_unfired() const {
  for (std::size_t index = 0; index < drills_.size(); ++index) {
    if (drills_[index].has_fired) continue;
    host_->journal.warn(concat("The ", drills_[index].type, " drill faults.", index,
                               " has not fired: its moment never came."));
  }
}

bool Drills::kills_at(std::int64_t step) const {
  return std::ranges::any_of(drills_, [&](const Drill& drill) {
    return drill.type == "kill" && !drill.has_fired && drill.step == step;
  });
}

}  // namespace weald::engine
