// The case's `faults`. A file in the run folder's drills/ marks each that has fired.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "case/value.hpp"
#include "plugin/host.hpp"

namespace weald::engine {

/// Calls are collective in a team.
class Drills {
public:
  enum class Act : std::uint8_t { step, checkpoint, adapt, recovery };

  /// The act that a drill may interrupt. A doomed rank that has not passed midway dies at its end.
  class Scope {
  public:
    explicit Scope(const Host& host) : host_(host) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { host_.pass_midway(); }

  private:
    const Host& host_;
  };

  /// Refuses a drill on a rank that does not exist. In a steady run, a solve stands for any step.
  /// `before_kill` ends what goes on in the background, so that a drill's outcome is repeatable.
  Drills(const Value& faults, Host& host, int team, bool is_steady,
         std::function<void()> before_kill);

  /// Reads which have fired.
  void load();
  [[nodiscard]] Scope during(Act act, std::int64_t step);
  void after_step(std::int64_t step);
  void warn_of_unfired() const;
  /// Whether a rank of any team may be killed at this very step. Not collective.
  bool kills_at(std::int64_t step) const;

private:
  struct Drill {
    const Value* options;
    std::string name;
    std::string type;
    std::int64_t step;
    Act act;
    bool is_mine;  // this team's
    bool is_armed = false;
    bool has_fired = false;
  };

  std::filesystem::path marks() const { return host_->journal.folder() / "drills"; }
  void mark(const Drill& drill, const char* state) const;
  /// Returns whether it hits this rank.
  bool fire(Drill& drill) const;
  void doom(Drill& drill, std::int64_t step) const;

  Host* host_;
  int team_;
  std::function<void()> before_kill_;
  std::vector<Drill> drills_;
};

}  // namespace weald::engine
