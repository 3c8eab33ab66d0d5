// The engine's side of errors and records that cross the C boundary.
#pragma once

#include <string>

#include <weald/detail/host.hpp>

#include "parallel/current_error.hpp"

namespace weald::engine {

using weald::detail::deliver;

/// A plugin's record as this engine knows it, whatever the revision of the plugin.
template <class Record>
Record received(const Record* given) {
  if (given->size == 0)
    throw Error(Fault::defect, "a plugin passed a record whose `size` is zero.");
  return weald::detail::received(*given);
}

/// As weald_host_api.set_error. `plugin` is null for the engine's own.
weald_status set_pending_error(const char* plugin, weald_status status,
                               const char* message) noexcept;
/// The message of this thread's latest failure.
const char* pending_error() noexcept;

/// The plugin that first reported this error on this thread, unless its message names it already.
/// Otherwise empty.
std::string unnamed_culprit(const Error& error);

/// Runs `work` for a plugin, and leaves any exception behind as the pending error.
template <class Work>
weald_status guarded(Work&& work) noexcept {
  try {
    work();
    return WEALD_OK;
  } catch (...) {
    const Error error = current_error();
    return set_pending_error(nullptr, static_cast<weald_status>(error.fault()), error.what());
  }
}

/// Throws the error that a plugin's call has left behind.
inline void check(weald_status status) {
  if (status == WEALD_OK) return;
  const bool is_known = status > WEALD_OK && status <= WEALD_SYSTEM_FAILED;
  throw Error(is_known ? static_cast<Fault>(status) : Fault::defect, pending_error());
}

}  // namespace weald::engine
