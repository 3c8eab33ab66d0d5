// Checks what the user wrote against its declaration, and makes values of it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "case/context.hpp"
#include "case/declaration.hpp"
#include "case/input_errors.hpp"
#include "case/node.hpp"
#include "case/value.hpp"

namespace weald::engine {

/// A file that the case names.
struct InputFile {
  const Node* node;
  std::filesystem::path path;  ///< absolute
};

/// A value that is at fault is reported and left out of the list or map that holds it, and the
/// walk goes on. Whatever follows only from a reported fault is not reported.
class Validator {
public:
  Validator(const Context& context, FaultList& faults) : context_(context), faults_(faults) {}

  /// Nodes to take what the user leaves out from, the most binding first.
  using Defaults = std::vector<const Node*>;

  /// `site` is that of `node`.
  std::optional<Value> validate(const Declaration& declaration, const Node& node, const Site& site,
                                const Defaults& defaults = {});

  /// The option of `map` that `declaration` declares, or its default. `site` is that of `map`.
  std::optional<Value> option(const Declaration& declaration, const Node& map, const Site& site,
                              const Defaults& defaults = {});

  const std::vector<InputFile>& files() const { return files_; }
  /// Was a value left out in silence, since it uses a name that could not be defined?
  bool has_left_out() const { return has_left_out_; }

private:
  template <class... Parts>
  std::nullopt_t report(const Site& site, const Parts&... message) {
    faults_.add(site, concat(message...));
    return std::nullopt;
  }
  /// Reports "KEY must be `wanted`, but it is ...".
  std::nullopt_t refuse(const Node& node, const Site& site, const std::string& wanted);
  /// Reports an entry without a value that comes from a slip in YAML's punctuation, if it is one.
  bool report_slip(const Node& entry, const Site& site);

  Value make(Value::Content content, const Site& site) const;
  static void append(Value& container, std::optional<Value> item, const std::string& name = "");

  // validator.cpp: maps with declared keys.
  std::optional<Value> group(const Declaration& declaration, const Node& node, const Site& site,
                             const Defaults& defaults);
  std::optional<Value> plugin(const Declaration& declaration, const Node& node, const Site& site,
                              Defaults defaults);
  std::optional<Value> schedule(const Declaration& declaration, const Node& node, const Site& site);
  const PluginInfo* choose_plugin(const std::string& kind, const Node& node, const Site& site,
                                  const Defaults& defaults);
  void fill(Value& value, const std::string& owner, const Declaration& options, const Node& node,
            const Defaults& defaults);
  std::vector<std::string> report_unknown_keys(const std::string& owner,
                                               const std::vector<std::string>& keys,
                                               const Node& node, const Site& site);

  // validate_containers.cpp
  std::optional<Value> list(const Declaration& declaration, const Node& node, const Site& site);
  std::optional<Value> named(const Declaration& declaration, const Node& node, const Site& site);
  std::optional<Value> per_boundary(const Declaration& declaration, const Node& node,
                                    const Site& site);
  /// Reports more definitions than the limit allows, if there are.
  bool report_excess(const Node& node, const Site& site);
  bool check_length(const Declaration& declaration, const Value& items);
  std::optional<std::size_t> dimension() const;

  // validate_either.cpp
  std::optional<Value> either(const Declaration& declaration, const Node& node, const Site& site);

  // validate_scalars.cpp
  std::optional<Value> number(const Declaration& declaration, const Node& node, const Site& site);
  std::optional<Value> duration(const Declaration& declaration, const Node& node, const Site& site);
  std::optional<Value> expression(const Declaration& declaration, const Node& node,
                                  const Site& site);
  std::optional<Value> flag(const Node& node, const Site& site);
  std::optional<Value> choice(const Declaration& declaration, const Node& node, const Site& site);
  std::optional<Value> path(const Node& node, const Site& site);
  std::shared_ptr<const Term> compile(const Node& node, const Site& site, bool of_fields);
  bool check_bounds(const Declaration& declaration, double value, const Site& site);

  const Context& context_;
  FaultList& faults_;
  std::vector<InputFile> files_;
  bool has_left_out_ = false;
  std::size_t plugin_depth_ = 0;
  // Before the mesh is known, its own first list with an item per dimension stands in for it.
  bool is_in_mesh_ = false;
  std::optional<std::size_t> inferred_dimension_;
};

}  // namespace weald::engine
