// One process from its start to its exit: it runs, or stands by, and repairs after each loss.
#include <chrono>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

#include "observe/last_words.hpp"
#include "parallel/loss.hpp"
#include "plugin/boundary.hpp"
#include "run/commands.hpp"
#include "run/muster.hpp"
#include "run/run.hpp"

namespace weald::engine {
namespace {

using namespace std::chrono_literals;

constexpr int exit_stopped = 75;
constexpr unsigned seconds_for_a_repair = 10;
/// MPI's shutdown can hang under ULFM.
constexpr unsigned seconds_for_shutdown = 3;
constexpr const char* failed_repair = "A rank was lost, and the repair in place has failed.";

const char* reason_for(Fault fault) {
  switch (fault) {
    case Fault::bad_input:
      return "input";
    case Fault::numerics:
      return "diverged";
    case Fault::system:
      return "system";
    default:
      return "defect";
  }
}

class Launch {
public:
  Launch(const Session& session, Request request, Console& console, const Stopwatch& since_start)
      : request_(std::move(request)),
        console_(console),
        since_start_(since_start),
        since_setup_(since_start),
        crew_(session.world()) {}

  int execute() {
    while (true) {
      try {
        if (loss::is_pending()) repair();
        return attempt();
      } catch (...) {
        if (!loss::is_pending()) throw;
      }
    }
  }

private:
  int attempt() try {
    if (!policy_) policy_ = muster(crew_, request_);
    if (crew_.is_spare()) return crew_.stand_by();
    if (!journal_) journal_.emplace(request_.folder, console_);
    warn_if_unable_to_repair();
    run_.emplace(crew_, request_, *journal_, since_start_, since_setup_);
    const int code = run_->execute() ? 0 : exit_stopped;
    if (!crew_.leads()) return crew_.stand_by();
    remove_stores();
    return conclude(code, "");
  } catch (...) {
    if (loss::is_pending()) throw;
    return fail(current_error());
  }

  void warn_if_unable_to_repair() {
    if ((policy_->spares == 0 && !policy_->shrink) || loss::is_watching() || request_.recovery)
      return;
    journal_->warn(
        "This MPI has no ULFM, or was launched without it, so a lost rank is made good by a "
        "relaunch. Spares and shrinking then serve only if a node is lost.");
  }

  // A launch that is refused leaves alone what an earlier one has stored.
  void remove_stores() {
    if (!run_) return;
    const LocalStore& store = run_->problem().host().local_store;
    if (run_->has_set_out() || store.has_created()) store.remove_all();
  }

  int conclude(int code, const std::string& message) try {
    if (crew_.world().is_root()) console_.verdict(code, message, false);
    crew_.dismiss(code);
    return code;
  } catch (const Error&) {
    Session::abort(code);  // An idle process was lost, and no other would be dismissed.
  }

  int fail(const Error& mine) {
    const std::optional<Error> agreed = crew_.world().meet_after(mine);
    const Error error = agreed ? *agreed : attributed(mine);
    const int code = static_cast<int>(error.fault());
    // If the first team has failed alike, it is the one to say so.
    if (!crew_.leads()) std::this_thread::sleep_for(6s);
    if (agreed && run_) deliver_last_files(error.fault());
    record_failure(reason_for(error.fault()), error.what());
    if (agreed && crew_.leads() && crew_.teams() == 1) return conclude(code, error.what());
    if (agreed && !crew_.world().is_root()) std::this_thread::sleep_for(6s);
    if (run_ && run_->has_set_out()) console_.copy_to(request_.folder / "log.txt");
    console_.verdict(code, error.what(), true);
    Session::abort(code);
  }

  /// A failure that other ranks do not share is seldom the case's fault alone.
  Error attributed(const Error& error) {
    const std::string culprit = unnamed_culprit(error);
    if (culprit.empty()) return error;
    return Error(error.fault(), error.what(), "\nThis comes from the plugin \"", culprit,
                 "\" on rank ", crew_.world().rank(), ".");
  }

  /// They are from before the failure, which one of their own must not hide.
  void deliver_last_files(Fault fault) try {
    // A resume from a checkpoint beyond a sample that has failed would never repeat it.
    fault == Fault::system ? run_->finish_samples() : run_->finish_writing();
  } catch (const Error& error) {
    if (crew_.world().is_root()) console_.say(error.what());
  }

  void record_failure(const std::string& reason, const std::string& message) {
    remove_stores();
    try {
      if (run_) run_->note_progress();
      if (journal_) journal_->end("failed", reason, message);
    } catch (...) {
      console_.say(current_error().what());
    }
  }

