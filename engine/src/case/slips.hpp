// The usual slips in typed YAML. The parser's own messages describe its state, not their cause.
#pragma once

#include <string>

#include "case/location.hpp"

namespace weald::engine {

struct Slip {
  Location location;
  std::string message;
};

/// The likeliest cause of the parser's `complaint` at `location`.
Slip explain_syntax(const Location& location, const std::string& complaint);

/// What to add to a fault at `location` if a list there looks like `[0,5, 1]`, or else nothing.
std::string decimal_comma_hint(const Location& location);

}  // namespace weald::engine
