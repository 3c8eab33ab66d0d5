// The search of Checkpoints for the newest snapshot that is whole.
#include <algorithm>
#include <utility>

#include <weald/suggest.hpp>

#include "case/input_errors.hpp"
#include "run/checkpoints.hpp"
#include "run/saved_run.hpp"

namespace weald::engine {

std::optional<Checkpoints::Restored> Checkpoints::restore(Simulation& simulation,
                                                          std::optional<std::int64_t> wanted,
                                                          bool is_recovery) {
  const Timers::Scope timer(host_->timers, "restore");
  std::string faults;
  // Only damage gives way: going further back would discard a checkpoint that is sound.
  const auto unless_damaged = [&](const std::string& name, const auto& work) {
    try {
      const std::optional<Error> error = host_->world.tolerating(Fault::system, work);
      if (!error) return;
      host_->journal.warn(concat(name, " is damaged, and is skipped: ", error->what()));
      faults += concat("\n  ", name, " is damaged: ", error->what());
    } catch (const InputErrors&) {
      throw;
    } catch (const Error& error) {
      throw Error(error.fault(), host_->folder, ": ", name, " cannot be used: ", error.what());
    }
  };

  std::vector<std::pair<std::int64_t, Level*>> stored;
  for (Level& level : levels_) {
    const auto list = [&] {
      const std::int64_t* steps = nullptr;
      std::size_t count = 0;
      level.plugin->call(&weald_checkpoint_calls::steps, &steps, &count);
      for (const std::int64_t step : std::span(steps, count)) stored.emplace_back(step, &level);
    };
    if (level.is_volatile()) {
      unless_damaged(concat("The store of the ", level.plugin->type(), " checkpoints"), list);
    } else {
      list();
    }
  }
  // Of one step, a volatile level is the quicker to read.
  std::ranges::stable_sort(stored, std::greater<>(), [](const auto& entry) {
    return std::pair(entry.first, entry.second->is_volatile());
  });

  std::optional<Restored> restored;
  std::vector<std::string> others;
  for (const auto& [step, level] : stored) {
    if (wanted && step != *wanted) {
      others.push_back(std::to_string(step));
      continue;
    }
    const std::string& type = level->plugin->type();
    unless_damaged(concat("The ", type, " checkpoint of step ", step),
                   [&] { restored = {type, restore(simulation, *level, step)}; });
    if (restored) return restored;
  }
  if (is_recovery) return std::nullopt;
  throw Error(Fault::bad_input, host_->folder, ": there is no whole checkpoint",
              wanted ? concat(" of step ", *wanted) : "", " to resume from. ",
              others.empty() ? "To start over, run its case.yaml into another folder."
                             : concat("Other steps: ", join(others, ", "), "."),
              faults);
}

Json Checkpoints::restore(Simulation& simulation, Level& level, std::int64_t step) {
  const char* text = nullptr;
  level.plugin->call(&weald_checkpoint_calls::manifest, step, &text);
  const Manifest manifest = Manifest::parse(text);
  if (manifest.step != step) throw Error(Fault::system, "it holds step ", manifest.step, ".");
  expect_whole_run(manifest.run, step);
  problem_->identity().expect_same(manifest.run.at("identity"));
  simulation.restore(
      Restoration(host_->world, manifest, [&](std::uint64_t offset, std::span<std::byte> bytes) {
        level.plugin->call(&weald_checkpoint_calls::read, step, offset, bytes.size(),
                           static_cast<void*>(bytes.data()));
        host_->pass_midway();
      }));
  level.last_step = step;
  return manifest.run;
}

void Checkpoints::rewind(std::int64_t step) {
  for (Level& level : levels_) {
    const auto rewind = [&] { level.plugin->call(&weald_checkpoint_calls::rewind, step); };
    if (level.is_volatile()) {
      host_->world.tolerating(Fault::system, rewind);  // Its next save will say what is wrong.
    } else {
      rewind();
    }
    if (level.last_step > step) level.last_step = -1;
    level.is_owed = false;
  }
}

}  // namespace weald::engine
