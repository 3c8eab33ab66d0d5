// The `parameters` of a case, and the meaning of the names in an expression.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "case/input_errors.hpp"
#include "case/node.hpp"
#include "case/term.hpp"

namespace weald::engine {

/// Whether `name` is `nx`, `ny` or `nz`.
bool is_normal_component(std::string_view name);

/// Whether `name` is that of a built-in constant, variable or function.
bool is_reserved(const std::string& name);

class Parameters {
public:
  Parameters() = default;
  /// Reads the section, which may be null, and adds what is wrong with it to `faults`.
  Parameters(const Node* section, Callables callables, FaultList& faults);

  /// With `of_fields`, an unknown name is a variable. Throws bad input, without a location. Gives
  /// null if `text` uses a parameter or a callable whose fault is already reported.
  std::shared_ptr<const Term> compile(std::string_view text, bool of_fields) const;

  /// Where `name` is defined, or null.
  const Site* site_of(const std::string& name) const;
  /// Is `name` built in, a parameter, a table or a function?
  bool defines(const std::string& name) const;

private:
  struct Pending;

  void define(const std::string& name, Pending& pending);
  std::shared_ptr<const Term> link(std::string name, Formula formula, bool of_fields) const;
  [[noreturn]] void fail_unknown(const std::string& name) const;

  std::map<std::string, std::shared_ptr<const Term>> terms_;  // null where faulty
  std::map<std::string, Site> sites_;
  Callables callables_;
  // By text and `of_fields`, since an alias may repeat a long expression thousands of times.
  mutable std::map<std::pair<std::string, bool>, std::shared_ptr<const Term>> compiled_;
  bool is_unreadable_ = false;
};

}  // namespace weald::engine
