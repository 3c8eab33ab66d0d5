// The walk over a case, and the maps with declared keys: groups, plugins and schedules.
#include "case/validator.hpp"

#include <algorithm>
#include <utility>

#include <weald/suggest.hpp>

#include "case/limits.hpp"
#include "case/read_yaml.hpp"

namespace weald::engine {
namespace {

using Type = Declaration::Type;

std::string describe(const Node& node) {
  if (node.is_scalar()) return in_quotes(node.text);
  if (node.is_null()) return "empty";
  return node.is_list() ? "a list" : "a map";
}

std::string name_of(const Site& site) { return site.key.empty() ? "the case" : site.key; }

Node empty_map(const Site& site) { return Node::of(Node::Shape::map, site.location); }

}  // namespace

std::optional<Value> Validator::validate(const Declaration& declaration, const Node& node,
                                         const Site& site, const Defaults& defaults) {
  if (faults_.is_full()) return std::nullopt;
  switch (declaration.type) {
    case Type::number:
    case Type::integer:
      return number(declaration, node, site);
    case Type::flag:
      return flag(node, site);
    case Type::text:
      if (!node.is_scalar()) return refuse(node, site, "text");
      return make(node.text, site);
    case Type::duration:
      return duration(declaration, node, site);
    case Type::path:
      return path(node, site);
    case Type::choice:
      return choice(declaration, node, site);
    case Type::expression:
      return expression(declaration, node, site);
    case Type::schedule:
      return schedule(declaration, node, site);
    case Type::group:
      return group(declaration, node, site, defaults);
    case Type::either:
      return either(declaration, node, site);
    case Type::plugin:
      return plugin(declaration, node, site, defaults);
    case Type::list:
      return list(declaration, node, site);
    case Type::named:
      return named(declaration, node, site);
    case Type::per_boundary:
      return per_boundary(declaration, node, site);
  }
  throw Error(Fault::defect, site.key, " is declared with an unknown type.");
}

std::optional<Value> Validator::option(const Declaration& declaration, const Node& map,
                                       const Site& site, const Defaults& defaults) {
  const Node* given = map.find(declaration.key);
  const Site here{given != nullptr ? given->place() : site.location, site.key_of(declaration.key)};
  const bool is_plugin = declaration.type == Type::plugin;

  Defaults fallbacks;
  for (const Node* outer : defaults) {
    if (const Node* entry = outer->find(declaration.key)) fallbacks.push_back(entry);
  }
  Node otherwise;
  if (declaration.otherwise && (given == nullptr || is_plugin)) {
    otherwise = read_default(*declaration.otherwise, here);
    fallbacks.push_back(&otherwise);
  }

  if (given != nullptr) return validate(declaration, *given, here, fallbacks);
  if (!fallbacks.empty()) {
    // Keys meant for whichever plugin is chosen need not all suit it.
    const bool is_partial = is_plugin && fallbacks.front()->plugin_name() == nullptr;
    std::optional<Value> value = is_partial
                                     ? validate(declaration, empty_map(here), here, fallbacks)
                                     : validate(declaration, *fallbacks.front(), here, fallbacks);
    if (value) value->is_default_ = true;
    return value;
  }
  if (declaration.optional) return std::nullopt;
  if (declaration.type == Type::group || declaration.type == Type::per_boundary ||
      (is_plugin && context_.catalog().default_of(declaration.kind) != nullptr)) {
    return validate(declaration, empty_map(here), here);
  }
  return report(here, name_of(site), " needs \"", declaration.key, "\". ", declaration.description);
}

std::optional<Value> Validator::group(const Declaration& declaration, const Node& node,
                                      const Site& site, const Defaults& defaults) {
  if (!node.is_map()) {
    return refuse(node, site, "a map with the keys " + join(declaration.keys(), ", "));
  }
  Value value = make(Value::Map{}, site);
  fill(value, name_of(site), declaration, node, defaults);
  return value;
}

std::optional<Value> Validator::plugin(const Declaration& declaration, const Node& node,
                                       const Site& site, Defaults defaults) {
  if (!node.is_scalar() && !node.is_map()) {
    return refuse(node, site, "one " + declaration.kind + ", as NAME or {type: NAME, ...}");
  }
  if (plugin_depth_ == limits::nesting) {
    raise_fault(site, concat("Plugins may be nested at most ", limits::nesting,
                             " deep. Does one have itself as a default?"));
  }
  const PluginInfo* info = choose_plugin(declaration.kind, node, site, defaults);
  if (info == nullptr) return std::nullopt;

  Value value = make(Value::Map{}, site);
  value.kind_ = info->kind;
  const Node* name = node.plugin_name();
  const Site type{name != nullptr ? name->location : site.location, site.key_of("type")};
  append(value, make(info->name, type), "type");

  Node named_by_type;
  if (info->kind == "output") {
    named_by_type = read_default("{name: " + info->name + "}", site);
    defaults.push_back(&named_by_type);
  }
  const bool was_in_mesh = std::exchange(is_in_mesh_, is_in_mesh_ || info->kind == "mesh");
  ++plugin_depth_;
  fill(value, info->name, info->options, node, defaults);
  --plugin_depth_;
  is_in_mesh_ = was_in_mesh;
  return value;
}

const PluginInfo* Validator::choose_plugin(const std::string& kind, const Node& node,
                                           const Site& site, const Defaults& defaults) {
  const Catalog& catalog = context_.catalog();
  const Node* name = node.plugin_name();
  for (const Node* fallback : defaults) {
    if (name == nullptr) name = fallback->plugin_name();
  }
  const PluginInfo* usual = catalog.default_of(kind);
  if (name == nullptr && usual == nullptr) {
    report(site, site.key, " needs a \"type\" that names the ", kind, ".",
           suggestion("", catalog.names(kind)));
    return nullptr;
  }
  const Site at{name != nullptr ? name->place() : site.location, site.key_of("type")};
  if (name != nullptr && !name->is_scalar()) {
    refuse(*name, at, "the name of one " + kind);
    return nullptr;
  }
  try {
    return &catalog.at(kind, name != nullptr ? name->text : usual->name);
  } catch (const Error& error) {
    const bool is_default = name == nullptr || name->is_default;
    report(at, error.what(), is_default ? " It is the default for " + site.key + "." : "");
    return nullptr;
  }
}

std::optional<Value> Validator::schedule(const Declaration& declaration, const Node& node,
                                         const Site& site) {
  std::string forms = declaration.without_walltime
                          ? "{steps: N} or {time: T}"
                          : "{steps: N}, {time: T} or {walltime: DURATION}";
  if (declaration.or_auto) {
    if (folded_name(node.text) == "auto") return make(std::string("auto"), site);
    forms.insert(0, "auto, ");
  }
  if (!node.is_map()) return refuse(node, site, forms);
  if (declaration.without_walltime && node.find("walltime") != nullptr) {
    return report(site, site.key, " cannot go by wall time, since the result would depend on the ",
                  "machine's speed. Use ", forms, ".");
  }
  const Declaration& units = Declaration::schedule_units();
  const auto given = std::ranges::count_if(
      units.children, [&](const Declaration& unit) { return node.find(unit.key) != nullptr; });
  const bool has_unknown_key = std::ranges::any_of(
      node.items, [&](const Node& entry) { return units.find(entry.key) == nullptr; });
  if (given > 1 || (given == 0 && !has_unknown_key)) {
    return report(site, site.key, " must be exactly one of ", forms, ".");
  }
  return group(units, node, site, {});
}

void Validator::fill(Value& value, const std::string& owner, const Declaration& options,
                     const Node& node, const Defaults& defaults) {
  std::vector<std::string> keys = options.keys();
  if (value.has("type")) keys.emplace_back("type");
  if (const Declaration* any = options.find(Declaration::other_keys)) {
    for (const Node& entry : node.items) {
      if (std::ranges::count(keys, entry.key) > 0) continue;
      Declaration other = *any;
      other.key = keys.emplace_back(entry.key);
      append(value, option(other, node, value.site()), entry.key);
    }
  }
  const std::vector<std::string> meant = report_unknown_keys(owner, keys, node, value.site());

  for (const Declaration& declaration : options.children) {
    if (declaration.is_read_elsewhere || declaration.key == Declaration::other_keys) continue;
    const bool is_misspelt =
        node.find(declaration.key) == nullptr && std::ranges::count(meant, declaration.key) > 0;
    if (is_misspelt) continue;
    append(value, option(declaration, node, value.site(), defaults), declaration.key);
  }
}

/// Gives the keys that the unknown ones are misspellings of.
std::vector<std::string> Validator::report_unknown_keys(const std::string& owner,
                                                        const std::vector<std::string>& keys,
                                                        const Node& node, const Site& site) {
  std::vector<std::string> meant;
  for (const Node& entry : node.items) {
    if (std::ranges::count(keys, entry.key) > 0 || faults_.is_full()) continue;
    const Site at{entry.key_location, site.key_of(entry.key)};
    if (!report_slip(entry, at)) {
      report(at, owner, " has no option ", in_quotes(entry.key), ".", suggestion(entry.key, keys));
    }
    if (const auto nearest = nearest_name(entry.key.substr(0, entry.key.find(':')), keys)) {
      meant.push_back(*nearest);
    }
  }
  return meant;
}

bool Validator::report_slip(const Node& entry, const Site& site) {
  if (!entry.is_null() || entry.key.empty()) return false;
  if (entry.key.find(':') != std::string::npos) {
    report(site, "Put a space after the colon in ", in_quotes(entry.key), ".");
    return true;
  }
  if (is_digit(entry.key.front())) {
    report(site, "The comma before ", in_quotes(entry.key),
           " ends the value. Write a decimal as 1.5, and a list as [1, 5].");
    return true;
  }
  return false;
}

std::nullopt_t Validator::refuse(const Node& node, const Site& site, const std::string& wanted) {
  const std::size_t colon = node.text.find(':');
  const bool is_cramped = node.is_plain && colon != std::string::npos &&
                          is_name(std::string_view(node.text).substr(0, colon));
  return report(site, name_of(site), " must be ", wanted, ", but it is ", describe(node), ".",
                is_cramped ? " Put a space after the colon." : "");
}

Value Validator::make(Value::Content content, const Site& site) const {
  return {std::move(content), site, context_.plugin_parser()};
}

void Validator::append(Value& container, std::optional<Value> item, const std::string& name) {
  if (!item) return;
  item->name_ = name;
  container.items_.push_back(std::move(*item));
}

}  // namespace weald::engine
