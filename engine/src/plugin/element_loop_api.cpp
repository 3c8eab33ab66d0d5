#include "plugin/element_loop_api.hpp"

#include "plugin/tables.hpp"
#include "space/element_loop.hpp"

namespace weald::engine {
namespace {

const Helmholtz& looped(const weald_operator* handle) {
  return std::get<Helmholtz>(behind(handle).form);
}

}  // namespace

const weald_element_loop_api& element_loop_api() {
  static const weald_element_loop_api table{
      .size = sizeof table,
      .lanes = [](const weald_operator* self) { return element_lanes(looped(self)); },
      .group_count =
          [](const weald_operator* self) {
            const Helmholtz& op = looped(self);
            return op.space().batches().size() * (batch_width / element_lanes(op));
          },
      .condition = [](const weald_operator* self, int boundary) -> int {
        return looped(self).form().fixed[boundary];
      },
      .run =
          [](const weald_operator* self, const weald_element_loop* given) {
            return guarded([&] {
              const weald_element_loop loop = received(given);
              loop_over_elements(
                  looped(self), loop.hanging, loop.input != nullptr ? &behind(loop.input) : nullptr,
                  loop.output != nullptr ? &behind(loop.output) : nullptr,
                  [&](const weald_element_group& group) { check(loop.kernel(loop.user, &group)); });
            });
          }};
  return table;
}

}  // namespace weald::engine
