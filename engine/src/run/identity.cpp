#include "run/identity.hpp"

#include <algorithm>
#include <span>

#include <weald/file.hpp>

#include "case/input_errors.hpp"
#include "state/hash.hpp"

namespace weald::engine {
namespace {

std::string hash_of_file(const World& world, const std::string& path) {
  std::uint64_t hash = 0;
  world.on_root([&] {
    const std::string content = read_file(path);
    hash = hash_bytes(std::as_bytes(std::span(content)), 0);
  });
  world.broadcast(&hash, sizeof hash);
  return hexadecimal(hash);
}

/// Whatever the order of their keys.
bool are_equal(const Json& one, const Json& other) { return Json::diff(one, other).empty(); }

/// The first state of each scalar that the physics carries, by name.
Json scalars_of(const Value& physics) {
  Json scalars = Json::object();
  const Json options = physics.has("scalars") ? physics["scalars"].json() : Json();
  if (!options.is_object()) return scalars;
  for (const auto& [name, scalar] : options.items()) {
    scalars[name] = scalar.is_object() ? scalar.value("initial", Json()) : Json();
  }
  return scalars;
}

bool is_expression(const Json& value) {
  return value.contains("expression") && value.value("parameters", Json()).is_object();
}

/// As a case would have it.
std::string written(const Json& value) {
  if (value.is_null()) return "none";
  if (value.is_string()) return value.get<std::string>();
  if (is_expression(value)) return written(value.at("expression"));
  if (!value.is_structured()) return text_of(value);
  std::string text;
  for (const auto& [key, item] : value.items()) {
    text += concat(text.empty() ? "" : ", ", value.is_object() ? key + ": " : "", written(item));
  }
  return value.is_object() ? concat('{', text, '}') : concat('[', text, ']');
}

/// The first parameter that has changed within an expression that has not, with its old value.
std::string changed_parameter(const Json& before, const Json& now) {
  if (!before.is_structured() || before.type() != now.type() || before.size() != now.size())
    return "";
  if (is_expression(before)) {
    if (written(before) != written(now)) return "";
    const Json parameters = now.value("parameters", Json::object());
    for (const auto& [name, value] : before.at("parameters").items()) {
      if (value != parameters.value(name, Json())) return concat(name, " = ", written(value));
    }
    return "";
  }
  for (const auto& [key, item] : before.items()) {
    std::string found =
        changed_parameter(item, now.is_array() ? now.at(std::stoul(key)) : now.value(key, Json()));
    if (!found.empty()) return found;
  }
  return "";
}

std::string what_it_was(const Json& before, const Json& now) {
  const std::string parameter = changed_parameter(before, now);
  return parameter.empty() ? ". The checkpoint has " + written(before)
                           : ", but a parameter of it has. The checkpoint has " + parameter;
}

/// Does an assignment set this key, a part of it, or a map that holds it?
bool sets(const std::vector<std::string>& assignments, const std::string& key) {
  return std::ranges::any_of(assignments, [&](const std::string& assignment) {
    const std::string target = assignment.substr(0, assignment.find('='));
    return target.starts_with(key) || key.starts_with(target + ".");
  });
}

}  // namespace

Identity::Identity(const Host& host, const Value& root, const std::vector<std::string>& overrides)
    : root_(root),
      mesh_options_(host.catalog.at("mesh", root["mesh"].text("type")).options),
      json_{
          {"mesh", root["mesh"].json()},
          {"degree", root.integer("degree")},
          {"physics", root["physics"].text("type")},
          {"initial", root["physics"].has("initial") ? root["physics"]["initial"].json() : Json()},
          {"scalars", scalars_of(root["physics"])}},
      overrides_(overrides) {
  for (const Declaration& option : mesh_options_.children) {
    if (option.type != Declaration::Type::path || !root["mesh"].has(option.key)) continue;
    json_["mesh"][option.key] = hash_of_file(host.world, root["mesh"].text(option.key));
  }
}

void Identity::expect_same(const Json& saved) const {
  FaultList faults;
  const auto refuse = [&](const Value& section, const std::string& key, const auto&... reason) {
    faults.add((section.has(key) ? section[key] : section).site(),
               concat(section.site().key, ".", key, " cannot change on resume", reason...));
  };
  if (saved.at("physics") != json_.at("physics")) {
    refuse(root_["physics"], "type", ". The checkpoint has ", text_of(saved.at("physics")), ".");
  }
  const Value& mesh = root_["mesh"];
  const Json& before = saved.at("mesh");
  if (before.at("type") != mesh.text("type")) {
    refuse(mesh, "type", ". The checkpoint has ", text_of(before.at("type")), ".");
    faults.raise_if_any();
  }
  for (const Declaration& option : mesh_options_.children) {
    const std::string& key = option.key;
    const Json old_value = before.value(key, Json());
    // One with a default is absent only from the checkpoint of a release that did not record it.
    if (old_value.is_null() && option.otherwise) continue;
    if (are_equal(old_value, json_.at("mesh").value(key, Json()))) continue;
    if (option.type == Declaration::Type::path) {
      refuse(mesh, key, ", but the file's content is not what the checkpoint was made with. Put ",
             "the old file back, or start a new run.");
    } else {
      const bool refines = key == "level" || key == "refine";
      refuse(mesh, key, what_it_was(old_value, json_.at("mesh").value(key, Json())),
             refines ? ". To resolve more, raise the degree or add adapt." : ".");
    }
  }
  // A parameter may change it in passing, as when a viscosity is also in the first velocity.
  if (sets(overrides_, "physics.initial") &&
      !are_equal(saved.value("initial", Json()), json_.at("initial"))) {
    refuse(root_["physics"], "initial", ": the fields are the checkpoint's. Start a new run.");
  }
  const Json old_scalars = saved.value("scalars", json_.at("scalars"));
  for (const auto& [name, initial] : json_.at("scalars").items()) {
    const Value& scalar = root_["physics"]["scalars"][name];
    if (!old_scalars.contains(name)) {
      faults.add(scalar.site(), concat(scalar.site().key, " cannot be added on resume: the ",
                                       "checkpoint has no such field. Start a new run."));
    } else if (sets(overrides_, scalar.site().key + ".initial") &&
               !are_equal(old_scalars.at(name), initial)) {
      refuse(scalar, "initial", ": the fields are the checkpoint's. Start a new run.");
    }
  }
  faults.raise_if_any();
}

}  // namespace weald::engine
