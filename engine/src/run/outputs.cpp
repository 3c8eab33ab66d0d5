#include "run/outputs.hpp"

#include <algorithm>
#include <utility>

#include "run/steering.hpp"

namespace weald::engine {

Outputs::Outputs(Problem& problem) : Outputs(problem.host()) {
  // Observers come first, since others may read their fields.
  for (const bool is_observer : {true, false}) {
    for (const Value& choice : problem.root()["output"]) {
      const void* calls = load_plugin(host_->catalog, choice).calls;
      const bool observes = static_cast<const weald_output_calls*>(calls)->observe != nullptr;
      if (observes == is_observer) outputs_.push_back(create(choice));
    }
  }
  problem.bind_fields();
}

Outputs::Output Outputs::create(const Value& choice) const {
  const std::size_t fields = host_->fields.size();
  auto plugin = std::make_shared<const Instance<weald_output_calls>>(*host_, choice);
  return {std::move(plugin), Trigger(choice), host_->fields.size() > fields};
}

Outputs Outputs::revised(const Value& choices, std::int64_t step) const {
  const auto serves = [](const Output& output, const Value& choice) {
    return differ_in_schedule_alone(output.plugin->options(), choice);
  };
  for (const Output& output : outputs_) {
    if (output.publishes_fields &&
        std::ranges::none_of(choices, [&](const Value& it) { return serves(output, it); })) {
      choices.fail("others may read the fields of \"", output.name(), "\", so only its schedule ",
                   "can change while the run goes. Stop the run, and resume it with --set.");
    }
  }
  Outputs result(*host_);
  for (const Value& choice : choices) {
    const auto kept = std::ranges::find_if(outputs_, [&](auto& it) { return serves(it, choice); });
    Output& output = result.outputs_.emplace_back(kept != outputs_.end() ? *kept : create(choice));
    output.trigger.reschedule(choice);
    if (kept != outputs_.end()) continue;
    output.plugin->rebuild();
    output.plugin->call(&weald_output_calls::rewind, step);
  }
  return result;
}

double Outputs::seconds() const {
  double seconds = 0;
  for (const Output& output : outputs_) seconds += output.seconds;
  return seconds;
}

void Outputs::rebuild() {
  for (const Output& output : outputs_) output.plugin->rebuild();
}

void Outputs::observe(double time, double step) {
  for (const Output& output : outputs_) {
    if (output.plugin->calls().observe == nullptr) continue;
    const Timers::Scope timer(host_->timers, output.name());
    output.plugin->call(&weald_output_calls::observe, time, step);
  }
}

void Outputs::sample_first(const Clock& clock) {
  for (Output& output : outputs_) {
    if (output.trigger.is_scheduled()) try_to_sample(output, clock);
  }
}

void Outputs::sample_due(const Clock& clock, double walltime) {
  for (Output& output : outputs_) {
    if (output.trigger.fires(clock, walltime)) try_to_sample(output, clock);
  }
}

void Outputs::sample_last(const Clock& clock) {
  finish(true);
  for (Output& output : outputs_) {
    if (output.last_step != clock.step()) sample(output, clock);
  }
  for (Output& output : outputs_) finish(output, true);
}

std::optional<std::int64_t> Outputs::finish(bool waits) {
  std::optional<std::int64_t> oldest;
  for (Output& output : outputs_) {
    try_to_finish(output, waits);
    if (output.is_writing) oldest = std::min(oldest.value_or(output.last_step), output.last_step);
  }
  return oldest;
}

void Outputs::sample(Output& output, const Clock& clock) {
  const Timers::Scope all(host_->timers, "output");
  const Timers::Scope one(host_->timers, output.name());
  const Stopwatch stopwatch;
  output.plugin->call(&weald_output_calls::sample, clock.step(), clock.time());
  output.last_step = clock.step();
  output.is_writing = output.plugin->calls().finish != nullptr;
  if (!output.is_writing) output.has_failed = false;
  // The first is awaited, so that a stop at the wall time knows how long one takes.
  if (output.seconds == 0) finish(output, true);
  output.seconds = std::max(output.seconds, stopwatch.seconds());
}

void Outputs::finish(Output& output, bool waits) {
  if (!std::exchange(output.is_writing, false)) return;
  const std::int64_t step = std::exchange(output.last_step, -1);
  output.is_writing = !output.plugin->finish(waits);
  output.last_step = step;
  if (!output.is_writing) output.has_failed = false;
}

void Outputs::try_to_sample(Output& output, const Clock& clock) {
  try_to_finish(output, true);
  try_to_write(output, clock.step(), [&] { sample(output, clock); });
}

void Outputs::try_to_finish(Output& output, bool waits) {
  if (!output.is_writing) return;
  const Timers::Scope all(host_->timers, "output");
  const Timers::Scope timer(host_->timers, "awaiting the disk");
  try_to_write(output, output.last_step, [&] { finish(output, waits); });
}

void Outputs::try_to_write(Output& output, std::int64_t step, const std::function<void()>& work) {
  if (output.plugin->calls().is_vital != 0) return work();
  const auto error = host_->world.tolerating(Fault::system, work);
  if (!error || std::exchange(output.has_failed, true)) return;
  host_->journal.warn(concat("The output \"", output.name(), "\" is skipped from step ", step,
                             " on, until it can be written: ", error->what()));
}

Json Outputs::sampled_at(std::int64_t step) const {
  Json names = Json::array();
  for (const Output& output : outputs_) {
    if (output.last_step == step) names.push_back(output.name());
  }
  return names;
}

void Outputs::rewind(std::int64_t step, const Json& sampled) {
  for (Output& output : outputs_) {
    output.plugin->call(&weald_output_calls::rewind, step);
    const bool is_sampled = std::ranges::find(sampled, Json(output.name())) != sampled.end();
    output.last_step = is_sampled ? step : -1;
  }
}

}  // namespace weald::engine
