#include "run/saved_run.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

#include <weald/error.hpp>

namespace weald::engine {
namespace {

using Form = bool (*)(const Json&);

bool is_real(const Json& value) { return value.is_number(); }
bool is_text(const Json& value) { return value.is_string(); }
bool is_map(const Json& value) { return value.is_object(); }
/// Far from overflowing, however long the run goes on.
bool is_tally(const Json& value) {
  return value.is_number_unsigned() && value.get<std::uint64_t>() < std::uint64_t{1} << 60U;
}
bool is_degree(const Json& value) { return is_tally(value) && value >= 1 && value <= 11; }

template <Form form>
bool is_list_of(const Json& value) {
  return value.is_array() && std::all_of(value.begin(), value.end(), form);
}

template <Form form>
bool is_map_of(const Json& value) {
  return value.is_object() && std::all_of(value.begin(), value.end(), form);
}

bool has_all(const Json& map, std::initializer_list<const char*> keys, Form form) {
  return std::ranges::all_of(keys,
                             [&](const char* key) { return map.contains(key) && form(map[key]); });
}

bool may_have(const Json& map, std::initializer_list<const char*> keys, Form form) {
  return map.is_object() && std::ranges::all_of(keys, [&](const char* key) {
           return !map.contains(key) || form(map[key]);
         });
}

bool is_clock(const Json& clock) {
  return has_all(clock, {"step"}, is_tally) &&
         has_all(clock, {"time", "time_lost", "previous_time", "dt"}, is_real) &&
         may_have(clock, {"change", "previous_change"}, is_real);
}

bool is_solve(const Json& solve) {
  return has_all(solve, {"count", "iterations", "peak_iterations"}, is_tally) &&
         has_all(solve, {"residual", "seconds", "setup_seconds"}, is_real) &&
         may_have(solve, {"history"}, is_list_of<is_real>) &&
         may_have(solve, {"history_stride"}, is_tally);
}

bool is_journal(const Json& journal) {
  return may_have(journal, {"solves"}, is_map_of<is_solve>) &&
         may_have(journal, {"series"}, is_list_of<is_text>) &&
         may_have(journal, {"results"}, is_map);
}

bool is_identity(const Json& identity) {
  return has_all(identity, {"degree"}, is_degree) && has_all(identity, {"physics"}, is_text) &&
         has_all(identity, {"mesh"}, is_map) && has_all(identity["mesh"], {"type"}, is_text) &&
         may_have(identity, {"scalars"}, is_map);
}

}  // namespace

void expect_whole_run(const Json& run, std::int64_t step) {
  const auto expect = [&](const char* key, Form form) {
    if (has_all(run, {key}, form)) return;
    throw Error(Fault::system, "its manifest has no sound \"run.", key, "\".");
  };
  expect("clock", is_clock);
  expect("outputs", is_list_of<is_text>);
  expect("journal", is_journal);
  expect("seconds",
         [](const Json& it) { return has_all(it, {"total", "setup", "stepping"}, is_real); });
  expect("identity", is_identity);
  if (run.contains("passes_left")) expect("passes_left", is_tally);
  if (run["clock"]["step"] != step) throw Error(Fault::system, "its clock is of another step.");
}

}  // namespace weald::engine
