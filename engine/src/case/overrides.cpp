#include "case/overrides.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>
#include <vector>

#include <weald/suggest.hpp>

#include "case/encoding.hpp"
#include "case/input_errors.hpp"
#include "case/limits.hpp"
#include "case/read_yaml.hpp"
#include "case/write_yaml.hpp"

namespace weald::engine {
namespace {

std::vector<std::string> split_key(const std::string& key, const Site& site) {
  std::vector<std::string> path(1);
  for (const char letter : key) {
    if (letter == '.') {
      path.emplace_back();
    } else if (letter != ' ' || !path.back().empty()) {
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

}  // namespace

void apply_override(Node& root, const std::string& assignment) {
  const std::string text = to_utf8(assignment).value_or("");
  const std::size_t equals = text.find('=');
  const std::string key = text.substr(0, equals);
  const Location location{std::make_shared<const Source>(Source{"--set " + abridged(text), ""})};
  const Site site{location, abridged(key)};
  if (equals == std::string::npos || equals + 1 == text.size()) {
    raise_fault(site, "Write KEY=VALUE, such as time.end=2, or KEY=null to delete.");
  }
  assign(root, split_key(key, site), read_inline_yaml(text.substr(equals + 1), site), site);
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
