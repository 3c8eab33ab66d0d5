#include "space/element_loop.hpp"

#include <algorithm>
#include <array>

#include <weald/error.hpp>

namespace weald::engine {
namespace {

template <class V>
void zero_hanging_nodes(const Space& space, const Hanging& hanging, V* values) {
  if (!hanging.any()) return;
  const int n = space.degree() + 1;
  for (int k = 0; k < (space.dimension() == 3 ? n : 1); ++k) {
    for (int j = 0; j < n; ++j) {
      const bool is_rim =
          j == 0 || j == n - 1 || (space.dimension() == 3 && (k == 0 || k == n - 1));
      for (int i = 0; i < n; i += is_rim ? 1 : n - 1) {
        const unsigned mask = hanging.node_mask({i, j, k}, n);
        V& value = values[(k * n + j) * n + i];
        if (mask != 0) value = select_lanes(mask, V{}, value);
      }
    }
  }
}

template <class T>
void loop_in_precision(const Helmholtz& op, int treatment, const Vector* input, Vector* output,
                       const std::function<void(const weald_element_group&)>& kernel) {
  using V = Pack<T>;
  const Space& space = op.space();
  HelmholtzElements<T>& elements = op.elements<T>();
  V* const values = elements.input();
  const auto visit = [&](int c, const Group& group) {
    const Hanging hanging = space.hanging_in<V>(group);
    if (input != nullptr) {
      space.map().gather(group, input->column<T>(c), values);
      if (treatment == WEALD_HANGING_INTERPOLATED) space.hanging().apply(hanging, values);
      if (treatment == WEALD_HANGING_ZERO) zero_hanging_nodes(space, hanging, values);
    }
    const auto [is_uniform, terms, transfer] = elements.coefficients(group);
    kernel({sizeof(weald_element_group),
            (group.batch * batch_width + group.first_lane) / lanes_of<V>, group.count, c,
            is_uniform ? 1 : 0, &space.batches()[group.batch].elements[group.first_lane], terms,
            op.shift(), transfer, values});
    if (output == nullptr) return;
    if (treatment == WEALD_HANGING_INTERPOLATED) space.hanging().apply_transposed(hanging, values);
    if (treatment == WEALD_HANGING_ZERO) zero_hanging_nodes(space, hanging, values);
    space.map().scatter_add(group, values, output->columns<T>()[c]);
  };
  const auto visit_batch = [&](int c, int batch) {
    for_groups<V>(space.batches(), batch, [&](const Group& group) { visit(c, group); });
  };

  if (output == nullptr) {
    for (int c = 0; c < (input != nullptr ? op.components() : 1); ++c) {
      for (int batch = 0; batch < space.batches().size(); ++batch) visit_batch(c, batch);
    }
    return;
  }
  const std::span<T* const> columns = output->columns<T>();
  space.overlap(columns, op.components(), [&](int c, int batch) {
    for (const auto [first, last] : space.schedule().before(batch)) {
      std::fill(columns[c] + first, columns[c] + last, T{0});
    }
    visit_batch(c, batch);
  });
}

}  // namespace

int element_lanes(const Helmholtz& op) {
  return with_precision(op.precision(), []<class T>(T) { return lanes_of<Pack<T>>; });
}

void loop_over_elements(const Helmholtz& op, int hanging, const Vector* input, Vector* output,
                        const std::function<void(const weald_element_group&)>& kernel) {
  if (input != nullptr) op.expect_operand(*input);
  if (output != nullptr) op.expect_operand(*output);
  if (input != nullptr && input == output) {
    throw Error(Fault::defect, "a plugin looped over elements in place.");
  }
  with_precision(op.precision(),
                 [&]<class T>(T) { loop_in_precision<T>(op, hanging, input, output, kernel); });
}

}  // namespace weald::engine
