#include "plugin/boundary.hpp"

#include <string_view>

namespace weald::engine {
namespace {

constexpr std::string_view naming = "the plugin \"";

struct PendingError {
  std::string message = "a plugin failed, but left no message with set_error.";
  std::string culprit;
};

PendingError& pending() {
  thread_local PendingError error;
  return error;
}

}  // namespace

weald_status set_pending_error(const char* plugin, weald_status status,
                               const char* message) noexcept {
  PendingError& error = pending();
  std::string text = message != nullptr ? message : "";
  // An error passes through every plugin that nests its source, and belongs to the innermost.
  if (text != error.message) error.culprit.clear();
  if (plugin != nullptr && !text.starts_with(naming)) {
    if (status == WEALD_DEFECT) {
      text = concat(naming, plugin, "\" failed: ", text);
    } else if (error.culprit.empty()) {
      error.culprit = plugin;
    }
  }
  error.message = std::move(text);
  return status;
}

const char* pending_error() noexcept { return pending().message.c_str(); }

std::string unnamed_culprit(const Error& error) {
  return pending().message == error.what() ? pending().culprit : "";
}

}  // namespace weald::engine
