// Single values: numbers, expressions, durations, flags, choices and paths.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <sstream>
#include <system_error>
#include <utility>

#include <weald/suggest.hpp>

#include "case/duration.hpp"
#include "case/validator.hpp"

namespace weald::engine {
namespace {

/// Beyond it, a double no longer holds every integer.
constexpr double largest_integer = 0x1p53;

std::string to_text(double number) {
  std::ostringstream text;
  text.precision(12);
  text << number;
  return text.str();
}

/// Neither by its spelling nor through a link does `path` lead out of `folder`.
bool stays_within(const std::filesystem::path& folder, const std::filesystem::path& path) {
  if (path.is_absolute() || std::ranges::count(path, "..") > 0) return false;
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::relative(folder / path, folder, error);
  return !error && std::ranges::count(resolved, "..") == 0;
}

}  // namespace

std::shared_ptr<const Term> Validator::compile(const Node& node, const Site& site, bool of_fields) {
  try {
    std::shared_ptr<const Term> term = context_.parameters().compile(node.text, of_fields);
    has_left_out_ = has_left_out_ || !term;
    return term;
  } catch (const Error& error) {
    report(site, site.key, ": ", error.what());
    return nullptr;
  }
}

bool Validator::check_bounds(const Declaration& declaration, double value, const Site& site) {
  std::vector<std::string> bounds;
  bool holds = true;
  const auto require = [&](const char* relation, double bound, bool is_met) {
    bounds.push_back(relation + to_text(bound));
    holds = holds && is_met;
  };
  if (const auto bound = declaration.above) require("above ", *bound, value > *bound);
  if (const auto bound = declaration.at_least) require("at least ", *bound, value >= *bound);
  if (const auto bound = declaration.at_most) require("at most ", *bound, value <= *bound);
  if (const auto bound = declaration.below) require("below ", *bound, value < *bound);
  if (!holds) {
    report(site, site.key, " must be ", join(bounds, " and "), ", but it is ", to_text(value), ".");
  }
  return holds;
}

std::optional<Value> Validator::number(const Declaration& declaration, const Node& node,
                                       const Site& site) {
  if (!node.is_scalar()) return refuse(node, site, "a number");
  const std::shared_ptr<const Term> term = compile(node, site, false);
  if (!term) return std::nullopt;
  const std::optional<double> constant = term->constant;
  if (!constant) {
    return report(site, site.key, " must be a constant, but it depends on ",
                  term->variables.empty() ? "t" : join(term->variables, ", "), ".");
  }
  if (declaration.type != Declaration::Type::integer) {
    if (!check_bounds(declaration, *constant, site)) return std::nullopt;
    return make(*constant, site);
  }

  // Such as 0.3 / 0.1 misses a whole number by round-off.
  const double whole = std::round(*constant);
  if (std::abs(*constant - whole) > 1e-14 * std::abs(whole)) {
    return report(site, site.key, " must be a whole number, but it is ", to_text(*constant), ".");
  }
  if (!check_bounds(declaration, whole, site)) return std::nullopt;
  if (std::abs(whole) > largest_integer) return refuse(node, site, "at most 2^53 in size");
  return make(static_cast<std::int64_t>(whole), site);
}

std::optional<Value> Validator::duration(const Declaration& declaration, const Node& node,
                                         const Site& site) {
  std::optional<double> seconds = read_duration(node.text);
  if (!seconds) {
    try {
      const std::shared_ptr<const Term> term = context_.parameters().compile(node.text, false);
      if (!term) return std::nullopt;
      seconds = term->constant;
    } catch (const Error&) {
      seconds = std::nullopt;  // the forms of a duration help more than a fault in an expression
    }
  }
  if (!seconds || *seconds < 0) {
    return refuse(node, site,
                  "a duration: seconds, 90 s, 10 min, 2 h, 3 d, HH:MM:SS or D-HH:MM:SS");
  }
  if (!check_bounds(declaration, *seconds, site)) return std::nullopt;
  return make(*seconds, site);
}

std::optional<Value> Validator::expression(const Declaration& declaration, const Node& node,
                                           const Site& site) {
  if (!node.is_scalar()) return refuse(node, site, "one number or expression");
  const std::shared_ptr<const Term> term = compile(node, site, declaration.of_fields);
  if (!term) return std::nullopt;

  if (term->uses_time && declaration.without_time) {
    return report(site, site.key, " may depend on x, y and z, but not on t.");
  }
  const auto normal = std::ranges::find_if(term->variables, is_normal_component);
  if (normal != term->variables.end() && !declaration.on_boundary && !declaration.of_fields) {
    return report(site, site.key, " depends on ", *normal, ", which exists only on a boundary.");
  }
  const std::optional<double> constant = term->constant;
  if (constant && !check_bounds(declaration, *constant, site)) return std::nullopt;
  return make(Expression(term, site), site);
}

std::optional<Value> Validator::flag(const Node& node, const Site& site) {
  const std::string word = folded_name(node.text);
  if (word == "true" || word == "yes" || word == "on") return make(true, site);
  if (word == "false" || word == "no" || word == "off") return make(false, site);
  return refuse(node, site, "true or false");
}

std::optional<Value> Validator::choice(const Declaration& declaration, const Node& node,
                                       const Site& site) {
  const std::vector<std::string>& words = declaration.choices;
  if (!node.is_scalar()) return refuse(node, site, "one of " + join(words, ", "));
  auto word = std::ranges::find(words, node.text);
  if (word == words.end()) word = std::ranges::find(words, folded_name(node.text), folded_name);
  if (word != words.end()) return make(*word, site);
  return report(site, site.key, " cannot be ", in_quotes(node.text), ".",
                suggestion(node.text, words));
}

std::optional<Value> Validator::path(const Node& node, const Site& site) {
  if (node.text.empty()) return refuse(node, site, "the path of a file");
  const std::filesystem::path file = context_.folder() / node.text;
  // First, so that the answer does not tell which files exist elsewhere.
  if (context_.is_confined() && !stays_within(context_.folder(), node.text)) {
    return report(site, site.key, ": ", in_quotes(node.text), " is outside the case's folder. ",
                  "Send the file with the case, and name it by a relative path.");
  }
  if (std::error_code error; !std::filesystem::is_regular_file(file, error)) {
    return report(site, site.key, ": there is no file ", in_quotes(node.text),
                  ". A path is relative to the case file's folder, ", context_.folder(), ".",
                  node.text.find('\\') != std::string::npos ? " Part its folders with /." : "",
                  node.text.find_first_of("~$") == 0 ? " No shell expands ~ or $ in it." : "");
  }
  if (!node.is_default) files_.push_back({&node, file});
  return make(Value::Path{file.string()}, site);
}

}  // namespace weald::engine
