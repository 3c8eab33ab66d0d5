// What is wrong with a case: every fault at once, each with its place.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <weald/error.hpp>

#include "case/location.hpp"

namespace weald::engine {

struct InputFault {
  std::string file;  ///< or "--set KEY=VALUE", with line and column 0
  int line = 0;
  int column = 0;
  std::string key;
  std::string message;
};

/// Bad input. `what()` shows each fault as "FILE:LINE:COLUMN: message" above the line at fault.
class InputErrors : public Error {
public:
  InputErrors(const std::string& formatted, std::vector<InputFault> faults);

  const std::vector<InputFault>& faults() const noexcept { return *faults_; }

private:
  std::shared_ptr<const std::vector<InputFault>> faults_;  // shared, so that a copy cannot throw
};

/// Collects faults, so that one does not hide the next.
class FaultList {
public:
  /// Ignores a fault that is already listed, as when an alias repeats a faulty value.
  void add(const Site& site, const std::string& message);
  bool empty() const { return entries_.empty(); }
  /// So many have been added that looking for more is a waste of time.
  bool is_full() const { return added_ >= most_kept; }

  /// Throws `InputErrors` with the faults in the order of their lines.
  [[noreturn]] void raise() const;
  void raise_if_any() const {
    if (!empty()) raise();
  }

private:
  struct Entry {
    Site site;
    std::string message;
  };
  static constexpr std::size_t most_kept = 200;

  std::vector<Entry> entries_;
  std::size_t added_ = 0;  // with the repeats
};

/// Throws `InputErrors` with this one fault.
[[noreturn]] void raise_fault(const Site& site, const std::string& message);
/// The same, reading "FILE:LINE:COLUMN: KEY: message".
[[noreturn]] void raise_keyed_fault(const Site& site, const std::string& message);

}  // namespace weald::engine
