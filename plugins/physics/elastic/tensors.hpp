// Symmetric tensors in a case: a list of all components, or a map of some by their names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <weald/options.hpp>
#include <weald/schema.hpp>

namespace elastic {

/// "xx", "yy", ..., in the order of a list.
std::vector<std::string> component_names(int dimension);

/// Each fills an `either`.
void describe_tensor_of_numbers(weald::Schema& forms);
void describe_tensor_of_expressions(weald::Schema& forms);

/// In the order of a list, with nothing for what a map leaves out. Refuses components that do not
/// fit the dimension.
std::vector<std::optional<weald::Options>> components_of(const weald::Options& tensor,
                                                         int dimension);

}  // namespace elastic
