// The one declaration of a plugin's options. Validation, `weald plugins` and the JSON Schema of a
// case all follow from it.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <weald/error.hpp>
#include <weald/json_text.hpp>
#include <weald/suggest.hpp>

namespace weald {

/// Filled by a plugin's `static void describe(weald::Schema&)`:
///
///     schema.summary("Divides by the operator's diagonal.");
///     schema.number("damping", "Scales each correction.").above(0).otherwise(1.0);
///
/// An option is required unless it has `otherwise` or `optional`.
class Schema {
public:
  /// One declared option. Its methods refine it, and chain.
  class Option {
  public:
    /// Bounds on a number, an integer or a duration, and on an expression that is constant.
    Option& above(double bound) { return set("above", json_number(bound)); }
    Option& at_least(double bound) { return set("at_least", json_number(bound)); }
    Option& at_most(double bound) { return set("at_most", json_number(bound)); }
    Option& below(double bound) { return set("below", json_number(bound)); }

    /// The expression may also use the outward normal `nx`, `ny`, `nz`.
    Option& on_boundary() { return set("on_boundary", "true"); }
    /// The expression may also use any other name, and `dx(NAME)`, `dy(NAME)`, `dz(NAME)`. They
    /// become variables, such as "u" and "dx(u)", which the reader must resolve or refuse.
    Option& of_fields() { return set("of_fields", "true"); }
    /// The expression may not use `t`.
    Option& without_time() { return set("without_time", "true"); }
    /// The schedule may not be by wall time, since what it triggers changes the result.
    Option& without_walltime() { return set("without_walltime", "true"); }
    /// The schedule may also be `auto`, which is read as that text.
    Option& or_auto() { return set("or_auto", "true"); }

    /// A list of what was declared so far. Containers nest in call order, so that
    /// `.per_dimension().list()` is a list of points.
    Option& list() { return wrap("list"); }
    Option& list(std::size_t min, std::size_t max) {
      list().set_outer("min_items", std::to_string(min));
      return set_outer("max_items", std::to_string(max));
    }
    /// A list with one item for each dimension of the mesh. A single default is repeated.
    Option& per_dimension() { return list().set_outer("per_dimension", "true"); }
    /// A list, for which a single value stands as a list of one.
    Option& one_or_list() { return list().set_outer("one_or_list", "true"); }
    /// A map from names of the user's choice.
    Option& named() { return wrap("named"); }
    /// A map from the mesh's boundaries, or `default` for the rest. The reader finds one entry for
    /// each boundary, in the mesh's order.
    Option& per_boundary() { return wrap("per_boundary"); }

    /// The value of the whole option where the case gives none.
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Option& otherwise(Number value) {
      if constexpr (std::is_same_v<Number, bool>) {
        presence_.set("default", value ? "true" : "false");
      } else {
        presence_.set("default", json_number(value));
      }
      return *this;
    }
    /// The same, as YAML. For a plugin it also supplies the keys that the case leaves out, `type`
    /// included, as far as the chosen plugin has such options.
    Option& otherwise(std::string_view yaml) {
      presence_.set("default", json_string(yaml));
      return *this;
    }
    /// The option may be absent: ask `Options::has` before reading it.
    Option& optional() {
      presence_.set("optional", "true");
      return *this;
    }

  private:
    friend class Schema;

    Option(std::string_view key, std::string_view description, std::string_view type)
        : key_(key), description_(description) {
      wrap(type);
    }

    Option& set(std::string_view attribute, std::string json) {
      layers_.front().set(attribute, std::move(json));
      return *this;
    }
    Option& set_outer(std::string_view attribute, std::string json) {
      layers_.back().set(attribute, std::move(json));
      return *this;
    }
    Option& wrap(std::string_view type) {
      layers_.emplace_back();
      return set_outer("type", json_string(type));
    }

