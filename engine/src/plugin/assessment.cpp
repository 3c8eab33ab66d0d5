#include "plugin/assessment.hpp"

#include <algorithm>
#include <limits>

#include "plugin/instance.hpp"
#include "plugin/tables.hpp"

namespace weald::engine {
namespace {

/// For a plugin that does not assess itself, and so does not tell on what system it uses its parts.
weald_traits traits_of_parts(weald_run* run, const Value& choice, weald_outline system) {
  system.elements = system.nodes = system.machine_bytes = 0;
  system.most_elements = std::numeric_limits<double>::infinity();
  system.is_matrix = 0;
  weald_traits traits{};
  for (const Value& option : choice) {
    if (!option.is_plugin("preconditioner") && !option.is_plugin("solver")) continue;
    const weald_traits part = assess(run, option, system);
    if (traits.unsymmetric.option == nullptr) traits.unsymmetric = part.unsymmetric;
    if (traits.nonlinear.option == nullptr) traits.nonlinear = part.nonlinear;
    traits.needs_elements = std::max(traits.needs_elements, part.needs_elements);
  }
  return traits;
}

}  // namespace

weald_traits assess(weald_run* run, const Value& choice, const weald_outline& system) {
  const weald_plugin& plugin = load_plugin(behind(run).catalog, choice);
  weald_traits traits{};
  traits.size = sizeof traits;
  if (plugin.assess != nullptr) {
    check(plugin.assess(run, choice.handle(), &system, &traits));
  } else {
    traits = traits_of_parts(run, choice, system);
  }
  traits.size = sizeof traits;
  if (system.is_matrix != 0 && traits.needs_elements != 0) {
    choice.fail(plugin.name, " works on elements, and this problem is only a matrix. Choose ",
                choice.is_plugin("solver") ? "cg with " : "", "muelu, hypre, cholesky or jacobi.");
  }
  return traits;
}

}  // namespace weald::engine
