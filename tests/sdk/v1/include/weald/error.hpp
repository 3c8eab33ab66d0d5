// The one error type of weald and its plugins.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include <weald/abi/status.h>

namespace weald {

/// Whose fault an error is. Each value is the exit code of the run that it ends.
enum class Fault : weald_status {
  defect = WEALD_DEFECT,
  bad_input = WEALD_BAD_INPUT,
  numerics = WEALD_NUMERICS_FAILED,
  system = WEALD_SYSTEM_FAILED,
};

/// Streams its arguments into one string.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// The message is shown to the user as it stands, so it says what went wrong and what to do. A
/// defect, and any failure of only some ranks, also gets the plugin's name.
class Error : public std::runtime_error {
public:
  template <class... Parts>
  explicit Error(Fault fault, const Parts&... message)
      : std::runtime_error(concat(message...)), fault_(fault) {}

  Fault fault() const noexcept { return fault_; }

private:
  Fault fault_;
};

}  // namespace weald
