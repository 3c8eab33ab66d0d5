// From a tree of nodes to YAML text.
#pragma once

#include <map>
#include <string>

#include "case/node.hpp"

namespace weald::engine {

/// What to write in place of some scalars.
using NewTexts = std::map<const Node*, std::string>;

/// Ends with a line break.
std::string write_yaml(const Node& root, const NewTexts& new_texts);

/// On one line, as `read_inline_yaml` takes it.
std::string write_inline_yaml(const Node& root);

/// The same tree, as `source` with only those entries written anew that differ from it. So the
/// user's layout and comments stay, unless the change is one that an alias would spread.
std::string rewrite_yaml(const std::shared_ptr<const Source>& source, const Node& root,
                         const NewTexts& new_texts);

}  // namespace weald::engine
