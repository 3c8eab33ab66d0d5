#include "case/formula.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <weald/error.hpp>
#include <weald/suggest.hpp>

#include "case/functions.hpp"
#include "case/limits.hpp"
#include "case/location.hpp"

namespace weald::engine {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_name_part(char c) { return is_letter(c) || is_digit(c); }
bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }
bool is_mantissa_part(char c) { return is_digit(c) || c == '.'; }
bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) > 0x7FU; }

template <class... Parts>
[[noreturn]] void fail(const Parts&... message) {
  throw Error(Fault::bad_input, message...);
}

std::string squeezed(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (!is_space(c)) {
      result += c;
    } else if (!result.empty() && result.back() != ' ') {
      result += ' ';
    }
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

std::optional<double> to_number(std::string_view text) {
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Goes through the text once, token by token. The grammar is left to muParser.
class Translator {
public:
  Translator(Formula& formula, const Callables& callables)
      : formula_(formula), callables_(callables), rest_(formula.text) {}

  void run() {
    while (!rest_.empty()) {
      if (is_mantissa_part(rest_.front())) {
        number();
      } else if (is_letter(rest_.front())) {
        name();
      } else {
        symbol();
      }
      take_while(is_space);
    }
    if (levels_.size() > 1) fail("a \"(\" is never closed.");
  }

private:
  /// What has been seen since a bracket opened.
  struct Level {
    bool is_call = false;
    bool has_compared = false;
    const Callables::value_type* callee = nullptr;
    std::size_t arguments = 1;
  };

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_while(bool (*belongs)(char)) {
    return take(static_cast<std::size_t>(std::ranges::find_if_not(rest_, belongs) - rest_.begin()));
  }
  bool accept(std::string_view token) {
    return rest_.starts_with(token) && !take(token.size()).empty();
  }

  void begin_operand(std::string_view token) {
    if (after_operand_) fail("an operator such as \"*\" is missing before ", in_quotes(token), ".");
    after_operand_ = true;
  }
  void write_operator(std::string_view code) {
    // muParser would read "< =" without its space as one operator.
    if (!after_operand_ && !formula_.code.empty()) formula_.code += ' ';
    formula_.code += code;
    after_operand_ = false;
  }

  void number() {
    std::string digits(take_while(is_mantissa_part));
    const std::size_t first = rest_.size() > 1 && (rest_[1] == '+' || rest_[1] == '-') ? 2 : 1;
    // Fortran writes the exponent with a d.
    if (rest_.size() > first && is_digit(rest_[first]) && rest_.find_first_of("eEdD") == 0) {
      digits.append("e").append(take(first).substr(1));
      digits.append(take_while(is_digit));
    }
    if (!to_number(digits)) fail(in_quotes(digits), " is not a number that a double can hold.");
    begin_operand(digits);
    formula_.code += digits;
  }

  void name() {
    const std::string word(take_while(is_name_part));
    begin_operand(word);
    take_while(is_space);
    if (!accept("(")) {
      write_name(word);
    } else if (is_derivative(word)) {
      derivative(word);
    } else if (std::ranges::count(function_names(), word) > 0) {
      formula_.code += word;
      open_bracket(true);
    } else if (const auto found = callables_.find(word); found != callables_.end()) {
      call(*found);
    } else {
      std::vector<std::string> known;
      for (const auto& callable : callables_) known.push_back(callable.first);
      known.insert(known.end(), function_names().begin(), function_names().end());
      fail("there is no function ", in_quotes(word), ".", suggestion(word, known));
    }
  }

  void call(const Callables::value_type& callee) {
    formula_.code += Formula::call;
    open_bracket(true);
    levels_.back().callee = &callee;
    formula_.code += Formula::callee(formula_.calls.size()) + ",";
    formula_.calls.push_back(callee.second);
  }

  static void expect_arguments(const Callables::value_type& callee, std::size_t given) {
    const auto& [name, callable] = callee;
    if (!callable || callable->argument_count == given) return;
    fail(in_quotes(name), " takes ", callable->argument_count,
         callable->argument_count == 1 ? " argument" : " arguments", ", not ", given, ".");
  }

  void derivative(const std::string& direction) {
    take_while(is_space);
    const std::string field(take_while(is_name_part));
    take_while(is_space);
    if (!is_name(field) || !accept(")")) {
      fail(direction, " takes the name of one field, as in ", direction, "(u).");
    }
    write_name(direction + "(" + field + ")");
  }

  void write_name(const std::string& word) {
    std::vector<std::string>& names = formula_.names;
    const auto index = static_cast<std::size_t>(std::ranges::find(names, word) - names.begin());
    if (index == names.size()) names.push_back(word);
    formula_.code += Formula::placeholder(index);
  }

  void open_bracket(bool is_call) {
    if (levels_.size() > limits::nesting) {
      fail("brackets may be nested at most ", limits::nesting, " deep.");
    }
    levels_.push_back({is_call});
    write_operator("(");
  }

  void close_bracket() {
    if (levels_.size() == 1) fail("a \")\" has no \"(\".");
    const Level& level = levels_.back();
    if (level.callee != nullptr) expect_arguments(*level.callee, level.arguments);
    levels_.pop_back();
    formula_.code += ')';
    after_operand_ = true;
  }

  bool comparison() {
    for (const std::string_view token : {"<=", ">=", "==", "!=", "<", ">"}) {
      if (!accept(token)) continue;
      if (std::exchange(levels_.back().has_compared, true)) {
        fail("comparisons do not chain. Write a < x && x < b.");
      }
      write_operator(token);
      return true;
    }
    return false;
  }

  void symbol() {
    if (comparison()) return;
    if (accept("**")) {
      write_operator("^");
    } else if (rest_.find_first_of("+-*/^") == 0) {
      write_operator(take(1));
    } else if (rest_.starts_with("&&") || rest_.starts_with("||")) {
      levels_.back().has_compared = false;
      write_operator(take(2).substr(1));
    } else if (accept(",")) {
      if (!levels_.back().is_call) {
        fail(
            "a comma only separates the arguments of a function. Write a decimal as 1.5, and a "
            "list as [1, 5].");
      }
      levels_.back().has_compared = false;
      ++levels_.back().arguments;
      write_operator(",");
    } else if (accept("(")) {
      begin_operand("(");
      open_bracket(false);
    } else if (accept(")")) {
      close_bracket();
    } else if (accept("=")) {
      fail("\"=\" does not compare. Write \"==\".");
    } else if (accept("?")) {
      fail("write if(condition, a, b) instead of condition ? a : b.");
    } else if (accept("!")) {
      fail("there is no \"!\". Write (a == 0) for \"not a\".");
    } else if (rest_.find_first_of("[]{}") == 0) {
      fail("an expression has only round brackets.");
    } else if (rest_.starts_with(':')) {
      fail("\":\" has no meaning in an expression. If it ends a key, put a space after the colon.");
    } else {
      const auto stray = is_beyond_ascii(rest_.front()) ? take_while(is_beyond_ascii) : take(1);
      fail(in_quotes(stray),
           " has no meaning in an expression. The operators are + - * / ^ "
           "< <= > >= == != && ||.");
    }
  }

  Formula& formula_;
  const Callables& callables_;
  std::string_view rest_;
  std::vector<Level> levels_{Level{}};
  bool after_operand_ = false;
};

}  // namespace

Formula read_formula(std::string_view text, const Callables& callables) {
  Formula formula;
  formula.text = squeezed(text);
  if (formula.text.empty()) fail("the expression is empty.");
  if (formula.text.size() > limits::expression_characters) {
    fail("an expression may have at most ", limits::expression_characters,
         " characters. Name its parts under \"parameters\".");
  }
  Translator(formula, callables).run();
  formula.literal = to_number(formula.code);
  return formula;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_derivative(std::string_view word) { return word == "dx" || word == "dy" || word == "dz"; }

bool is_name(std::string_view text) {
  return !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_name_part);
}

}  // namespace weald::engine
