#include "run/progress.hpp"

#include <algorithm>
#include <iomanip>
#include <utility>

#include "parallel/loss.hpp"
#include "parallel/memory.hpp"
#include "run/provenance.hpp"
#include "state/snapshot.hpp"

namespace weald::engine {
namespace {

constexpr double seconds_between_summaries = 2;
constexpr double most_seconds_between_timers = 30;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace

Json Progress::seconds() const {
  const double now = launch_.seconds();
  const double setup = stepping_began_.value_or(now);
  const auto plus_earlier = [&](const char* key, double seconds) {
    return earlier_.at(key).get<double>() + seconds;
  };
  return {{"total", plus_earlier("total", now)},
          {"setup", plus_earlier("setup", setup)},
          {"stepping", plus_earlier("stepping", stepping_ended_.value_or(now) - setup)}};
}

void Progress::check_cfl(double cfl, double stable_cfl) {
  if (has_warned_ || cfl <= 2 * stable_cfl) return;
  has_warned_ = true;
  host_.journal.warn(concat("The CFL number at step ", clock_.step() + 1, " is ",
                            std::setprecision(3), cfl, ", and ", stable_cfl,
                            " is known to be stable. The run may diverge."));
}

bool Progress::check_growth(double cfl_before, double cfl_after, double stable_cfl) {
  if (cfl_after <= 2 * stable_cfl || cfl_after <= 1.1 * cfl_before) return false;
  if (!std::exchange(has_warned_of_growth_, true)) {
    host_.journal.warn(concat("In step ", clock_.step() + 1, " the CFL number grew from ",
                              std::setprecision(3), cfl_before, " to ", cfl_after,
                              ". The solution may be diverging, so such steps get no scheduled ",
                              "checkpoint."));
  }
  return true;
}

void Progress::step(double dt, double cfl, double seconds) {
  host_.journal.set_moment(clock_.step(), clock_.time());
  host_.journal.step(
      {clock_.step(), clock_.time(), dt, cfl, seconds, host_.mesh().forest().global_count()});
}

void Progress::change(Json change) {
  change.update({{"step", clock_.step()},
                 {"end_step", or_null(clock_.limits().steps)},
                 {"end_time", or_null(clock_.limits().end)}});
  host_.journal.event("change", change);
}

void Progress::note() {
  if (!host_.journal.has_started()) return;
  host_.journal.note({{"steps", clock_.step()},
                      {"time", clock_.time()},
                      {"elements", host_.mesh().forest().global_count()},
                      {"dofs", host_.state.unknowns()},
                      {"seconds", seconds()},
                      {"peak_rss_bytes", static_cast<std::int64_t>(peak_bytes_)}});
}

std::string Progress::identify(const std::string& token) {
  std::string id = token;
  host_.world.on_root([&] {
    const Json earlier = host_.journal.earlier_summary();
    if (earlier.contains("id") && earlier["id"].is_string()) id = earlier["id"];
    if (earlier.contains("recoveries") && earlier["recoveries"].is_number_integer()) {
      recoveries_ = earlier["recoveries"];
    }
  });
  host_.world.broadcast(id);
  host_.journal.note({{"v", 1}, {"id", id}, {"launch", token}});
  return id;
}

void Progress::start() { announce("start", {{"step", clock_.step()}}); }

void Progress::recover(const Recovery& recovery, const std::string& level) {
  ++recoveries_;
  announce("recovery", {{"step", clock_.step()},
                        {"method", recovery.method},
                        {"level", level},
                        {"seconds", std::max(unix_time() - recovery.lost_at, 0.0)}});
}

void Progress::announce(std::string_view type, Json fields) {
  measure_memory();
  host_.journal.set_moment(clock_.step(), clock_.time());
  if (!crew_.leads()) return;
  host_.world.on_root([&] {
    fields.update({{"time", clock_.time()},
                   {"end_step", or_null(clock_.limits().steps)},
                   {"end_time", or_null(clock_.limits().end)},
                   {"elements", host_.mesh().forest().global_count()},
                   {"dofs", host_.state.unknowns()},
                   {"repair", loss::is_watching()},
                   {"processes", processes(crew_)}});
    host_.journal.start(type, fields);
    host_.journal.note({{"status", "running"},
                        {"reason", nullptr},
                        {"message", ""},
                        {"job_id", job_id()},
                        {"ranks", host_.world.size()},
                        {"threads", host_.tasks.size()},
                        {"recoveries", recoveries_},
                        {"state_hash", nullptr},
                        {"versions", versions()}});
    note();
    host_.journal.summarise();
  });
}

void Progress::report_due(double walltime) {
  // Often at first, when a user is most likely to be looking.
  if (walltime >= last_timers_ + std::clamp(last_timers_ / 4, 1.0, most_seconds_between_timers)) {
    last_timers_ = walltime;
    report_timers();
  }
  if (walltime >= last_summary_ + seconds_between_summaries) {
    last_summary_ = walltime;
    measure_memory();
    host_.world.on_root([&] {
      note();
      host_.journal.summarise();
    });
  }
}

void Progress::end(const std::string& status, const std::string& reason) {
  measure_memory();
  host_.journal.note({{"state_hash", Snapshot(host_.state, clock_.step(), {}).hash()}});
  report_timers();
  host_.world.on_root([&] {
    note();
    host_.journal.end(status, reason, "");
  });
}

void Progress::check_carriage() {
  const Carriage first = host_.world.carriages().front();
  const double paired = host_.world.effort().usage().exchanges[index_of(Carriage::pairwise)];
  if (first == Carriage::pairwise || paired == 0 || std::exchange(has_warned_of_window_, true)) {
    return;
  }
  host_.journal.warn(
      concat("parallel.exchange: pairwise takes the place of ", carriage_names[index_of(first)],
             ", since /dev/shm lacks the room for its window, or MPI has refused one."));
}

void Progress::report_timers() {
  check_carriage();
  host_.journal.event("timers", {{"step", clock_.step()},
                                 {"tree", host_.timers.tree()},
                                 {"kernels", host_.timers.kernels()},
                                 {"exchanges", host_.timers.exchanges()},
                                 {"joules", or_null(energy_.joules())}});
}

void Progress::measure_memory() { peak_bytes_ = host_.world.sum(peak_resident_bytes()); }

}  // namespace weald::engine
