// A Run among other teams. resilience/heartbeat.hpp tells how they keep in touch.
#include <chrono>
#include <thread>
#include <utility>

#include "run/run.hpp"

namespace weald::engine {

void Run::take_turn_among_teams() {
  failure_ = host_.world.tolerating(Fault::numerics, [&] { take_turn(); });
  turn_.has_failed = failure_.has_value();
  turn_.time = clock_.time();
}

// Whatever reaches the run folder is hashed, so that a follower can supply the state to redo it
// from. A checkpoint waits in memory until most teams have confirmed its state.
bool Run::lead() {
  while (true) {
    await_followers();
    bool needs_hash = clock_.step() == 0;
    if (!failure_) {
      observe();
      needs_hash |= !outputs_.sampled_at(clock_.step()).empty();
      needs_hash |= checkpoints_.hold_owed(clock_, leader_->turn());
    }
    const bool halts =
        is_over() || failure_ || leader_->has_dissent() || drills_.kills_at(clock_.step() + 1);
    const std::int64_t turn = leader_->turn();
    leader_->send({turn_, {}, halts, is_over(), clock_.limits().end}, needs_hash);
    if (!halts) return true;
    await_followers();
    finish_writing();
    leader_->go_on();
    if (meet(turn, false)) return !is_over();
  }
}

void Run::await_followers() {
  using namespace std::chrono_literals;
  while (true) {
    leader_->listen(turn_.step);
    checkpoints_.release_held(leader_->confirmed());
    if (!leader_->must_wait()) return;
    std::this_thread::sleep_for(500us);
  }
}

bool Run::follow() {
  while (true) {
    const Beat beat = follower_->check(turn_);
    TimeLimits limits = clock_.limits();
    limits.end = beat.end_time;
    clock_.set_limits(limits);
    if (!beat.halts) return true;
    follower_->go_on();
    if (meet(follower_->turn(), follower_->differs_here())) return !beat.is_last;
  }
}

bool Run::meet(std::int64_t turn, bool differs_here) {
  const double now = unix_time();
  const Vote vote = meetings_->hold(turn, turn_, differs_here);
  const std::optional<Error> failure = std::exchange(failure_, std::nullopt);
  checkpoints_.drop_held();
  if (vote.outcome == Vote::Outcome::unanimous) {
    if (failure) throw Error(*failure);
    return true;
  }
  if (vote.outcome == Vote::Outcome::majority) {
    mend(vote, {"vote", now});
  } else {
    go_back(std::nullopt, Recovery{"rollback", now});
  }
  turn_ = {clock_.step()};
  return false;
}

void Run::mend(const Vote& vote, const Recovery& recovery) {
  const Drills::Scope drill = drills_.during(Drills::Act::recovery, turn_.step);
  host_.pass_midway();
  if (crew_.team() == vote.donor) {
    const SnapshotCopy copy = checkpoints_.copy(clock_);
    for (const int loser : vote.losers) copy.send(crew_.twins(), loser);
  } else if (vote.is_lost_by(crew_.team())) {
    const Json saved = take_state_of(vote.donor);
    host_.world.together([&] { host_.journal.rewind(clock_.step(), saved.at("journal")); });
    if (crew_.leads()) outputs_.rewind(clock_.step() - 1, Json::array());
    is_observed_ = false;
  }
  progress_.recover(recovery, "team");
}

}  // namespace weald::engine