    std::string json() const {
      JsonObject type = layers_.front();
      for (std::size_t layer = 1; layer < layers_.size(); ++layer) {
        type = JsonObject(layers_[layer]).set("items", type.json());
      }
      JsonObject option;
      option.set("description", json_string(description_));
      return option.merge(type).merge(presence_).json();
    }

    std::string key_;
    std::string description_;
    std::vector<JsonObject> layers_;  // the value, then each container around it
    JsonObject presence_;
  };

  /// One sentence on what the plugin does.
  void summary(std::string_view text) { summary_ = text; }
  /// Makes this the plugin taken where a required option of its kind has no value and no default.
  void default_of_kind() { default_of_kind_ = true; }

  /// A number, which the user may write as a constant expression.
  Option& number(std::string_view key, std::string_view help) { return add(key, help, "number"); }
  Option& integer(std::string_view key, std::string_view help) { return add(key, help, "integer"); }
  Option& flag(std::string_view key, std::string_view help) { return add(key, help, "flag"); }
  Option& text(std::string_view key, std::string_view help) { return add(key, help, "text"); }
  /// Read with `number`, in seconds.
  Option& duration(std::string_view key, std::string_view help) {
    return add(key, help, "duration");
  }
  /// Read as a map that has one of "steps", "time" and "walltime".
  Option& schedule(std::string_view key, std::string_view help) {
    return add(key, help, "schedule");
  }
  /// An input file, which is copied into the run folder. Read with `text`, as an absolute path.
  Option& path(std::string_view key, std::string_view help) { return add(key, help, "path"); }
  /// A function of `x`, `y`, `z` and `t`.
  Option& expression(std::string_view key, std::string_view help) {
    return add(key, help, "expression");
  }

  /// One of `words`. Read with `text`, spelt as it is here.
  Option& choice(std::string_view key, std::string_view help, std::vector<std::string> words) {
    for (std::string& word : words) word = json_string(word);
    return add(key, help, "choice").set("choices", "[" + join(words, ",") + "]");
  }

  /// Another plugin with its own options. Its name is read with `text("type")`.
  Option& plugin(std::string_view key, std::string_view help, std::string_view kind) {
    return add(key, help, "plugin").set("kind", json_string(kind));
  }

  /// A map with the keys that `describe(Schema&)` declares. Unless it is `optional`, an absent
  /// group counts as an empty one, and so takes the defaults of its keys. An option that is
  /// declared as "*" stands for any keys besides the others.
  template <class Describe>
  Option& group(std::string_view key, std::string_view help, const Describe& describe) {
    return add(key, help, "group").set("options", options_of(describe));
  }

  /// Any one of the options that `describe(Schema&)` declares, picked by the shape and the keys of
  /// the value. Their keys are only labels, which `Options::alternative` gives.
  template <class Describe>
  Option& either(std::string_view key, std::string_view help, const Describe& describe) {
    return add(key, help, "either").set("options", options_of(describe));
  }

  /// `{"summary": ..., "options": {KEY: {"description": ..., "type": ..., ...}}}`.
  std::string json() const {
    JsonObject schema;
    schema.set("summary", json_string(summary_));
    if (default_of_kind_) schema.set("default_of_kind", "true");
    return schema.set("options", options_json()).json();
  }

private:
  Option& add(std::string_view key, std::string_view help, std::string_view type) {
    for (const Option& option : options_) {
      if (option.key_ == key) throw Error(Fault::defect, "\"", key, "\" is declared twice.");
    }
    options_.push_back(Option(key, help, type));
    return options_.back();
  }

  template <class Describe>
  static std::string options_of(const Describe& describe) {
    Schema inner;
    describe(inner);
    return inner.options_json();
  }

  std::string options_json() const {
    JsonObject options;
    for (const Option& option : options_) options.set(option.key_, option.json());
    return options.json();
  }

  std::string summary_;
  bool default_of_kind_ = false;
  std::deque<Option> options_;  // a deque keeps the references that `add` returns valid
};

}  // namespace weald
