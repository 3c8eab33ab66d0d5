#include "state/fingerprint.hpp"

#include <span>

#include "state/hash.hpp"

namespace weald::engine {

std::uint64_t fingerprint(const Registry& state) {
  const Space& space = *state.space();
  std::uint64_t hash = space.world().rank();
  const auto add = [&](auto values) { hash = hash_bytes(std::as_bytes(values), hash); };
  add(std::span(space.mesh().forest().leaves()));
  for (const VectorItem& item : state.vectors) {
    for (int c = 0; c < item.values.components() && !item.is_observer; ++c) {
      add(std::span(item.values.column(c), space.nodes()));
    }
  }
  for (const BlockItem& item : state.blocks) {
    if (!item.is_observer) add(std::span(item.values));
    for (int e = 0; item.tails.width() > 0 && e < space.mesh().element_count(); ++e)
      add(item.tails[e]);
  }
  for (const ArrayItem& item : state.scalars) {
    if (!item.is_observer) add(std::span(item.values));
  }
  return hash;
}

}  // namespace weald::engine
