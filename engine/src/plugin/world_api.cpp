#include "plugin/tables.hpp"

namespace weald::engine {
namespace {

static_assert(static_cast<int>(Reduction::sum) == WEALD_SUM &&
              static_cast<int>(Reduction::min) == WEALD_MIN &&
              static_cast<int>(Reduction::max) == WEALD_MAX);

const World& world(weald_run* run) { return RunView::of(run).world(); }

}  // namespace

const weald_world_api& world_api() {
  static const weald_world_api table{
      .size = sizeof table,
      .rank = [](weald_run* run) { return world(run).rank(); },
      .rank_count = [](weald_run* run) { return world(run).size(); },
      .communicator = [](weald_run* run) -> std::int64_t {
        return MPI_Comm_c2f(world(run).communicator());
      },
      .reduce =
          [](weald_run* run, std::int32_t operation, double* values, std::size_t count) {
            return guarded(
                [&] { world(run).reduce(static_cast<Reduction>(operation), {values, count}); });
          },
      .broadcast =
          [](weald_run* run, void* bytes, std::size_t count) {
            return guarded([&] { world(run).broadcast(bytes, count); });
          },
      .gather_all =
          [](weald_run* run, const void* mine, const std::uint64_t* counts, void* all) {
            return guarded(
                [&] { world(run).gather_all(mine, {counts, counts + world(run).size()}, all); });
          },
      .agree =
          [](weald_run* run, weald_status mine) {
            return guarded([&] { world(run).together([&] { check(mine); }); });
          },
      .exchange =
          [](weald_run* run, const weald_message* sent, std::size_t sent_count,
             const weald_message* received, std::size_t received_count) {
            return guarded(
                [&] { world(run).exchange({sent, sent_count}, {received, received_count}); });
          },
      .node = [](weald_run* run, std::int32_t rank) { return world(run).node_of(rank); },
      .planned_rank_count = [](weald_run* run) { return behind(run).planned_ranks; }};
  return table;
}

}  // namespace weald::engine
