// The text of an expression, translated for muParser.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "case/callable.hpp"

namespace weald::engine {

struct Formula {
  std::string text;                ///< as written, with each run of white space as one space
  std::string code;                ///< in muParser's syntax, with `placeholder(i)` for `names[i]`
  std::vector<std::string> names;  ///< of all but functions; a derivative is named "dx(u)"
  std::optional<double> literal;   ///< its value, if it is just a number
  /// The tables and functions that it calls. The code has `call(callee(i), ...)` for `calls[i]`.
  std::vector<std::shared_ptr<const Callable>> calls;

  static constexpr const char* call = "call";
  static std::string callee(std::size_t index) { return "c" + std::to_string(index); }
  static std::string placeholder(std::size_t index) { return "v" + std::to_string(index); }
};

/// Throws bad input, without a location, for what muParser would misread or explain badly.
Formula read_formula(std::string_view text, const Callables& callables);

bool is_digit(char c);

/// Whether `word` is `dx`, `dy` or `dz`.
bool is_derivative(std::string_view word);

/// Whether an expression would read `text` as one name.
bool is_name(std::string_view text);

}  // namespace weald::engine
