// Reading the options that a plugin declared in its `Schema`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <weald/abi/options.h>
#include <weald/detail/host.hpp>
#include <weald/error.hpp>
#include <weald/expression.hpp>
#include <weald/point.hpp>

namespace weald {

/// A view of one validated value, with the defaults filled in. It is cheap to copy, and valid until
/// the run ends. Reading an absent key, or a type other than the declared one, is a defect.
class Options {
public:
  class Iterator {
  public:
    Iterator(const weald_options* parent, std::size_t index) : parent_(parent), index_(index) {}
    Options operator*() const { return Options(parent_).at(index_); }
    Iterator& operator++() {
      ++index_;
      return *this;
    }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }
    bool operator!=(const Iterator& other) const { return index_ != other.index_; }

  private:
    const weald_options* parent_;
    std::size_t index_;
  };

  explicit Options(const weald_options* handle) : handle_(handle) {}

  bool has(const std::string& key) const { return table().find(handle_, key.c_str()) != nullptr; }
  Options operator[](const std::string& key) const {
    if (const weald_options* found = table().find(handle_, key.c_str())) return Options(found);
    throw Error(Fault::defect, where(), ": a plugin read \"", key,
                "\", which it did not declare, or which is optional and absent.");
  }

  /// Whether the case leaves this key out, so that it has its default.
  bool is_default() const { return table().is_default(handle_) != 0; }

  /// The items of a list, or the values of a map.
  std::size_t size() const { return table().count(handle_); }
  Options at(std::size_t index) const { return Options(entry(index).value); }
  std::string key(std::size_t index) const { return entry(index).key; }
  Iterator begin() const { return {handle_, 0}; }
  Iterator end() const { return {handle_, size()}; }

  /// The label of the alternative that the value of an `either` matched.
  std::string alternative() const { return read(table().alternative); }

  double number() const { return read(table().number); }
  std::int64_t integer() const { return read(table().integer); }
  bool flag() const { return read(table().flag) != 0; }
  std::string text() const { return read(table().text); }
  Expression expression() const { return Expression(handle_); }
  /// A number `per_dimension()`.
  Point point() const {
    Point point{};
    for (std::size_t d = 0; d < size(); ++d) point.at(d) = at(d).number();
    return point;
  }
  std::vector<double> numbers() const { return each<double>(&Options::number); }
  std::vector<std::string> texts() const { return each<std::string>(&Options::text); }
  std::vector<Expression> expressions() const { return each<Expression>(&Options::expression); }

  double number(const std::string& key) const { return (*this)[key].number(); }
  std::int64_t integer(const std::string& key) const { return (*this)[key].integer(); }
  bool flag(const std::string& key) const { return (*this)[key].flag(); }
  std::string text(const std::string& key) const { return (*this)[key].text(); }
  Expression expression(const std::string& key) const { return (*this)[key].expression(); }
  Point point(const std::string& key) const { return (*this)[key].point(); }
  std::vector<double> numbers(const std::string& key) const { return (*this)[key].numbers(); }
  std::vector<std::string> texts(const std::string& key) const { return (*this)[key].texts(); }
  std::vector<Expression> expressions(const std::string& key) const {
    return (*this)[key].expressions();
  }

  /// "FILE:LINE:COLUMN". A default is located at the value that holds it.
  std::string where() const { return read(table().where); }

  /// Throws bad input, as "FILE:LINE:COLUMN: KEY: message" above the line at fault.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... message) const {
    detail::fail_at(handle_, concat(message...));
  }

  /// Validates a choice of plugin made at run time, such as "{type: cg, tolerance: 1e-3}", as if it
  /// stood here in the case. An empty `yaml` gives the default of the kind.
  Options parse_plugin(const std::string& kind, const std::string& yaml) const {
    const weald_options* plugin = nullptr;
    detail::check(table().parse_plugin(handle_, kind.c_str(), yaml.c_str(), &plugin));
    return Options(plugin);
  }

  const weald_options* handle() const { return handle_; }

private:
  struct Entry {
    const weald_options* value = nullptr;
    const char* key = nullptr;
  };

  static const weald_options_api& table() { return detail::options_api(); }

  Entry entry(std::size_t index) const {
    Entry found;
    detail::check(table().item(handle_, index, &found.value, &found.key));
    return found;
  }

  template <class Result>
  Result read(weald_status (*getter)(const weald_options*, Result*)) const {
    Result result{};
    detail::check(getter(handle_, &result));
    return result;
  }

  template <class Item>
  std::vector<Item> each(Item (Options::*getter)() const) const {
    std::vector<Item> items;
    items.reserve(size());
    for (const Options item : *this) items.push_back((item.*getter)());
    return items;
  }

  const weald_options* handle_;
};

}  // namespace weald
