// Carries errors and records across the C boundary, in both directions.
//
// Internal: it may change in any release.
#pragma once

#include <cstring>
#include <exception>
#include <new>

#include <weald/abi/api.h>
#include <weald/error.hpp>

namespace weald::detail {

/// Set once, when the library is loaded. Each plugin has its own, however it is built.
[[gnu::visibility("hidden")]] inline const weald_api* engine_api = nullptr;

inline const weald_api& api() { return *engine_api; }

/// Throws the error that a call has left behind.
inline void check(weald_status status) {
  if (status != WEALD_OK) throw Error(static_cast<Fault>(status), api().host->error_message());
}

/// An optional table, or null if there is none or it is shorter than this library knows it.
template <class Table>
const Table* whole_table(const void* address) {
  const auto* table = static_cast<const Table*>(address);
  return table != nullptr && table->size >= sizeof(Table) ? table : nullptr;
}

/// An optional table of the engine's.
template <class Table>
const Table& extension(const char* name) {
  const auto* table = whole_table<Table>(api().host->extension(name));
  if (table == nullptr)
    throw Error(Fault::system, "this engine lacks ", name, ". Use a newer one.");
  return *table;
}

/// The name under which WEALD_PLUGIN registered this library.
[[gnu::visibility("hidden")]] inline const char* plugin_name = "";

/// Runs `work` and leaves any exception behind as an error.
template <class Work>
weald_status guard(Work&& work) noexcept {
  const auto leave = [](Fault fault, const char* message) {
    return api().host->set_error(plugin_name, static_cast<weald_status>(fault), message);
  };
  try {
    work();
    return WEALD_OK;
  } catch (const Error& error) {
    return leave(error.fault(), error.what());
  } catch (const std::bad_alloc&) {
    return leave(Fault::system, "out of memory. Use more nodes, or a smaller mesh.");
  } catch (const std::exception& error) {
    return leave(Fault::defect, error.what());
  } catch (...) {
    return leave(Fault::defect, "an exception of unknown type");
  }
}

/// A record of the C boundary with its size filled in and all else zero.
template <class Record>
Record blank() {
  Record record{};
  record.size = sizeof(Record);
  return record;
}

/// A copy of a record from the other side, which may be longer or shorter there. Zeros stand for
/// what it lacks.
template <class Record>
Record received(const Record& given) {
  if (given.size >= sizeof(Record)) {
    Record record = given;
    record.size = sizeof(Record);
    return record;
  }
  Record record{};
  std::memcpy(&record, &given, given.size);
  record.size = sizeof(Record);
  return record;
}

/// Fills as much of the other side's record as it has room for.
template <class Record>
void deliver(Record record, Record* target) {
  record.size = target->size;
  if (record.size >= sizeof(Record)) {
    *target = record;
  } else {
    std::memcpy(target, &record, record.size);
  }
}

/// The C callback for a `Callable` that is passed as its user pointer.
template <class Callable, class... Arguments>
weald_status call_back(void* user, Arguments... arguments) {
  return guard([&] { (*static_cast<Callable*>(user))(arguments...); });
}

}  // namespace weald::detail
