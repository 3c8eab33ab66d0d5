#include "case/value.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <nlohmann/json.hpp>

#include "case/term.hpp"

namespace weald::engine {
namespace {

using Json = nlohmann::ordered_json;

Json text_or_value(const Term& term) {
  return term.constant ? Json(*term.constant) : Json(term.formula.text);
}

Json to_json(const Term& root) {
  if (root.constant) return text_or_value(root);
  Json parameters = Json::object();
  for (const Term* term : in_dependency_order(root)) {
    if (term != &root && term->name != "pi") parameters[term->name] = text_or_value(*term);
  }
  return {{"expression", root.formula.text}, {"parameters", parameters}};
}

template <class Item, class Getter>
std::vector<Item> each(const Value& list, const Getter& getter) {
  std::vector<Item> items;
  items.reserve(list.size());
  for (const Value& item : list) items.push_back(getter(item));
  return items;
}

}  // namespace

Value::Value(Content content, Site site, PluginParser& parser)
    : content_(std::move(content)), site_(std::move(site)), parser_(&parser) {}

void Value::misread(std::string_view wanted) const {
  throw Error(Fault::defect, where(), ": ", site_.key, " was read as ", wanted,
              ", which is not how it is declared.");
}

template <class Type>
const Type& Value::as(const char* type_name) const {
  const Type* content = std::get_if<Type>(&content_);
  if (content == nullptr) misread(type_name);
  return *content;
}

const Value* Value::find(std::string_view key) const {
  if (!std::holds_alternative<Map>(content_)) return nullptr;
  const auto found = std::ranges::find(items_, key, &Value::name_);
  return found == items_.end() ? nullptr : &*found;
}

const Value& Value::operator[](std::string_view key) const {
  if (const Value* found = find(key)) return *found;
  throw Error(Fault::defect, where(), ": ", site_.key_of(key),
              " was read, but it is not declared, or is optional and absent.");
}

const Value& Value::at(std::size_t index) const {
  if (index >= size()) misread(concat("a list with an item ", index));
  return items_[index];
}

const std::string& Value::alternative() const {
  if (alternative_.empty()) misread("one of several alternatives");
  return alternative_;
}

const std::string& Value::kind() const {
  if (kind_.empty()) misread("a plugin");
  return kind_;
}

double Value::number() const {
  if (const auto* whole = std::get_if<std::int64_t>(&content_)) return static_cast<double>(*whole);
  return as<double>("a number");
}

std::int64_t Value::integer() const { return as<std::int64_t>("an integer"); }
bool Value::flag() const { return as<bool>("a flag"); }
const Expression& Value::expression() const { return as<Expression>("an expression"); }

const std::string& Value::text() const {
  if (const auto* path = std::get_if<Path>(&content_)) return path->absolute;
  return as<std::string>("text");
}

Schedule Value::schedule() const {
  if (std::holds_alternative<std::string>(content_)) return {Schedule::Unit::automatic};
  if (has("steps")) return {Schedule::Unit::steps, number("steps")};
  if (has("time")) return {Schedule::Unit::time, number("time")};
  if (has("walltime")) return {Schedule::Unit::walltime, number("walltime")};
  misread("a schedule");
}

void Value::require_items() const {
  if (!std::holds_alternative<Map>(content_)) as<List>("a list");
}

std::vector<double> Value::numbers() const {
  require_items();
  return each<double>(*this, [](const Value& item) { return item.number(); });
}

std::vector<std::string> Value::texts() const {
  require_items();
  return each<std::string>(*this, [](const Value& item) { return item.text(); });
}

std::vector<Expression> Value::expressions() const {
  require_items();
  return each<Expression>(*this, [](const Value& item) { return item.expression(); });
}

const Value& Value::parse_plugin(const std::string& kind, const std::string& yaml) const {
  return parser_->parse(site_, kind, yaml);
}

Json Value::json() const {
  if (std::holds_alternative<List>(content_)) {
    return each<Json>(*this, [](const Value& item) { return item.json(); });
  }
  if (std::holds_alternative<Map>(content_)) {
    Json map = Json::object();
    for (const Value& entry : items_) map[entry.name_] = entry.json();
    return map;
  }
  if (std::holds_alternative<Expression>(content_)) return to_json(expression().term());
  if (std::holds_alternative<Path>(content_)) {
    return std::filesystem::path(text()).filename().string();
  }
  if (std::holds_alternative<std::string>(content_)) return text();
  if (std::holds_alternative<std::int64_t>(content_)) return integer();
  if (std::holds_alternative<bool>(content_)) return flag();
  return number();
}

}  // namespace weald::engine
