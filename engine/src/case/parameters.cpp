#include "case/parameters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include <weald/suggest.hpp>

#include "case/evaluator.hpp"
#include "case/functions.hpp"
#include "case/limits.hpp"

namespace weald::engine {
namespace {

constexpr std::array<std::string_view, 4> coordinates = {"x", "y", "z", "t"};

bool is_built_in_variable(std::string_view name) {
  return std::ranges::count(coordinates, name) > 0 || is_normal_component(name);
}

std::shared_ptr<const Term> make_pi() {
  auto pi = std::make_shared<Term>();
  pi->name = "pi";
  pi->constant = std::numbers::pi;
  return pi;
}

}  // namespace

bool is_normal_component(std::string_view name) {
  return name == "nx" || name == "ny" || name == "nz";
}

bool is_reserved(const std::string& name) {
  return name == "pi" || is_built_in_variable(name) ||
         std::ranges::count(function_names(), name) > 0;
}

/// The state of the depth-first walk that defines each parameter after those that it uses.
struct Parameters::Pending {
  FaultList& faults;
  std::map<std::string, const Node*> entries;  // those not yet reached
  std::vector<std::string> chain;              // those being defined, each used by the one before
};

Parameters::Parameters(const Node* section, Callables callables, FaultList& faults)
    : terms_{{"pi", make_pi()}}, callables_(std::move(callables)) {
  if (section == nullptr) return;
  const Site site{section->place(), "parameters"};
  if (!section->is_map() || section->items.size() > limits::definitions) {
    const bool is_cramped = section->is_plain && section->text.find(':') != std::string::npos;
    faults.add(site, concat("parameters must be a map of at most ", limits::definitions,
                            " names, such as {Re: 100}.",
                            is_cramped ? " Put a space after the colon." : ""));
    is_unreadable_ = true;
    return;
  }

  Pending pending{faults, {}, {}};
  for (const Node& entry : section->items) {
    const Site key{entry.key_location, site.key_of(entry.key)};
    if (is_reserved(entry.key) || callables_.contains(entry.key)) {
      faults.add(key, in_quotes(entry.key) + " already has a meaning in expressions. Rename it.");
    } else if (!is_name(entry.key)) {
      faults.add(key, in_quotes(entry.key) +
                          " cannot name a parameter. Write NAME: VALUE, with a "
                          "space, and a name of letters, digits and _.");
    } else if (!entry.is_scalar()) {
      faults.add(key, key.key + " must be a number or an expression.");
    } else {
      pending.entries.emplace(entry.key, &entry);
      sites_.emplace(entry.key, key);
    }
    terms_.emplace(entry.key.substr(0, entry.key.find(':')), nullptr);
  }
  for (const Node& entry : section->items) define(entry.key, pending);
}

const Site* Parameters::site_of(const std::string& name) const {
  const auto found = sites_.find(name);
  return found == sites_.end() ? nullptr : &found->second;
}

bool Parameters::defines(const std::string& name) const {
  return is_reserved(name) || terms_.contains(name) || callables_.contains(name);
}

void Parameters::define(const std::string& name, Pending& pending) {
  const auto found = pending.entries.extract(name);
  if (found.empty()) return;
  const Node& entry = *found.mapped();

  pending.chain.push_back(name);
  try {
    Formula formula = read_formula(entry.text, callables_);
    for (const std::string& used : formula.names) {
      const auto start = std::ranges::find(pending.chain, used);
      if (start != pending.chain.end()) {
        const std::string circle = join(std::vector(start, pending.chain.end()), " -> ");
        throw Error(Fault::bad_input, "it is defined in a circle: ", abridged(circle), " -> ",
                    abridged(used), ".");
      }
      define(used, pending);
    }
    terms_[name] = link(name, std::move(formula), false);
  } catch (const Error& error) {
    const std::string key = "parameters." + abridged(name);
    pending.faults.add({entry.location, key}, key + ": " + error.what());
  }
  pending.chain.pop_back();
}

std::shared_ptr<const Term> Parameters::compile(std::string_view text, bool of_fields) const {
  std::pair key(std::string(text), of_fields);
  if (const auto known = compiled_.find(key); known != compiled_.end()) return known->second;
  std::shared_ptr<const Term> term = link("", read_formula(text, callables_), of_fields);
  return compiled_.emplace(std::move(key), std::move(term)).first->second;
}

std::shared_ptr<const Term> Parameters::link(std::string name, Formula formula,
                                             bool of_fields) const {
  if (std::ranges::count(formula.calls, nullptr) > 0) return nullptr;
  auto term = std::make_shared<Term>();
  term->name = std::move(name);
  term->formula = std::move(formula);

  std::set<std::string> variables;
  for (const std::string& used : term->formula.names) {
    if (const auto found = terms_.find(used); found != terms_.end()) {
      const std::shared_ptr<const Term>& parameter = found->second;
      if (!parameter) return nullptr;
      variables.insert(parameter->variables.begin(), parameter->variables.end());
      if (parameter->uses_time) variables.insert("t");
      term->parameters.push_back(parameter);
    } else if (callables_.contains(used)) {
      throw Error(Fault::bad_input, in_quotes(used), " needs its arguments, as in ", used, "(t).");
    } else if (is_built_in_variable(used) || of_fields) {
      variables.insert(used);
      term->parameters.emplace_back();
    } else {
      if (is_unreadable_) return nullptr;
      fail_unknown(used);
    }
  }
  term->uses_time = variables.erase("t") > 0;
  term->variables.assign(variables.begin(), variables.end());

  term->constant = check_and_fold(*term);
  if (!std::isfinite(term->constant.value_or(0))) {
    throw Error(Fault::bad_input, in_quotes(term->formula.text), " is not a finite number.");
  }
  return term;
}

void Parameters::fail_unknown(const std::string& name) const {
  if (!is_name(name)) {
    throw Error(Fault::bad_input, "a derivative such as ", abridged(name), " cannot be used here.");
  }
  std::vector<std::string> known;
  known.reserve(terms_.size() + coordinates.size());
  for (const auto& [other, term] : terms_) known.push_back(abridged(other));
  known.insert(known.end(), coordinates.begin(), coordinates.end());
  throw Error(Fault::bad_input, in_quotes(name), " is not defined under \"parameters\".",
              suggestion(name, known));
}

}  // namespace weald::engine
