#include "codecs.hpp"

#include <memory>

#include "case/catalog.hpp"
#include "case/plugin_choices.hpp"
#include "plugin/instance.hpp"

namespace fields {

stored::FieldFile::Codecs codecs_for(const std::filesystem::path& path,
                                     const std::vector<std::string>& plugin_paths) {
  namespace engine = weald::engine;
  struct Finder {
    explicit Finder(const std::vector<std::string>& paths)
        : catalog(engine::plugin_folders(paths)) {}

    engine::Catalog catalog;
    engine::PluginChoices choices{catalog, {}};
  };
  weald::detail::engine_api = &engine::engine_api();
  return [=, finder = std::shared_ptr<Finder>()](const std::string& name) mutable {
    if (!finder) finder = std::make_shared<Finder>(plugin_paths);
    const engine::Site site{{std::make_shared<engine::Source>(path.string(), "")}, "codec"};
    const engine::Value& choice = finder->choices.parse(site, "codec", weald::json_string(name));
    return weald::Coder(weald::Options(choice.handle()),
                        engine::load_plugin(finder->catalog, choice));
  };
}

}  // namespace fields
