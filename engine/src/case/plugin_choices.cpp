#include "case/plugin_choices.hpp"

#include "case/read_yaml.hpp"
#include "case/validator.hpp"

namespace weald::engine {

const Value& PluginChoices::parse(const Site& site, const std::string& kind,
                                  const std::string& yaml) {
  const std::scoped_lock lock(mutex_);
  const std::tuple request(site.key, kind, yaml);
  if (const auto found = parsed_.find(request); found != parsed_.end()) return found->second;

  Declaration declaration;
  declaration.type = Declaration::Type::plugin;
  declaration.kind = kind;
  Node node = read_default(yaml, site);
  if (node.is_null()) node.shape = Node::Shape::map;

  FaultList faults;
  std::optional<Value> plugin = Validator(context_, faults).validate(declaration, node, site);
  if (!plugin || !faults.empty()) faults.raise();
  return parsed_.emplace(request, std::move(*plugin)).first->second;
}

}  // namespace weald::engine
