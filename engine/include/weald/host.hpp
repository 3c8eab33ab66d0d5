// Carries errors across the C boundary, in both directions.
#pragma once

#include <exception>
#include <new>

#include <weald/abi/api.h>
#include <weald/error.hpp>

namespace weald::detail {

/// Set once, when the library is loaded. Each plugin has its own, since its symbols are hidden.
inline const weald_api* engine_api = nullptr;

inline const weald_api& api() { return *engine_api; }

/// Throws the error that a call has left behind.
inline void check(weald_status status) {
  if (status != WEALD_OK) throw Error(static_cast<Fault>(status), api().host->error_message());
}

/// An optional table of the engine's.
template <class Table>
const Table& extension(const char* name) {
  const void* table = api().host->extension(name);
  if (table == nullptr)
    throw Error(Fault::system, "this engine lacks ", name, ". Use a newer one.");
  return *static_cast<const Table*>(table);
}

/// The name under which WEALD_PLUGIN registered this library.
inline const char* plugin_name = "";

/// Runs `work` and leaves any exception behind as an error.
template <class Work>
weald_status guard(Work&& work) noexcept {
  const auto leave = [](Fault fault, const char* message) {
    api().host->set_error(message);
    return static_cast<weald_status>(fault);
  };
  const auto blame = [&](const char* what) {
    return leave(Fault::defect, concat("the plugin \"", plugin_name, "\" failed: ", what).c_str());
  };
  try {
    work();
    return WEALD_OK;
  } catch (const Error& error) {
    return leave(error.fault(), error.what());
  } catch (const std::bad_alloc&) {
    return leave(Fault::system, "out of memory. Use more nodes, or a smaller mesh.");
  } catch (const std::exception& error) {
    return blame(error.what());
  } catch (...) {
    return blame("an exception of unknown type");
  }
}

/// A record of the C boundary with its size filled in and all else zero.
template <class Record>
Record blank() {
  Record record{};
  record.size = sizeof(Record);
  return record;
}

/// The C callback for a `Callable` that is passed as its user pointer.
template <class Callable, class... Arguments>
weald_status call_back(void* user, Arguments... arguments) {
  return guard([&] { (*static_cast<Callable*>(user))(arguments...); });
}

}  // namespace weald::detail
