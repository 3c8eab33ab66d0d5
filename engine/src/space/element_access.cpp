#include "space/element_access.hpp"

#include <algorithm>
#include <array>

#include "space/algebra.hpp"

namespace weald::engine {
namespace {

/// Calls `visit(entry of the vector, index of the element's values)`.
template <class Visit>
void for_slots(const Vector& vector, int element, Visit visit) {
  const Space& space = vector.space();
  vector.expect(space, Precision::full, vector.components());
  const Seat seat = space.batches().seat(element);
  const int positions = space.nodes_per_element();
  std::array<std::int32_t, power(max_degree + 1, 3)> nodes;
  for (int position = 0; position < positions; ++position) {
    nodes[position] = space.map().node(seat, position);
  }
  for (int c = 0; c < vector.components(); ++c) {
    const std::size_t column = c * space.stride();
    for (int p = 0; p < positions; ++p) visit(column + nodes[p], c * positions + p);
  }
}

}  // namespace

void gather_unresolved(const Vector& vector, int element, double* values) {
  const double* entries = vector.data();
  for_slots(vector, element, [&](std::size_t entry, int index) { values[index] = entries[entry]; });
}

void store_unresolved(Vector& vector, int element, const double* values) {
  double* entries = vector.data();
  for_slots(vector, element, [&](std::size_t entry, int index) { entries[entry] = values[index]; });
}

void gather(const Vector& vector, int element, double* values) {
  gather_unresolved(vector, element, values);
  const Space& space = vector.space();
  for (int c = 0; c < vector.components(); ++c, values += space.nodes_per_element()) {
    space.hanging().apply(space.mesh().hanging(element), values);
  }
}

void scatter_add(Vector& vector, int element, const double* values) {
  const Space& space = vector.space();
  vector.expect(space, Precision::full, vector.components());
  const Seat seat = space.batches().seat(element);
  const int positions = space.nodes_per_element();
  std::array<double, power(max_degree + 1, 3)> copy;
  for (double* column : vector.columns()) {
    std::copy_n(values, positions, copy.begin());
    values += positions;
    space.hanging().apply_transposed(space.mesh().hanging(element), copy.data());
    for (int p = 0; p < positions; ++p) column[space.map().node(seat, p)] += copy[p];
  }
}

void assign(Vector& vector, const ElementSource& source) {
  const Space& space = vector.space();
  vector.expect(space, Precision::full, vector.components());
  const int positions = space.nodes_per_element();
  std::vector<double> values(static_cast<std::size_t>(vector.components()) * positions);
  vector.set_zero();
  const std::span<double* const> columns = vector.columns();
  space.world().together([&] {
    for (int element = 0; element < space.mesh().element_count(); ++element) {
      source(element, values.data());
      const Seat seat = space.batches().seat(element);
      const Hanging::Mask* sources = space.sources(seat.batch);
      for (int p = 0; p < positions; ++p) {
        if ((sources[p] >> seat.lane & 1) == 0) continue;
        const std::int32_t node = space.map().node(seat, p);
        for (std::size_t c = 0; c < columns.size(); ++c)
          columns[c][node] = values[c * positions + p];
      }
    }
  });
  sum_shared(vector);
}

}  // namespace weald::engine
