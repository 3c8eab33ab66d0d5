// A validated value of the case, with the defaults filled in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <weald/abi/options.h>
#include <weald/error.hpp>

#include "case/expression.hpp"
#include "case/input_errors.hpp"
#include "case/schedule.hpp"

namespace weald::engine {

class Value;

/// Validates the choices of plugin that are made at run time, and owns the results.
class PluginParser {
public:
  virtual ~PluginParser() = default;
  /// Any thread may call it.
  virtual const Value& parse(const Site& site, const std::string& kind,
                             const std::string& yaml) = 0;
};

/// Its `Case` owns it. Reading an absent key, or a type other than the declared one, is a defect.
class Value {
public:
  bool has(std::string_view key) const { return find(key) != nullptr; }
  const Value* find(std::string_view key) const;
  const Value& operator[](std::string_view key) const;

  /// The items of a list, or the values of a map.
  std::size_t size() const { return items_.size(); }
  const Value& at(std::size_t index) const;
  const std::string& key(std::size_t index) const { return at(index).name_; }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

  /// The label of the alternative that the value of an `either` matched.
  const std::string& alternative() const;
  /// The kind of a plugin. Its name is `text("type")`.
  const std::string& kind() const;
  bool is_plugin(std::string_view kind) const { return kind_ == kind; }

  /// Whether the case leaves this key out.
  bool is_default() const { return is_default_; }

  double number() const;
  std::int64_t integer() const;
  bool flag() const;
  const std::string& text() const;
  const Expression& expression() const;
  Schedule schedule() const;
  std::vector<double> numbers() const;
  std::vector<std::string> texts() const;
  std::vector<Expression> expressions() const;

  double number(std::string_view key) const { return (*this)[key].number(); }
  std::int64_t integer(std::string_view key) const { return (*this)[key].integer(); }
  bool flag(std::string_view key) const { return (*this)[key].flag(); }
  const std::string& text(std::string_view key) const { return (*this)[key].text(); }
  const Expression& expression(std::string_view key) const { return (*this)[key].expression(); }
  Schedule schedule(std::string_view key) const { return (*this)[key].schedule(); }
  std::vector<double> numbers(std::string_view key) const { return (*this)[key].numbers(); }
  std::vector<std::string> texts(std::string_view key) const { return (*this)[key].texts(); }
  std::vector<Expression> expressions(std::string_view key) const {
    return (*this)[key].expressions();
  }

  /// A default is located at the value that holds it.
  const Site& site() const { return site_; }
  /// "FILE:LINE:COLUMN".
  std::string where() const { return site_.location.where(); }

  /// Throws `InputErrors`, as "FILE:LINE:COLUMN: KEY: message" above the line at fault.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... message) const {
    raise_keyed_fault(site_, concat(message...));
  }

  /// Validates a choice of plugin made at run time, as if it stood here in the case, which owns
  /// the result. An empty `yaml` gives the default of the kind.
  const Value& parse_plugin(const std::string& kind, const std::string& yaml) const;

  /// The same for two values that mean the same, however they were laid out. A constant expression
  /// is its value, another is its text with the parameters it uses, and a path is its file's name.
  nlohmann::ordered_json json() const;

  const weald_options* handle() const { return reinterpret_cast<const weald_options*>(this); }
  static const Value& from_handle(const weald_options* handle) {
    return *reinterpret_cast<const Value*>(handle);
  }

private:
  friend class Validator;

  struct List {};
  struct Map {};
  struct Path {
    std::string absolute;
  };
  using Content =
      std::variant<List, Map, double, std::int64_t, bool, std::string, Path, Expression>;

  Value(Content content, Site site, PluginParser& parser);

  template <class Type>
  const Type& as(const char* type_name) const;
  void require_items() const;
  [[noreturn]] void misread(std::string_view wanted) const;

  Content content_;
  std::vector<Value> items_;
  std::string name_;  // its key in the map that holds it
  std::string alternative_;
  std::string kind_;
  bool is_default_ = false;
  Site site_;
  PluginParser* parser_;
};

}  // namespace weald::engine
