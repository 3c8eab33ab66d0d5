// Turns a case's named texts into the typed parameters of a Trilinos package.
#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <exception>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

// Trilinos keeps registries in the static members of templates. Were these hidden like a plugin's
// other symbols, the plugin would get its own, empty ones.
#pragma GCC visibility push(default)
#include <Teuchos_ParameterList.hpp>
#pragma GCC visibility pop

#include <weald/options.hpp>
#include <weald/suggest.hpp>

namespace trilinos {

/// Can a text stand for this parameter? Not if it is a list, an array or an object.
inline bool is_scalar(const Teuchos::ParameterEntry& entry) {
  return entry.isType<bool>() || entry.isType<int>() || entry.isType<double>() ||
         entry.isType<std::string>();
}

/// As elsewhere in a case, it may have a plus sign or Fortran's exponent, and 1e3 is whole.
template <class Number>
Number read_number(const weald::Options& value, const char* expected) {
  std::string text = value.text();
  if (text.rfind('+', 0) == 0 && text.rfind("+-", 0) != 0) text.erase(0, 1);
  if (const std::size_t at = text.find_first_of("dD"); at != std::string::npos) text[at] = 'e';
  const char* end = text.data() + text.size();
  double number = 0;
  const auto [last, error] = std::from_chars(text.data(), end, number);
  const bool fits = std::abs(number) <= std::numeric_limits<Number>::max() &&
                    static_cast<Number>(number) == number;
  if (error != std::errc() || last != end || !fits) {
    value.fail("expected ", expected, ", but found \"", value.text(), "\".");
  }
  return static_cast<Number>(number);
}

inline bool read_flag(const weald::Options& value) {
  const std::string word = weald::folded_name(value.text());
  if (word != "true" && word != "false") {
    value.fail("expected true or false, but found \"", value.text(), "\".");
  }
  return word == "true";
}

/// Reads a map of texts, each as the type of its namesake in `valid`. `owner` is the name under
/// which errors refer to whoever takes these parameters.
inline Teuchos::ParameterList read_parameters(const weald::Options& given,
                                              const Teuchos::ParameterList& valid,
                                              const std::string& owner) {
  Teuchos::ParameterList list;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string name = given.key(i);
    const weald::Options value = given.at(i);
    const Teuchos::ParameterEntry* model = valid.getEntryPtr(name);
    if (model == nullptr || !is_scalar(*model)) {
      std::vector<std::string> names;
      for (const auto& other : valid) {
        if (is_scalar(other.second)) names.push_back(other.first);
      }
      value.fail(owner, " has no parameter \"", name, "\" that a case can set.",
                 weald::suggestion(name, names));
    }
    if (model->isType<bool>()) {
      list.set(name, read_flag(value));
    } else if (model->isType<int>()) {
      list.set(name, read_number<int>(value, "a whole number"));
    } else if (model->isType<double>()) {
      list.set(name, read_number<double>(value, "a number"));
    } else {
      list.set(name, value.text());
    }
  }
  return list;
}

/// Does this choice of Ifpack2's relaxation sweep in one direction only?
inline bool is_one_sided(const std::string& relaxation) {
  return relaxation.find("Gauss-Seidel") != std::string::npos &&
         relaxation.find("Symmetric") == std::string::npos;
}

/// The gist of a Trilinos exception, on one line: without the source line and the failed test that
/// lead it, or the listings that may follow.
inline std::string reason_of(const std::exception& error) {
  std::string text = error.what();
  const std::size_t start = text.find("\n\n", text.rfind("Throw test that evaluated to true:"));
  if (start != std::string::npos) text.erase(0, start);

  std::istringstream stream(text.substr(0, text.find("Throw number")));
  text = weald::join(std::vector<std::string>(std::istream_iterator<std::string>(stream), {}), " ");
  constexpr std::size_t longest = 320;
  return text.size() <= longest ? text : text.substr(0, text.rfind(' ', longest)) + " ...";
}

}  // namespace trilinos
