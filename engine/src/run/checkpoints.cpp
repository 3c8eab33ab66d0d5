#include "run/checkpoints.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "resilience/interval.hpp"
#include "run/steering.hpp"

namespace weald::engine {
namespace {

/// Of a rank. One copy is allowed whatever its size.
constexpr double most_bytes_held = 256e6;

/// A Snapshot or a SnapshotCopy, as a plugin sees it.
template <class Source>
struct Loan {
  Source& source;
  const Host& host;

  weald_snapshot record() {
    return {.size = sizeof(weald_snapshot),
            .step = source.step(),
            .byte_count = source.byte_count(),
            .piece_count = source.piece_count(),
            .piece = piece,
            .manifest = manifest,
            .engine = this};
  }

  static weald_status piece(void* self, std::size_t index, weald_piece* result) {
    const Loan& loan = *static_cast<Loan*>(self);
    if (index >= loan.source.piece_count() / 2) loan.host.pass_midway();
    return guarded([&] {
      const Snapshot::Piece piece = loan.source.piece(index);
      deliver({0, piece.offset, piece.bytes.size(), piece.bytes.data()}, result);
    });
  }

  static weald_status manifest(void* self, const char** text) {
    return guarded([&] { *text = static_cast<Loan*>(self)->source.manifest().c_str(); });
  }
};

}  // namespace

bool Checkpoints::Level::is_volatile() const { return plugin->calls().is_volatile != 0; }

bool Checkpoints::Level::writes_in_background() const { return plugin->calls().finish != nullptr; }

Checkpoints::Checkpoints(Problem& problem, Drills& drills, Outputs& outputs,
                         std::function<Json()> describe_run)
    : problem_(&problem),
      host_(&problem.host()),
      drills_(&drills),
      outputs_(&outputs),
      describe_run_(std::move(describe_run)) {
  levels_ = levels_of(problem.root()["checkpoint"]);
}

std::vector<Checkpoints::Level> Checkpoints::levels_of(const Value& choices) const {
  std::vector<Level> levels;
  const auto has_level = [&](const Value& choice) {
    return std::ranges::any_of(
        levels, [&](const Level& level) { return level.plugin->type() == choice.text("type"); });
  };
  const auto add = [&](const Value& choice, bool is_named) {
    const auto kept = std::ranges::find_if(levels_, [&](const Level& level) {
      return differ_in_schedule_alone(level.plugin->options(), choice);
    });
    if (kept != levels_.end()) {
      levels.push_back(*kept);
      levels.back().trigger.reschedule(choice);
      levels.back().is_named = is_named;
    } else {
      levels.push_back({std::make_shared<const Instance<weald_checkpoint_calls>>(*host_, choice),
                        Trigger(choice), is_named});
    }
    // It gets no last checkpoint, so without a schedule it would get none.
    if (levels.back().is_volatile()) levels.back().trigger.default_to_automatic();
  };
  for (const Value& choice : choices) {
    if (has_level(choice)) choice.fail("\"", choice.text("type"), "\" is listed twice. Keep one.");
    add(choice, true);
  }
  const Value& fallback = choices.parse_plugin("checkpoint", "");
  if (!has_level(fallback)) add(fallback, false);
  return levels;
}

Checkpoints Checkpoints::revised(const Value& choices) const {
  Checkpoints result = *this;
  result.levels_ = levels_of(choices);
  result.rebuild();
  return result;
}

void Checkpoints::rebuild() {
  for (const Level& level : levels_) level.plugin->rebuild();
}

void Checkpoints::mark_outdated() {
  for (Level& level : levels_) level.last_step = -1;
}

void Checkpoints::owe_due(const Clock& clock, double walltime) {
  for (Level& level : levels_) {
    // Its cost is known only once a copy has been released.
    if (level.trigger.is_automatic() && level.cost == 0 && !held_.empty()) continue;
    level.is_owed |= level.trigger.fires(clock, walltime);
  }
}

void Checkpoints::owe_all(const Clock& clock) {
  for (Level& level : levels_) level.is_owed |= level.last_step != clock.step();
}

void Checkpoints::owe_volatile() {
  for (Level& level : levels_) level.is_owed |= level.is_volatile();
}

void Checkpoints::save_owed(const Clock& clock) {
  for (Level& level : levels_) {
    if (!std::exchange(level.is_owed, false)) continue;
    make_way(level);
    try_to_save({&level}, clock.step(), [&] { save_now(level, clock); });
  }
}

void Checkpoints::finish(bool waits) {
  const std::optional<std::int64_t> unwritten = outputs_->finish(waits);
  for (Level& level : levels_) {
    if (!level.news || (unwritten && *unwritten <= level.news->at("step"))) continue;
    try_to_finish(level, waits);
  }
}

void Checkpoints::finish(Level& level, bool waits) {
  std::optional<Json> news = std::exchange(level.news, std::nullopt);
  if (!news) return;
  const std::int64_t step = std::exchange(level.last_step, -1);
  const bool is_stored = level.plugin->finish(waits);
  level.last_step = step;
  level.news = std::move(news);
  if (is_stored) announce(level);
}

void Checkpoints::make_way(Level& level) {
  if (level.news || level.is_awaited()) outputs_->finish(true);
  try_to_finish(level, true);
}

void Checkpoints::try_to_finish(Level& level, bool waits) {
  if (!level.news) return;
  const Timers::Scope timer(host_->timers, "checkpoint");
  try_to_save({&level}, level.news->at("step"), [&] { finish(level, waits); });
}

bool Checkpoints::hold_owed(const Clock& clock, std::int64_t turn) {
  double bytes = 0;
  for (const Held& held : held_) bytes += static_cast<double>(held.copy->byte_count());
  if (!held_.empty() && bytes + static_cast<double>(held_.back().copy->byte_count()) >
                            most_bytes_held * host_->world.size()) {
    return false;
  }
  Held held{turn, nullptr, {}};
  std::vector<Level*> owed;
  for (Level& level : levels_) {
    if (!std::exchange(level.is_owed, false)) continue;
    owed.push_back(&level);
    held.levels.push_back(level.plugin->type());
  }
  if (owed.empty()) return false;
  const Timers::Scope timer(host_->timers, "checkpoint");
  return try_to_save(owed, clock.step(), [&] {
    held.copy = std::make_shared<SnapshotCopy>(copy(clock));
    held_.push_back(std::move(held));
  });
}

void Checkpoints::release_held(std::int64_t turn) {
  for (; !held_.empty() && held_.front().turn <= turn; held_.pop_front()) {
    const Held& held = held_.front();
    for (Level& level : levels_) {
      if (std::ranges::count(held.levels, level.plugin->type()) == 0) continue;
      make_way(level);
      const Timers::Scope timer(host_->timers, "checkpoint");
      try_to_save({&level}, held.copy->step(), [&] { save(level, *held.copy, {}); });
    }
  }
}

void Checkpoints::save_last(const Clock& clock, bool is_needed) {
  finish(true);
  for (Level& level : levels_) {
    if ((level.is_named || is_needed) && !level.is_volatile() && level.last_step != clock.step()) {
      save_now(level, clock);
      finish(level, true);
    }
  }
}

double Checkpoints::seconds() const {
  // Until one has been timed, assume a slow shared file system.
  constexpr double bytes_per_second = 1e8;
  const double bytes = static_cast<double>(host_->state.values_per_element() * sizeof(double)) *
                       static_cast<double>(host_->mesh().forest().global_count());
  double seconds = 0;
  for (const Level& level : levels_) {
    if (level.is_volatile()) continue;
    seconds += level.seconds > 0 ? 2 * level.seconds : bytes / bytes_per_second;
  }
  return seconds;
}

Snapshot Checkpoints::snapshot(const Clock& clock) const {
  Json run;
  host_->world.together([&] { run = describe_run_(); });
  run["identity"] = problem_->identity().json();
  return {host_->state, clock.step(), std::move(run)};
}

SnapshotCopy Checkpoints::copy(const Clock& clock) const {
  Snapshot view = snapshot(clock);
  return SnapshotCopy(view);
}

void Checkpoints::save_now(Level& level, const Clock& clock) {
  const Timers::Scope timer(host_->timers, "checkpoint");
  const Stopwatch stopwatch;
  Snapshot view = snapshot(clock);
  save(level, view, stopwatch);
}

template <class Source>
void Checkpoints::save(Level& level, Source& source, const Stopwatch& stopwatch) {
  const bool is_awaited = level.is_awaited();
  {
    const Drills::Scope drill = drills_->during(Drills::Act::checkpoint, source.step());
    Loan<Source> loan{source, *host_};
    const weald_snapshot record = loan.record();
    level.plugin->call(&weald_checkpoint_calls::save, &record);
  }
  if (is_awaited && level.writes_in_background()) level.plugin->finish(true);
  const double seconds = host_->world.max(stopwatch.seconds());
  level.last_step = source.step();
  level.seconds = std::max(level.seconds, seconds);
  level.cost = level.cost > 0 ? (level.cost + seconds) / 2 : seconds;
  Json fields{{"step", source.step()},
              {"level", level.plugin->type()},
              {"bytes", source.byte_count()},
              {"seconds", seconds}};
  if (level.is_volatile()) fields["volatile"] = true;
  if (level.trigger.is_automatic()) {
    const double interval = best_interval(level.cost, problem_->policy().mtbf);
    level.trigger.set_automatic_interval(interval + level.cost);
    fields["interval"] = interval;
  }
  level.news = std::move(fields);
  if (is_awaited) announce(level);
}

void Checkpoints::announce(Level& level) {
  level.has_failed = false;
  host_->journal.event("checkpoint", *std::exchange(level.news, std::nullopt));
}

bool Checkpoints::try_to_save(const std::vector<Level*>& levels, std::int64_t step,
                              const std::function<void()>& work) {
  constexpr double seconds_until_second_try = 10;
  const std::optional<Error> error = host_->world.tolerating(Fault::system, work);
  if (!error) return true;
  for (Level* level : levels) {
    if (level->cost == 0) level->trigger.set_automatic_interval(seconds_until_second_try);
    if (std::exchange(level->has_failed, true)) continue;
    host_->journal.warn(concat("The ", level->plugin->type(), " checkpoint of step ", step,
                               " has failed: ", error->what(), " Any earlier one is kept. The run ",
                               "goes on, and tries again as each falls due."));
  }
  return false;
}

}  // namespace weald::engine
