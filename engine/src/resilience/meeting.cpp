#include "resilience/meeting.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "state/fingerprint.hpp"

namespace weald::engine {
namespace {

constexpr int most_strikes = 5;
/// Mismatches that lie this close are taken for one cause.
constexpr std::int64_t steps_of_one_cause = 100;

}  // namespace

Vote Meetings::hold(std::int64_t turn, const Turn& mine, bool differs_here) {
  std::uint64_t hash = mine.has_failed ? 0 : fingerprint(host_->state);
  hash ^= std::bit_cast<std::uint64_t>(mine.time);
  host_->world.sum({&hash, 1});
  const std::vector<Entry> entries =
      twins_->gather_all(Entry{{turn, mine.step, hash, mine.has_failed}, differs_here});
  std::vector<Ballot> ballots;
  ballots.reserve(entries.size());
  for (const Entry& entry : entries) ballots.push_back(entry.ballot);
  Vote vote = Vote::count(ballots);
  if (vote.outcome == Vote::Outcome::unanimous) return vote;

  // The follower that was the first to differ from the leader.
  int witness = -1;
  for (int team = 1; team < std::ssize(ballots); ++team) {
    if (ballots[team].matches(ballots[0])) continue;
    if (witness < 0 || ballots[team].turn < ballots[witness].turn) witness = team;
  }
  if (vote.losers.empty()) report(entries, witness, nullptr);
  for (const int loser : vote.losers) report(entries, loser > 0 ? loser : vote.donor, loser);

  const std::int64_t step = ballots[witness].step;
  strikes_ = step <= clear_after_ ? strikes_ + 1 : 1;
  clear_after_ = (vote.donor < 0 ? step : ballots[vote.donor].step) + steps_of_one_cause;
  if (strikes_ < most_strikes) return vote;
  throw Error(Fault::numerics, "step ", step, ": the teams' states have differed ", strikes_,
              " times in a row. A node may be faulty, the nodes may differ in their processors, "
              "or a plugin may not give the same bits twice. Resume on other nodes, or with "
              "--set resilience.teams=1.");
}

void Meetings::report(const std::vector<Entry>& entries, int witness, const Json& team) const {
  const std::vector<int> ranks = host_->world.ranks_where(entries[witness].differs_here);
  host_->journal.fault(entries[witness].ballot.step, "corruption", ranks, team);
}

}  // namespace weald::engine
