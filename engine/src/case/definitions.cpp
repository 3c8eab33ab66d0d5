#include "case/definitions.hpp"

#include <array>
#include <utility>

#include <weald/suggest.hpp>

#include "case/case_declaration.hpp"
#include "case/limits.hpp"
#include "case/table.hpp"
#include "case/validator.hpp"

namespace weald::engine {
namespace {

constexpr std::array<const char*, 2> calling_sections{"tables", "functions"};

/// Also finds the section under a misspelt key, so that its names are not reported as unknown.
const Node* find_parameters(const Node& root) {
  if (const Node* section = root.find("parameters")) return section;
  for (const Node& entry : root.items) {
    if (entry.is_map() && nearest_name(entry.key, {"parameters"})) return &entry;
  }
  return nullptr;
}

/// Calls `visit(section, entry)` for each table and each function.
template <class Visit>
void for_entries(const Node& root, Visit visit) {
  for (const std::string section : calling_sections) {
    const Node* entries = root.find(section);
    if (entries == nullptr || !entries->is_map() || entries->items.size() > limits::definitions)
      continue;
    for (const Node& entry : entries->items) {
      if (!entry.is_null()) visit(section, entry);
    }
  }
}

Callables name_callables(const Node& root, FaultList& faults) {
  Callables callables;
  for_entries(root, [&](const std::string& section, const Node& entry) {
    const Site site{entry.key_location, section + "." + entry.key};
    if (!is_name(entry.key)) {
      faults.add(site, in_quotes(entry.key) + " cannot be called. Use letters, digits and _.");
    } else if (is_reserved(entry.key) || is_derivative(entry.key) ||
               !callables.emplace(entry.key, nullptr).second) {
      faults.add(site, in_quotes(entry.key) + " already has a meaning in expressions. Rename it.");
    }
  });
  return callables;
}

}  // namespace

void define_names(const Node& root, const FunctionLoader& loader, Context& context,
                  std::deque<Value>& kept, FaultList& faults) {
  Callables callables = name_callables(root, faults);
  if (!callables.empty()) {
    FaultList of_parameters;  // They are reported below.
    context.set_parameters(Parameters(find_parameters(root), callables, of_parameters));
    for_entries(root, [&](const std::string& section, const Node& entry) {
      const Site site{entry.place(), section + "." + entry.key};
      FaultList of_options;  // These are reported with the rest of the case.
      Validator validator(context, of_options);
      std::optional<Value> options =
          validator.validate(case_declaration().find(section)->item(), entry, site);
      if (!options || !of_options.empty() || !callables.contains(entry.key)) return;
      if (validator.has_left_out()) {
        if (!of_parameters.empty()) return;
        return faults.add(site,
                          "The options of " + site.key + " cannot call a table or a function.");
      }
      if (section == "functions" && !loader) return;
      const Value& choice = kept.emplace_back(std::move(*options));
      callables[entry.key] =
          std::make_shared<Callable>(section == "tables" ? read_table(choice) : loader(choice));
    });
  }
  context.set_parameters(Parameters(find_parameters(root), std::move(callables), faults));
}

}  // namespace weald::engine
