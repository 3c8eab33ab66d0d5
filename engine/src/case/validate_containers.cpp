// Lists, and maps whose keys are not declared.
#include <algorithm>
#include <utility>

#include <weald/boundary_groups.hpp>
#include <weald/suggest.hpp>

#include "case/limits.hpp"
#include "case/validator.hpp"

namespace weald::engine {

std::optional<std::size_t> Validator::dimension() const {
  if (context_.mesh() != nullptr) return context_.mesh()->dimension;
  return is_in_mesh_ ? inferred_dimension_ : std::nullopt;
}

std::optional<Value> Validator::list(const Declaration& declaration, const Node& node,
                                     const Site& site) {
  const Declaration& item = declaration.item();
  Value items = make(Value::List{}, site);

  if (declaration.per_dimension && node.is_default && !node.is_list()) {
    const std::optional<Value> repeated = validate(item, node, site);
    for (std::size_t axis = 0; axis < dimension().value_or(3); ++axis) append(items, repeated);
    return items;
  }
  const auto is_list = [](const Node& entry) { return entry.is_list(); };
  const bool is_single_list = item.type == Declaration::Type::list && !node.items.empty() &&
                              std::ranges::none_of(node.items, is_list);
  if (declaration.one_or_list && (!node.is_list() || is_single_list)) {
    append(items, validate(item, node, site));
    return items;
  }
  if (!node.is_list()) {
    return refuse(node, site,
                  declaration.per_dimension ? "a list with one item for each dimension"
                                            : "a list, written [A, B] or as lines of \"- A\"");
  }

  if (item.type == Declaration::Type::plugin && report_excess(node, site)) return std::nullopt;

  for (std::size_t index = 0; index < node.items.size(); ++index) {
    const Node& entry = node.items[index];
    // YAML puts an empty item where the next token is, which may be lines away.
    const Location& location = entry.is_null() ? site.location : entry.location;
    append(items, validate(item, entry, {location, site.key_of(std::to_string(index))}));
  }
  // An unclosed bracket swallows the items after it, so the length means little after a fault.
  if (items.size() == node.items.size() && !check_length(declaration, items)) return std::nullopt;
  return items;
}

bool Validator::report_excess(const Node& node, const Site& site) {
  if (node.items.size() <= limits::definitions) return false;
  report(site, site.key, " may have at most ", limits::definitions, " entries.");
  return true;
}

bool Validator::check_length(const Declaration& declaration, const Value& items) {
  std::size_t fewest = declaration.min_items;
  std::size_t most = declaration.max_items;
  if (declaration.per_dimension) {
    fewest = dimension().value_or(2);
    most = dimension().value_or(3);
  }
  if (items.size() >= fewest && items.size() <= most) {
    if (declaration.per_dimension && is_in_mesh_) inferred_dimension_ = items.size();
    return true;
  }
  report(items.site(), items.site().key, " must have ", fewest,
         most == fewest ? "" : concat(most == fewest + 1 ? " or " : " to ", most), " items",
         declaration.per_dimension ? ", one for each dimension" : "", ", but it has ", items.size(),
         ".");
  return false;
}

std::optional<Value> Validator::named(const Declaration& declaration, const Node& node,
                                      const Site& site) {
  if (!node.is_map()) return refuse(node, site, "a map, written {NAME: VALUE, ...}");
  if (declaration.type == Declaration::Type::named && report_excess(node, site))
    return std::nullopt;
  Value entries = make(Value::Map{}, site);
  for (const Node& entry : node.items) {
    const Site at{entry.place(), site.key_of(entry.key)};
    if (!report_slip(entry, at))
      append(entries, validate(declaration.item(), entry, at), entry.key);
  }
  return entries;
}

std::optional<Value> Validator::per_boundary(const Declaration& declaration, const Node& node,
                                             const Site& site) {
  if (!node.is_map()) return refuse(node, site, "a map from boundary names, or \"default\"");
  std::optional<Value> given = named(declaration, node, site);
  if (!given || context_.mesh() == nullptr) return given;

  const std::vector<std::string>& boundaries = context_.mesh()->boundary_names;
  const std::vector<std::string> groups = groups_of(boundaries);
  std::vector<std::string> valid = groups;
  valid.emplace_back("default");
  bool has_unknown_name = false;
  for (const Node& entry : node.items) {
    if (std::ranges::count(valid, entry.key) + std::ranges::count(boundaries, entry.key) > 0)
      continue;
    has_unknown_name = true;
    if (entry.is_null() || faults_.is_full()) continue;
    report({entry.key_location, site.key_of(entry.key)}, "The mesh has no boundary ",
           in_quotes(entry.key), ".",
           nearest_name(entry.key, valid) ? suggestion(entry.key, valid) : "",
           boundaries.empty() ? " It has none, since it is periodic."
                              : " Its boundaries are " + join(groups, ", ") + ".",
           " A side that is joined in a periodic pair, as by a file's $Periodic, takes no "
           "condition; \"periodic: []\" in the mesh keeps it a boundary.");
  }

  const auto is_written = [&](const std::string& name) {
    return std::ranges::count(node.items, name, &Node::key) > 0;
  };
  Value conditions = make(Value::Map{}, site);
  std::vector<std::string> uncovered;
  for (const std::string& boundary : boundaries) {
    const std::vector<std::string> names = names_of_boundary(boundary);
    const auto written = std::ranges::find_if(names, is_written);
    const std::string key = written != names.end() ? *written : "default";
    if (!is_written(key)) uncovered.push_back(boundary);
    if (const Value* condition = given->find(key)) append(conditions, *condition, boundary);
  }
  if (!uncovered.empty() && !has_unknown_name) {
    report(site, site.key, " leaves out ", join(uncovered, ", "),
           ". Name each boundary, or cover the rest with \"default\".");
  }
  return conditions;
}

}  // namespace weald::engine
