#include "run/run.hpp"

#include <utility>

#include "run/steering.hpp"

namespace weald::engine {

Run::Run(const Crew& crew, const Request& request, Journal& journal, const Stopwatch& launch,
         const Stopwatch& setup)
    : crew_(crew),
      request_(request),
      problem_(crew.world(), request, journal),
      host_(problem_.host()),
      clock_(problem_.time()),
      drills_(problem_.root()["faults"], host_, crew.team(), problem_.is_steady(),
              [this] { finish_writing(); }),
      outputs_(problem_),
      checkpoints_(problem_, drills_, outputs_, [this] { return describe(); }),
      simulation_(problem_,
                  [this] {
                    outputs_.rebuild();
                    checkpoints_.rebuild();
                  }),
      watch_(host_.world, launch, request),
      progress_(host_, crew, clock_, setup) {
  host_.time = [this] { return clock_.time(); };
  if (crew.teams() == 1) return;
  meetings_.emplace(host_, crew.twins());
  if (crew.leads()) {
    leader_.emplace(host_, crew.twins(), problem_.policy().stall);
  } else {
    follower_.emplace(host_, crew.twins());
  }
}

bool Run::execute() {
  request_.resumes ? resume() : begin();
  has_set_out_ = true;
  while (settle()) meetings_ ? take_turn_among_teams() : take_turn();
  if (crew_.leads()) finish();
  return is_complete();
}

void Run::take_turn() {
  turn_ = {clock_.step()};
  has_moved_ = true;
  is_observed_ = false;
  if (passes_left_ > 0) return pass();
  const double start = clock_.elapsed();
  step();
  if (simulation_.follow_step(clock_, clock_.elapsed() - start)) {
    const Drills::Scope drill = drills_.during(Drills::Act::adapt, clock_.step());
    simulation_.adapt(clock_.step(), clock_.elapsed());
  }
  simulation_.balance(clock_);
}

bool Run::settle() {
  if (leader_) return lead();
  if (follower_) return follow();
  observe();
  checkpoints_.save_owed(clock_);
  return !is_over();
}

void Run::initialise() {
  const Timers::Scope timer(host_.timers, problem_.is_steady() ? "solve" : "initialise");
  const Stopwatch stopwatch;
  checkpoints_.mark_outdated();
  const bool is_solve = problem_.is_steady();
  const Drills::Scope drill =
      is_solve ? drills_.during(Drills::Act::step, 0) : Drills::Scope(host_);
  if (is_solve) host_.world.effort().start();
  problem_.physics().call(&weald_physics_calls::initialise);
  if (!is_solve) return;
  count_effort();
  drills_.after_step(0);
  host_.pass_midway();
  progress_.step(0, 0, stopwatch.seconds());
}

void Run::try_first_step() const {
  if (clock_.reason_to_finish()) return;
  const weald_pace pace = problem_.pace();
  problem_.expect_stable(clock_.next_step(pace), pace, true);
}

double Run::count_effort() {
  const double busy = host_.world.effort().stop();
  simulation_.measure(busy);
  if (host_.tasks.size() > 1 && !host_.tasks.was_used() &&
      !std::exchange(has_warned_of_threads_, true)) {
    host_.journal.warn(concat(problem_.physics().type(), " uses one thread of each rank, and not ",
                              host_.tasks.size(), ". Use more ranks instead."));
  }
  return busy;
}

void Run::pass() {
  const Drills::Scope drill = drills_.during(Drills::Act::adapt, 0);
  const bool has_changed = simulation_.adapt(0, 0);
  if (has_changed) initialise();
  passes_left_ = has_changed ? passes_left_ - 1 : 0;
}

void Run::step() {
  const Timers::Scope timer(host_.timers, "step");
  const Stopwatch stopwatch;
  progress_.begin_stepping();
  turn_.step = clock_.step() + 1;
  try {
    const Drills::Scope drill = drills_.during(Drills::Act::step, turn_.step);
    host_.world.effort().start();
    weald_pace pace = problem_.pace();
    const double dt = clock_.foreseeing(clock_.next_step(pace), pace, [&](double time) {
      double rate = 0;
      problem_.physics().call(&weald_physics_calls::imposed_rate, time, &rate);
      return rate;
    });
    problem_.expect_stable(dt, pace, turn_.step == 1);
    const double first_cfl = dt * pace.rate;
    progress_.check_cfl(first_cfl, pace.stable_cfl);
    outputs_.observe(clock_.elapsed(), dt);
    problem_.physics().call(&weald_physics_calls::advance, clock_.elapsed(), dt);
    // A state that has run away must never reach a checkpoint, or pass for a result.
    pace = problem_.pace();
    Clock::expect_sane(dt * pace.rate);
    is_running_away_ = progress_.check_growth(first_cfl, dt * pace.rate, pace.stable_cfl);
    turn_.busy = count_effort();
    drills_.after_step(turn_.step);
    host_.pass_midway();
    clock_.advance(dt, problem_.change(clock_.limits()));
    progress_.step(dt, dt * pace.rate, stopwatch.seconds());
    host_.journal.report([&] { problem_.physics().call(&weald_physics_calls::report); });
  } catch (const Error& error) {
    if (error.fault() != Fault::numerics) throw;
    throw Error(Fault::numerics, "step ", turn_.step, ", from t = ", clock_.time(), ": ",
                error.what());
  }
}

// No stop is heard before the first turn, so that each launch gets somewhere.
void Run::observe() {
  if (std::exchange(is_observed_, true)) return;
  checkpoints_.finish(false);
  Watch::News news;
  if (has_moved_) {
    news = watch_.poll(clock_.limits().walltime, checkpoints_.seconds() + outputs_.seconds() +
                                                     (leader_ ? leader_->seconds_ahead() : 0));
  }
  for (const std::string& fault : news.wishes.faults) host_.journal.warn(fault);
  for (const std::vector<std::string>& overrides : news.wishes.changes) steer(overrides);
  if (news.reason_to_stop) reason_to_stop_ = news.reason_to_stop;
  if (clock_.step() > 0) {
    outputs_.sample_due(clock_, news.walltime);
    if (!is_running_away_) checkpoints_.owe_due(clock_, news.walltime);
  } else if (passes_left_ == 0 && !problem_.is_steady()) {
    outputs_.sample_first(clock_);  // A steady run has only its last samples.
  }
  if (news.wishes.checkpoint) checkpoints_.owe_all(clock_);
  progress_.report_due(news.walltime);
}

// A faulty change is refused whole, and the run goes on.
void Run::steer(const std::vector<std::string>& overrides) try {
  finish_writing();
  Problem::Revision revision = problem_.revised(request_.folder / "case.yaml", overrides);
  Outputs outputs = outputs_.revised((*revision.root)["output"], clock_.step());
  Checkpoints checkpoints = checkpoints_.revised((*revision.root)["checkpoint"]);
  host_.world.on_root([&] { revision.source.save(request_.folder); });
  outputs_ = std::move(outputs);
  checkpoints_ = std::move(checkpoints);
  clock_.set_limits(revision.time);
  problem_.adopt(std::move(revision));
  for (const std::string& assignment : overrides) progress_.change(describe_change(assignment));
} catch (const Error& error) {
  if (error.fault() != Fault::bad_input) throw;
  host_.journal.warn(concat("A change was refused: ", error.what()));
}

// The last samples come after the checkpoint: a run that goes on from it must not have them.
void Run::finish() {
  progress_.begin_stepping();
  progress_.end_stepping();
  checkpoints_.save_last(clock_, !is_complete());
  outputs_.sample_last(clock_);
  if (is_complete()) {
    drills_.warn_of_unfired();
    progress_.end("completed", problem_.is_steady() ? "end" : *clock_.reason_to_finish());
  } else {
    progress_.end("stopped", *reason_to_stop_);
  }
  watch_.forget_stop();
}

}  // namespace weald::engine
