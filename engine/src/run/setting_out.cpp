// How a Run gets its first state: from the case, from a checkpoint, or from another team.
#include <weald/file.hpp>

#include "run/run.hpp"

namespace weald::engine {

// A flow's first state is set before there is a folder, so that a faulty one leaves none. A steady
// solve is the whole run, and must be there to watch.
void Run::begin() {
  try {
    start_over();
  } catch (const Error& error) {
    if (error.fault() == Fault::numerics && host_.state.space()) take_folder();
    throw;
  }
  take_folder();
  if (problem_.is_steady()) initialise();
}

void Run::start_over() {
  clock_ = Clock(clock_.limits());
  simulation_.create();
  const Value* adapt = problem_.root().find("adapt");
  passes_left_ = adapt != nullptr ? adapt->integer("passes") : 0;
  turn_ = {};
  is_observed_ = false;
  if (!problem_.is_steady()) initialise();
}

void Run::take_folder() {
  if (crew_.leads()) {
    host_.world.on_root([&] {
      create_folder(request_.folder);
      host_.journal.open(true);
      problem_.source().save(request_.folder);
    });
    identify();
  }
  drills_.load();
  progress_.start();
}

void Run::identify() {
  std::string folder;
  host_.world.on_root([&] { folder = std::filesystem::canonical(request_.folder); });
  host_.world.broadcast(folder);
  host_.local_store.name_after(folder, progress_.identify(request_.token));
}

void Run::resume() {
  if (crew_.leads()) {
    host_.world.on_root([&] { host_.journal.open(false); });
    identify();
    if (!request_.recovery) watch_.forget_stop();
    if (watch_.is_stop_pending()) reason_to_stop_ = "request";
  }
  drills_.load();
  go_back(request_.step, request_.recovery);
}

// No file changes until a checkpoint has been read whole and every plugin has accepted it. Only the
// first team reads one; it hands the state to the others.
void Run::go_back(std::optional<std::int64_t> step, const std::optional<Recovery>& recovery) {
  const bool is_first_state = !host_.state.space();
  std::optional<Checkpoints::Restored> restored;
  {
    const Drills::Scope drill =
        recovery ? drills_.during(Drills::Act::recovery, turn_.step) : Drills::Scope(host_);
    if (crew_.leads()) restored = checkpoints_.restore(simulation_, step, recovery.has_value());
  }
  bool has_state = restored.has_value();
  if (crew_.teams() > 1) crew_.twins().broadcast(&has_state, sizeof has_state);

  if (restored) {
    carry_on(restored->run);
    if (is_first_state) progress_.restore(restored->run.at("seconds"));
    host_.world.together([&] {
      if (host_.world.is_root() && !recovery) problem_.source().save(request_.folder);
      host_.journal.rewind(clock_.step(), restored->run.at("journal"));
    });
    checkpoints_.rewind(clock_.step());
    outputs_.rewind(clock_.step(), restored->run.at("outputs"));
    if (crew_.teams() > 1) {
      const SnapshotCopy copy = checkpoints_.copy(clock_);
      for (int team = 1; team < crew_.teams(); ++team) copy.send(crew_.twins(), team);
    }
    // What the lost ranks held is made good before the next step.
    if (recovery) checkpoints_.owe_volatile();
    checkpoints_.save_owed(clock_);
  } else if (has_state) {
    const Json saved = take_state_of(0);
    host_.journal.rewind(clock_.step(), saved.at("journal"));
  } else {
    host_.world.together([&] { host_.journal.rewind(0, Json::object()); });
    start_over();
    if (crew_.leads()) {
      checkpoints_.rewind(-1);
      outputs_.rewind(-1, Json::array());
    }
  }
  recovery ? progress_.recover(*recovery, restored ? restored->level : "start") : progress_.start();
  if (problem_.is_steady()) initialise();  // The case may have changed.
}

Json Run::describe() const {
  return {{"clock", clock_.save()},
          {"passes_left", passes_left_},
          {"outputs", outputs_.sampled_at(clock_.step())},
          {"journal", host_.journal.bookmark()},
          {"seconds", progress_.seconds()}};
}

void Run::carry_on(const Json& saved) {
  simulation_.assess_solves(simulation_.elements());
  simulation_.rebuild();
  clock_.restore(saved.at("clock"));
  host_.journal.set_moment(clock_.step(), clock_.time());
  passes_left_ = problem_.root().has("adapt") ? saved.value("passes_left", std::int64_t{0}) : 0;
  turn_ = {clock_.step()};
  is_observed_ = true;
  is_running_away_ = false;
}

Json Run::take_state_of(int team) {
  const SnapshotCopy copy(crew_.twins(), team);
  simulation_.restore(copy.restoration(host_.world));
  Json saved = Manifest::parse(copy.manifest()).run;
  carry_on(saved);
  return saved;
}

}  // namespace weald::engine
