// A plugin's door to the run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <weald/detail/host.hpp>
#include <weald/fields.hpp>
#include <weald/mesh.hpp>
#include <weald/space.hpp>
#include <weald/state.hpp>
#include <weald/world.hpp>

namespace weald {

/// Cheap to copy, and valid for the whole run, as are the objects that it gives.
class Context {
public:
  explicit Context(weald_run* run) : run_(run) {}

  World world() const { return World(run_); }
  Mesh mesh() const { return Mesh(run_); }
  Space space() const { return Space(run_); }
  State state() const { return State(run_); }

  /// The physics is created first, so other plugins see its fields from their constructors.
  std::vector<Field> fields() const {
    std::vector<Field> fields;
    const weald_state_api& state = *detail::api().state;
    fields.reserve(state.field_count(run_));
    for (std::size_t i = 0; i < state.field_count(run_); ++i) {
      fields.emplace_back(*state.field(run_, i));
    }
    return fields;
  }

  /// The run folder. Write nothing there from a constructor or from rebuild(): those also run when
  /// a case is only checked.
  std::filesystem::path folder() const { return host().folder(run_); }

  /// Shows the root's message to the user.
  void warn(const std::string& message) const { detail::check(host().warn(run_, message.c_str())); }

  /// Appends the root's values to series/NAME.csv, and makes them the result of that name. With
  /// labels (leading columns that tell rows apart), `values` holds many rows, one after another.
  void record(const std::string& name, const std::vector<std::string>& keys,
              const std::vector<double>& values, std::size_t label_count = 0) const {
    std::vector<const char*> names(keys.size());
    for (std::size_t k = 0; k < keys.size(); ++k) names[k] = keys[k].c_str();
    const std::size_t rows = keys.empty() ? 0 : values.size() / keys.size();
    const weald_sample sample{sizeof sample, name.c_str(), keys.size(),  names.data(),
                              label_count,   rows,         values.data()};
    detail::check(host().record(run_, &sample));
  }

  weald_run* handle() const { return run_; }

private:
  static const weald_host_api& host() { return *detail::api().host; }

  weald_run* run_;
};

/// Times its own life, as a child of the timer that is running.
class Timer {
public:
  Timer(const Context& context, const char* name) : run_(context.handle()) {
    detail::api().host->start_timer(run_, name);
  }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { detail::api().host->stop_timer(run_); }

private:
  weald_run* run_;
};

}  // namespace weald
