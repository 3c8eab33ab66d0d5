#include "space/element_matrices.hpp"

#include <algorithm>
#include <vector>

#include <weald/error.hpp>

namespace weald::engine {

void number_element_nodes(const Helmholtz& helmholtz, std::int32_t* nodes,
                          std::int64_t* global_numbers, std::uint8_t* is_prescribed) {
  const Space& space = helmholtz.space();
  for (int element = 0; element < space.mesh().element_count(); ++element) {
    for (int position = 0; position < space.nodes_per_element(); ++position) {
      *nodes++ = space.node(element, position);
    }
  }
  std::ranges::copy(space.global_numbers(), global_numbers);
  std::fill_n(is_prescribed, space.nodes(), 0);
  for (const std::int32_t node : helmholtz.fixed_nodes()) is_prescribed[node] = 1;
}

void mark_hanging_positions(const Space& space, int element, std::uint8_t* hangs) {
  const Hanging& hanging = space.mesh().hanging(element);
  for (int position = 0; position < space.nodes_per_element(); ++position) {
    hangs[position] = hanging.any() && hanging.node_mask(position, space.degree() + 1) != 0 ? 1 : 0;
  }
}

// Applies the operator to unit vectors, once for all the elements that share a SIMD group.
void compute_element_matrices(const Helmholtz& helmholtz, int first, int count, double* matrices) {
  using V = Pack<double>;
  const Space& space = helmholtz.space();
  if (first < 0 || count < 0 || count > space.mesh().element_count() - first) {
    throw Error(Fault::defect, "a plugin asked for the matrices of elements that its rank lacks.");
  }
  const std::size_t positions = space.nodes_per_element();
  HelmholtzElements<double>& elements = helmholtz.elements<double>();
  std::vector<bool> is_done(count);
  for (int index = 0; index < count; ++index) {
    if (is_done[index]) continue;
    const Seat seat = space.batches().seat(first + index);
    const auto& batch = space.batches()[seat.batch];
    const int first_lane = seat.lane - seat.lane % lanes_of<V>;
    const Group group{seat.batch, first_lane, std::min(lanes_of<V>, batch.count - first_lane)};
    for (std::size_t position = 0; position < positions; ++position) {
      std::fill_n(elements.input(), positions, V{});
      elements.input()[position] = V{} + 1;
      elements.apply_unresolved(group, helmholtz.shift());
      for (int lane = 0; lane < group.count; ++lane) {
        const int place = batch.elements[first_lane + lane] - first;
        if (place < 0 || place >= count) continue;
        is_done[place] = true;
        double* row = matrices + (place * positions + position) * positions;
        for (std::size_t other = 0; other < positions; ++other) {
          row[other] = elements.output()[other][lane];
        }
      }
    }
  }
}

}  // namespace weald::engine
