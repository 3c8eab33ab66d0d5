#include "plugin/tables.hpp"
#include "space/algebra.hpp"

namespace weald::engine {
namespace {

weald_layout layout_of(const Vector& vector) {
  weald_layout layout{};
  layout.precision = static_cast<int>(vector.precision());
  layout.components = vector.components();
  if (!vector.has_nodes()) return layout;
  const Distribution& spread = vector.distribution();
  layout.owned = spread.owned;
  layout.nodes = spread.nodes;
  layout.stride = spread.stride();
  layout.first_node = spread.cuts[spread.world->rank()];
  layout.global_nodes = spread.cuts.back();
  return layout;
}

}  // namespace

const weald_vector_api& vector_api() {
  static const weald_vector_api table{
      .size = sizeof table,
      .create_like =
          [](const weald_vector* model, int precision, int components, weald_vector** vector) {
            return guarded([&] {
              *vector =
                  hand_over(behind(model).similar(static_cast<Precision>(precision), components));
            });
          },
      .destroy = [](weald_vector* vector) { delete &behind(vector); },
      .layout = [](const weald_vector* vector,
                   weald_layout* layout) { deliver(layout_of(behind(vector)), layout); },
      .open_view = [](const weald_vector* vector, int) { return behind(vector).bytes(); },
      .close_view = [](const weald_vector*, int) {},
      .combine =
          [](weald_vector* result, std::size_t count, const double* factors,
             const weald_vector* const* terms) {
            return guarded(
                [&] { combine(behind(result), {factors, count}, behind(terms, count)); });
          },
      .multiply =
          [](weald_vector* result, const weald_vector* left, const weald_vector* right) {
            return guarded([&] { multiply(behind(result), behind(left), behind(right)); });
          },
      .dots =
          [](const weald_vector* vector, std::size_t count, const weald_vector* const* others,
             double* products) {
            return guarded([&] { dots(behind(vector), behind(others, count), {products, count}); });
          },
      .remove_mean =
          [](weald_vector* vector) { return guarded([&] { remove_mean(behind(vector)); }); },
      .sum_shared =
          [](weald_vector* vector) { return guarded([&] { sum_shared(behind(vector)); }); }};
  return table;
}

}  // namespace weald::engine
