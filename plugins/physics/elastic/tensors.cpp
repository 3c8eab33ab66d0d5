#include "tensors.hpp"

#include <algorithm>

namespace elastic {
namespace {

template <class Declare>
void describe_tensor(weald::Schema& forms, Declare declare) {
  (forms.*declare)("components", "xx, yy, xy in 2D, and xx, yy, zz, xy, xz, yz in 3D.").list();
  forms.group(
      "named", "Some components by their names. The rest are zero.", [&](weald::Schema& keys) {
        for (const std::string& name : component_names(3)) {
          (keys.*declare)(
              name, name[0] == name[1] ? "On the diagonal." : "On both sides of the diagonal.")
              .optional();
        }
      });
}

}  // namespace

std::vector<std::string> component_names(int dimension) {
  if (dimension == 2) return {"xx", "yy", "xy"};
  return {"xx", "yy", "zz", "xy", "xz", "yz"};
}

void describe_tensor_of_numbers(weald::Schema& forms) {
  describe_tensor(forms, &weald::Schema::number);
}

void describe_tensor_of_expressions(weald::Schema& forms) {
  describe_tensor(forms, &weald::Schema::expression);
}

std::vector<std::optional<weald::Options>> components_of(const weald::Options& tensor,
                                                         int dimension) {
  const std::vector<std::string> names = component_names(dimension);
  std::vector<std::optional<weald::Options>> components(names.size());
  if (tensor.alternative() == "components") {
    if (tensor.size() != names.size()) {
      tensor.fail("in ", dimension, "D this lists ", names.size(), " components (",
                  weald::join(names, ", "), "), not ", tensor.size(),
                  ". Or name them, as in {xy: 1}.");
    }
    for (std::size_t c = 0; c < names.size(); ++c) components[c] = tensor.at(c);
    return components;
  }
  for (const std::string& name : component_names(3)) {
    if (!tensor.has(name)) continue;
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
      tensor[name].fail("a 2D mesh has only the components ", weald::join(names, ", "), ".");
    }
    components[found - names.begin()] = tensor[name];
  }
  return components;
}

}  // namespace elastic
