#include "selection.hpp"

#include <algorithm>

namespace fields {

Selection::Selection(stored::FieldFile& file, const std::function<bool(const stored::Box&)>& wants)
    : file_(&file) {
  const std::size_t count = file.header().nodes();
  std::vector<double> nodes(3 * count);
  for (std::size_t b = 0; b < file.blocks().size(); ++b) {
    const stored::Block& block = file.blocks()[b];
    if (wants && !wants(block.box)) continue;
    for (std::size_t e = 0; e < static_cast<std::size_t>(block.count); ++e) {
      if (wants) file.coordinates(b, e, nodes.data());
      if (!wants ||
          wants(stored::Box::around(file.header().dimension, nodes.data(), count, count))) {
        elements_.push_back({b, e});
      }
    }
  }
}

void Selection::read(int element, const std::vector<stored::Component>& components,
                     double* values) const {
  const auto [block, index] = elements_[element];
  const std::size_t nodes = file_->header().nodes();
  for (const stored::Component& component : components) {
    values = std::copy_n(file_->values(block, component)->data() + index * nodes, nodes, values);
  }
}

std::vector<stored::Component> components_of(const stored::FieldFile& file,
                                             const std::string& name) {
  if (name != file.header().arrays[0].name) return file.components_of(name);
  std::vector<stored::Component> directions{{0, 0}, {0, 1}, {0, 2}};
  directions.resize(file.header().dimension);
  return directions;
}

}  // namespace fields
