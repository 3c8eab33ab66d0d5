#include "case/overrides.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>
#include <vector>

#include <weald/suggest.hpp>
#include <weald/text.hpp>

#include "case/formula.hpp"
#include "case/input_errors.hpp"
#include "case/limits.hpp"
#include "case/read_yaml.hpp"
#include "case/source_text.hpp"
#include "case/write_yaml.hpp"

namespace weald::engine {
namespace {

std::vector<std::string> split_key(const std::string& key, const Site& site) {
  std::vector<std::string> path(1);
  for (const char letter : key) {
    if (letter == '.' || letter == '[') {
      path.emplace_back();
    } else if (letter != ']' && (letter != ' ' || !path.back().empty())) {
      path.back() += letter;
    }
  }
  for (std::string& name : path) name.erase(name.find_last_not_of(' ') + 1);
  if (path.size() > limits::nesting || std::ranges::count(path, "") > 0) {
    raise_fault(site, "The key must be a dotted path, such as time.end.");
  }
  return path;
}

/// What an item of a list answers to: its name, or else its type.
std::string label_of(const Node& item) {
  const Node* label = item.find("name") != nullptr ? item.find("name") : item.plugin_name();
  return label != nullptr ? label->text : "";
}

/// The index of the item that `name` stands for. That of the end stands for a new one.
std::size_t find_item(const Node& list, const std::string& name, const Site& site) {
  std::size_t index = 0;
  const char* const end = name.data() + name.size();
  if (const auto [stop, error] = std::from_chars(name.data(), end, index);
      stop == end && error == std::errc()) {
    if (index <= list.items.size()) return index;
    raise_fault(site, concat("The list has no item ", index, ". Items count from 0, and ",
                             list.items.size(), " adds one."));
  }

  std::vector<std::string> labels;
  std::vector<std::size_t> by_label;
  std::vector<std::size_t> by_type;
  for (; index < list.items.size(); ++index) {
    const Node& item = list.items[index];
    const std::string label = label_of(item);
    const Node* type = item.plugin_name();
    if (label == name) by_label.push_back(index);
    if (type != nullptr && folded_name(type->text) == folded_name(name)) by_type.push_back(index);
    labels.push_back(label.empty() ? std::to_string(index) : abridged(label));
  }
  const std::vector<std::size_t>& matches = by_label.empty() ? by_type : by_label;
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) {
    raise_fault(site, "The list has no item " + in_quotes(name) + "." + suggestion(name, labels));
  }
  raise_fault(site, "Several items are " + in_quotes(name) + ". Give a name, or an index from 0.");
}

/// Makes room for keys below `node`. A plugin chosen as NAME becomes `{type: NAME}`.
void make_container(Node& node) {
  if (node.is_list() || node.is_map()) return;
  if (node.is_scalar()) {
    Node type = node;
    type.key = "type";
    type.key_location = type.location;
    node.items.push_back(std::move(type));
  }
  node.shape = Node::Shape::map;
  node.text.clear();
}

void assign(Node& parent, std::span<const std::string> path, Node value, const Site& site) {
  const std::string& name = path.front();
  const bool deletes = value.is_null();
  if (deletes && !parent.is_list() && !parent.is_map()) return;
  make_container(parent);

  std::vector<Node>& items = parent.items;
  auto child = parent.is_list()
                   ? items.begin() + static_cast<std::ptrdiff_t>(find_item(parent, name, site))
                   : std::ranges::find(items, name, &Node::key);
  if (child == items.end()) {
    if (deletes) return;
    child = items.insert(child, Node::of(Node::Shape::null, site.location));
    child->key = parent.is_map() ? name : "";
    child->key_location = site.location;
  }

  if (path.size() > 1) {
    assign(*child, path.subspan(1), std::move(value), site);
  } else if (deletes) {
    items.erase(child);
  } else {
    value.key = child->key;
    *child = std::move(value);
  }
}

void apply_override(Node& root, const std::string& assignment) {
  const std::string text = decode_source("--set", assignment)->text;
  const std::size_t equals = text.find('=');
  const std::string key = text.substr(0, equals);
  const Location location{std::make_shared<const Source>(Source{"--set " + abridged(text), ""})};
  const Site site{location, abridged(key)};
  // YAML would read blanks or a comment as null, which deletes.
  const std::size_t first = text.find_first_not_of(" \t\r\n", equals + 1);
  if (equals == std::string::npos || first == std::string::npos || text[first] == '#') {
    raise_fault(site, "Write KEY=VALUE, such as time.end=2, or KEY=null to delete.");
  }
  assign(root, split_key(key, site), read_inline_yaml(text.substr(equals + 1), site), site);
}

/// Does `name` stand as a word in some value?
bool is_mentioned(const Node& node, const std::string& name) {
  const std::string& text = node.text;
  for (auto at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const bool goes_on = at + name.size() < text.size() && is_name(name + text[at + name.size()]);
    if (!goes_on && (at == 0 || !is_name(text[at - 1] + name))) return true;
  }
  return std::ranges::any_of(node.items, [&](auto& item) { return is_mentioned(item, name); });
}

std::vector<std::string> parameter_names(const Node& root) {
  std::vector<std::string> names;
  if (const Node* parameters = root.find("parameters")) {
    for (const Node& entry : parameters->items) names.push_back(entry.key);
  }
  return names;
}

}  // namespace

void apply_overrides(Node& root, const std::vector<std::string>& assignments) {
  if (assignments.empty()) return;
  const std::vector<std::string> known = parameter_names(root);
  for (const std::string& assignment : assignments) apply_override(root, assignment);

  // A misspelt parameter would be a new one, and change nothing.
  for (const std::string& name : parameter_names(root)) {
    const Node* entry = root.find("parameters")->find(name);
    if (entry == nullptr || !is_name(name) || std::ranges::count(known, name) > 0) continue;
    if (!nearest_name(name, known) || is_mentioned(root, name)) continue;
    raise_fault({entry->location, "parameters." + abridged(name)},
                "The case neither has nor uses a parameter " + in_quotes(name) + "." +
                    suggestion(name, known));
  }
}

std::vector<std::string> varied_values(const std::string& variation) {
  const std::string text = to_utf8(variation).value_or("");
  const std::size_t equals = text.find('=');
  const Location location{std::make_shared<const Source>(Source{"--vary " + abridged(text), ""})};
  const Site site{location, ""};
  const Node list =
      equals == std::string::npos ? Node() : read_inline_yaml(text.substr(equals + 1), site);
  if (!list.is_list() || list.items.empty()) {
    raise_fault(site, "Write KEY=[A, B, ...] within quotes, such as 'degree=[2, 4, 6]'.");
  }
  std::vector<std::string> values;
  values.reserve(list.items.size());
  for (const Node& item : list.items) values.push_back(write_inline_yaml(item));
  return values;
}

}  // namespace weald::engine
