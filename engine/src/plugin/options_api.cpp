#include "plugin/options_api.hpp"

#include <string>

#include "case/value.hpp"
#include "plugin/boundary.hpp"

namespace weald::engine {
namespace {

using Handle = const weald_options*;

const Value& value(Handle handle) { return Value::from_handle(handle); }

Handle find(Handle map, const char* key) {
  const Value* found = value(map).find(key);
  return found != nullptr ? found->handle() : nullptr;
}

std::size_t count(Handle handle) { return value(handle).size(); }

weald_status item(Handle handle, std::size_t index, Handle* found, const char** key) {
  return guarded([&] {
    *found = value(handle).at(index).handle();
    *key = value(handle).key(index).c_str();
  });
}

weald_status alternative(Handle handle, const char** label) {
  return guarded([&] { *label = value(handle).alternative().c_str(); });
}

weald_status number(Handle handle, double* result) {
  return guarded([&] { *result = value(handle).number(); });
}

weald_status integer(Handle handle, std::int64_t* result) {
  return guarded([&] { *result = value(handle).integer(); });
}

weald_status flag(Handle handle, std::int32_t* result) {
  return guarded([&] { *result = value(handle).flag() ? 1 : 0; });
}

weald_status text(Handle handle, const char** result) {
  return guarded([&] { *result = value(handle).text().c_str(); });
}

weald_status expression(Handle handle, std::size_t* variables, std::int32_t* uses_time) {
  return guarded([&] {
    *variables = value(handle).expression().variables().size();
    *uses_time = value(handle).expression().uses_time() ? 1 : 0;
  });
}

weald_status variable(Handle handle, std::size_t index, const char** name) {
  return guarded([&] { *name = value(handle).expression().variables().at(index).c_str(); });
}

weald_status evaluate(Handle handle, std::size_t points, const double* const* inputs, double time,
                      double* out) {
  return guarded([&] { value(handle).expression().evaluate(points, inputs, time, out); });
}

weald_status where(Handle handle, const char** result) {
  thread_local std::string latest;
  return guarded([&] {
    latest = value(handle).where();
    *result = latest.c_str();
  });
}

weald_status fail(Handle handle, const char* message) {
  return guarded([&] { value(handle).fail(message); });
}

weald_status parse_plugin(Handle handle, const char* kind, const char* yaml, Handle* plugin) {
  return guarded([&] { *plugin = value(handle).parse_plugin(kind, yaml).handle(); });
}

}  // namespace

const weald_options_api& options_api() {
  static constexpr weald_options_api table = {
      .size = sizeof(weald_options_api),
      .find = find,
      .count = count,
      .item = item,
      .alternative = alternative,
      .number = number,
      .integer = integer,
      .flag = flag,
      .text = text,
      .expression = expression,
      .variable = variable,
      .evaluate = evaluate,
      .where = where,
      .fail = fail,
      .parse_plugin = parse_plugin,
      .is_default = [](Handle handle) { return value(handle).is_default() ? 1 : 0; },
  };
  return table;
}

}  // namespace weald::engine
