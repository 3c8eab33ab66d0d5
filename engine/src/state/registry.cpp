#include "state/registry.hpp"

#include <algorithm>
#include <utility>

#include <weald/error.hpp>

namespace weald::engine {
namespace {

[[noreturn]] void refuse(const weald_item& item, const char* reason) {
  throw Error(Fault::defect, "a plugin registered the state \"", item.name, "\", ", reason);
}

}  // namespace

void Registry::expect_open(const std::string& name) const {
  if (!space_) return;
  throw Error(Fault::bad_input, "a plugin cannot add \"", name,
              "\" once the run has begun: only a ",
              "constructor can, at a launch. Stop the run, and resume it with this plugin.");
}

template <class Values>
Item<Values> Registry::admit(const weald_item& item, Values values) {
  expect_open(item.name);
  if (item.count == 0) refuse(item, "which has no values.");
  if (std::ranges::find(names_, item.name) != names_.end()) refuse(item, "whose name is taken.");
  names_.emplace_back(item.name);
  return {item.name, item.count, static_cast<Transfer>(item.transfer), item.is_observer != 0,
          std::move(values)};
}

Vector& Registry::add_vector(const weald_item& item) {
  if (item.transfer == WEALD_CONSERVE) refuse(item, "but only a block can be conserved.");
  Vector empty(nullptr, Precision::full, static_cast<int>(item.count));
  return vectors.emplace_back(admit(item, std::move(empty))).values;
}

BlockItem& Registry::add_block(const weald_item& item, int nodes_per_element) {
  if (item.transfer == WEALD_INTERPOLATE && item.count % nodes_per_element != 0) {
    refuse(item, "which cannot be interpolated without a value at each node.");
  }
  return blocks.emplace_back(BlockItem{admit(item, std::vector<double>())});
}

BlockItem& Registry::add_discontinuous(const weald_discontinuous_item& item, int nodes_per_element,
                                       BlockItem::Amend amend) {
  const std::size_t count = static_cast<std::size_t>(item.components) * nodes_per_element;
  const weald_item block{sizeof block, item.name, count + item.extra_count, WEALD_INTERPOLATE, 0};
  if (item.components <= 0) refuse(block, "which has no components.");
  return blocks.emplace_back(BlockItem{admit(block, std::vector<double>()),
                                       item.components,
                                       std::move(amend),
                                       {item.tail_width, 0}});
}

bool Registry::is_discontinuous() const {
  return std::ranges::any_of(blocks, &BlockItem::is_discontinuous);
}

std::int64_t Registry::unknowns() const {
  const Mesh& mesh = space_->mesh();
  return is_discontinuous() ? mesh.forest().global_count() * mesh.nodes_per_element()
                            : space_->node_cuts().back();
}

std::size_t Registry::values_per_element() const {
  std::size_t values = 0;
  for (const VectorItem& item : vectors) values += item.count * space_->mesh().nodes_per_element();
  for (const BlockItem& item : blocks) values += item.count;
  return values;
}

double* Registry::add_scalars(const weald_item& item) {
  return scalars.emplace_back(admit(item, std::vector<double>(item.count))).values.data();
}

void Registry::clear_onto(Space::Pointer space) {
  space_ = std::move(space);
  for (VectorItem& item : vectors) {
    item.values = Vector(space_, Precision::full, static_cast<int>(item.count));
  }
  const std::size_t elements = space_->mesh().element_count();
  for (BlockItem& item : blocks) {
    item.values.assign(elements * item.count, 0);
    item.tails = {item.tails.width(), elements};
  }
  for (ArrayItem& item : scalars) std::ranges::fill(item.values, 0);
}

}  // namespace weald::engine
