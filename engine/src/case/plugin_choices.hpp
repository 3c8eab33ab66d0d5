// The plugins that are chosen at run time rather than in the case.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>

#include "case/context.hpp"

namespace weald::engine {

/// Owns the context too, since the values that are validated against it come back here.
class PluginChoices final : public PluginParser {
public:
  PluginChoices(const Catalog& catalog, std::filesystem::path folder)
      : context_(catalog, std::move(folder), *this) {}

  Context& context() { return context_; }
  const Value& parse(const Site& site, const std::string& kind, const std::string& yaml) override;

private:
  Context context_;
  std::mutex mutex_;
  std::map<std::tuple<std::string, std::string, std::string>, Value> parsed_;  // key, kind, YAML
};

}  // namespace weald::engine
