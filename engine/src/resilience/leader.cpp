#include "resilience/leader.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "state/fingerprint.hpp"

namespace weald::engine {
namespace {

/// Bounds the beats that wait in MPI's queues.
constexpr std::int64_t longest_lead = 100000;
/// A stop and a checkpoint must wait for the followers, so they may not fall far behind.
constexpr std::int64_t turns_of_free_lead = 20;
constexpr double seconds_of_free_lead = 10;
constexpr double share_for_hashes = 0.01;
constexpr double seconds_between_notices = 0.25;

}  // namespace

Leader::Leader(Host& host, const World& twins, std::optional<double> stall)
    : host_(&host),
      mailbox_(twins),
      stall_(stall),
      followers_(twins.size() - 1),
      is_named_(twins.size()) {}

// One follower that is quicker than the leader may simply be fast.
bool Leader::is_slow(int team) const {
  if (team > 0) return followers_[team - 1].latest.slower == PaceWatch::Slower::second;
  return std::ranges::all_of(
      followers_, [](const Follower& it) { return it.latest.slower == PaceWatch::Slower::first; });
}

void Leader::listen(std::int64_t step) {
  const Timers::Scope timer(host_->timers, "teams");
  std::vector<std::int64_t> confirmed;
  bool differs = false, waits = false, finds_slow = false;
  double ahead = 0;
  for (int team = 1; Follower & follower : followers_) {
    while (const std::optional<Reply> reply = mailbox_.take(team)) follower = {*reply, {}};
    const Reply& latest = follower.latest;
    if (latest.has_halted || latest.confirmed >= last_hashed_) follower.silence = {};
    confirmed.push_back(latest.confirmed);
    differs |= latest.differs;
    const std::int64_t lead = last_hashed_ - latest.confirmed;
    const bool is_far_behind =
        lead > longest_lead ||
        (lead > turns_of_free_lead &&
         static_cast<double>(lead) * latest.seconds_per_turn > seconds_of_free_lead);
    const bool is_silent = stall_ && follower.silence.seconds() > *stall_;
    waits |= !latest.has_halted && (has_halted_ || is_far_behind || is_silent);
    ahead =
        std::max(ahead, static_cast<double>(turn_ - latest.confirmed) * latest.seconds_per_turn);
    ++team;
  }
  for (int team = 0; team < std::ssize(is_named_); ++team) {
    finds_slow |= !is_named_[team] && is_slow(team);
  }
  std::ranges::sort(confirmed, std::greater<>());
  const bool is_too_soon = share_for_hashes * since_hash_.seconds() < hash_seconds_;

  // Replies reach the ranks at different times. Each figure is the most cautious.
  const auto flag = [](bool value) { return value ? 1.0 : 0.0; };
  std::array agreed{-static_cast<double>(confirmed[is_named_.size() / 2 - 1]),
                    -static_cast<double>(confirmed.back()),
                    flag(differs),
                    flag(waits),
                    flag(finds_slow),
                    flag(is_too_soon),
                    ahead};
  host_->world.reduce(Reduction::max, agreed);
  confirmed_ = static_cast<std::int64_t>(-agreed[0]);
  has_dissent_ = agreed[2] != 0;
  const bool was_waiting = std::exchange(must_wait_, agreed[3] != 0);
  if (agreed[4] != 0) report_slow_ranks(step);
  can_afford_hash_ = agreed[5] == 0;
  seconds_ahead_ = agreed[6];

  // A leader that waits writes no events, and must not pass for stalled while its followers gain.
  const auto slowest = static_cast<std::int64_t>(-agreed[1]);
  if (was_waiting && slowest > slowest_ && host_->world.is_root() &&
      since_notice_.seconds() > seconds_between_notices) {
    host_->journal.console().notice({{"progress", step - (turn_ - 1 - slowest)}});
    since_notice_ = {};
  }
  slowest_ = slowest;
}

void Leader::report_slow_ranks(std::int64_t step) {
  for (int team = 0; team < std::ssize(is_named_); ++team) {
    const bool is_news = !is_named_[team] && is_slow(team);
    if (is_news) is_named_[team] = true;
    const std::vector<int> ranks = host_->world.ranks_where(is_news);
    if (!ranks.empty()) host_->journal.fault(step, "slow-rank", ranks, team);
  }
}

void Leader::send(Beat beat, bool needs_hash) {
  if (needs_hash || beat.halts || can_afford_hash_) {
    const Timers::Scope timer(host_->timers, "teams");
    const Stopwatch stopwatch;
    beat.hash = beat.turn.has_failed ? 0 : fingerprint(host_->state);
    // The least of late, since one pause of the process would put off the next hash for long.
    const double seconds = stopwatch.seconds();
    hash_seconds_ = hash_seconds_ > 0 ? std::min(seconds, 2 * hash_seconds_) : seconds;
    since_hash_ = {};
    last_hashed_ = turn_;
  }
  for (int team = 1; team <= std::ssize(followers_); ++team) mailbox_.send(team, beat);
  has_halted_ = beat.halts;
  must_wait_ |= beat.halts;
  ++turn_;
}

void Leader::go_on() {
  mailbox_.flush();
  confirmed_ = slowest_ = last_hashed_ = turn_ - 1;
  for (Follower& follower : followers_) {
    follower.latest.confirmed = confirmed_;
    follower.latest.has_halted = follower.latest.differs = false;
  }
  has_dissent_ = has_halted_ = must_wait_ = false;
}

}  // namespace weald::engine
