#include "plugin/tables.hpp"

namespace weald::engine {

const weald_state_api& state_api() {
  static const weald_state_api table{
      .size = sizeof table,
      .add_vector =
          [](weald_run* run, const weald_item* item, weald_vector** vector) {
            return guarded([&] {
              *vector =
                  reinterpret_cast<weald_vector*>(&behind(run).state.add_vector(received(item)));
            });
          },
      .add_block =
          [](weald_run* run, const weald_item* item, weald_block** block) {
            return guarded([&] {
              const int nodes = power(behind(run).degree + 1, mesh_api().dimension(run));
              *block = reinterpret_cast<weald_block*>(
                  &behind(run).state.add_block(received(item), nodes));
            });
          },
      .add_scalars =
          [](weald_run* run, const weald_item* item, double** scalars) {
            return guarded([&] { *scalars = behind(run).state.add_scalars(received(item)); });
          },
      .block_values = [](weald_block* block) { return behind(block).values.data(); },
      .add_field =
          [](weald_run* run, const weald_field* field) {
            return guarded([&] {
              behind(run).state.expect_open(field->name);
              behind(run).fields.add(received(field));
            });
          },
      .field_count = [](weald_run* run) { return behind(run).fields.size(); },
      .field = [](weald_run* run, std::size_t index) { return &behind(run).fields[index]; }};
  return table;
}

const weald_discontinuous_api& discontinuous_api() {
  static const weald_discontinuous_api table{
      .size = sizeof table,
      .add =
          [](weald_run* run, const weald_discontinuous_item* given, weald_block** block) {
            return guarded([&] {
              const weald_discontinuous_item item = received(given);
              BlockItem::Amend amend;
              if (item.amend != nullptr) {
                amend = [call = item.amend, user = item.user](const auto& before,
                                                              const auto& after) {
                  check(call(user, &before, &after));
                };
              }
              const int nodes = power(behind(run).degree + 1, mesh_api().dimension(run));
              *block = reinterpret_cast<weald_block*>(
                  &behind(run).state.add_discontinuous(item, nodes, std::move(amend)));
            });
          },
      .tail =
          [](weald_block* block, std::int32_t element) {
            const std::span<double> tail = behind(block).tails[element];
            return tail.empty() ? nullptr : tail.data();
          },
      .set_has_tail =
          [](weald_block* block, std::int32_t element, std::int32_t has_tail) {
            Tails& tails = behind(block).tails;
            return guarded([&] { has_tail != 0 ? tails.add(element) : tails.drop(element); });
          }};
  return table;
}

}  // namespace weald::engine