  void repair() {
    const double lost_at = unix_time();
    const Deadline deadline(seconds_for_a_repair,
                            console_.lone_verdict(WEALD_SYSTEM_FAILED, failed_repair, "lost"),
                            WEALD_SYSTEM_FAILED);
    if (!policy_) give_up("A rank was lost before the run began.");
    if (run_) step_ = std::max(run_->step_at_hand(), run_->has_set_out() ? 0 : step_);
    console_.notice({{"lost", Json::array()}, {"team", 0}, {"step", step_}, {"at", lost_at}});
    const Crew::Repair repair = crew_.repair(step_, policy_->shrink);
    step_ = repair.step;
    if (!repair.has_succeeded) abandon(repair, "A rank was lost, and no spare is left.");

    run_.reset();
    journal_.emplace(request_.folder, console_);
    if (!is_under_way()) abandon(repair, "A rank was lost as the run began or ended.");
    crew_.everyone().together([&] {
      if (!crew_.leads() || !crew_.world().is_root()) return;
      journal_->open(false);
      report(repair);
    });
    request_.recovery = {repair.has_shrunk ? "shrink" : "spare", lost_at};
    request_.resumes = true;
    request_.case_file = request_.folder / "case.yaml";
    request_.case_text.reset();
    request_.overrides.clear();
    request_.step.reset();
    since_setup_ = {};
  }

  /// By the summary, since every rank that knew may be lost.
  bool is_under_way() {
    bool answer = false;
    crew_.everyone().on_root([&] {
      const Json summary = journal_->earlier_summary();
      answer = summary.value("status", Json()) == "running" &&
               (request_.recovery || summary.value("launch", Json()) == request_.token);
      if (answer && step_ == 0) step_ = EventLog::latest_step(request_.folder / "events.jsonl");
    });
    crew_.everyone().broadcast(&step_, sizeof step_);
    return crew_.everyone().any(answer);
  }

  void report(const Crew::Repair& repair) {
    bool has_told = false;
    for (int team = 0; team < crew_.teams(); ++team) {
      if (repair.lost[team].empty()) continue;
      has_told = true;
      journal_->fault(step_, "rank-lost", repair.lost[team], team);
    }
    if (!has_told) journal_->fault(step_, "rank-lost", Json::array(), 0);
  }

  /// One survivor speaks. The others wait for the end of the job, or for their deadline.
  [[noreturn]] void abandon(const Crew::Repair& repair, const std::string& message) {
    while (!repair.is_first_survivor) std::this_thread::sleep_for(1s);
    for (int team = 0; team < crew_.teams(); ++team) {
      if (repair.lost[team].empty()) continue;
      console_.notice(
          {{"lost", repair.lost[team]}, {"team", team}, {"step", step_}, {"at", unix_time()}});
    }
    // A supervisor records the loss itself, and relaunches from the stores.
    if (!console_.is_supervised() && journal_ && journal_->has_started()) {
      report(repair);
      journal_->end("failed", "lost", message);
    }
    give_up(message);
  }

  [[noreturn]] void give_up(const std::string& message) const {
    console_.verdict(WEALD_SYSTEM_FAILED, message, true, "lost");
    Session::abort(WEALD_SYSTEM_FAILED);
  }

  Request request_;
  Console& console_;
  const Stopwatch& since_start_;
  Stopwatch since_setup_;
  Crew crew_;
  std::optional<Policy> policy_;  // once the crew is arranged
  std::optional<Journal> journal_;
  std::optional<Run> run_;  // it outlives a failure: destroying its plugins may be collective
  std::int64_t step_ = 0;   // of the latest loss
};

}  // namespace

int launch(const Request& request, bool is_supervised, const Stopwatch& since_start) {
  Console console(is_supervised);
  std::optional<Deadline> shutdown;
  const Session session;
  announce_crashes(console, console.lone_verdict(WEALD_SYSTEM_FAILED, failed_repair, "lost"));
  try {
    const int code = Launch(session, request, console, since_start).execute();
    if (loss::is_watching()) shutdown.emplace(seconds_for_shutdown, "", code);
    return code;
  } catch (...) {
    const Error error = current_error();
    const int code = static_cast<int>(error.fault());
    console.verdict(code, error.what(), true, loss::has_happened() ? "lost" : "");
    Session::abort(code);
  }
}

}  // namespace weald::engine
