#include "plugin/tables.hpp"

namespace weald::engine {
namespace {

struct HostedTraversal {
  Host* host;
  Traversal traversal;
  std::vector<Stage> stages = {};  // kept between runs for their room
};

void run_stages(HostedTraversal& hosted, std::span<const weald_stage> records) {
  if (hosted.stages.size() < records.size()) hosted.stages.resize(records.size());
  const std::span stages = std::span(hosted.stages).first(records.size());
  for (std::size_t index = 0; index < records.size(); ++index) {
    const weald_stage& record = records[index];
    Stage& stage = stages[index];
    stage.shares.clear();
    stage.work = [&record](std::span<const std::int32_t> elements, int thread) {
      check(record.work(record.user, elements.data(), elements.size(), thread));
    };
    for (weald_exchange* exchange : std::span(record.exchanges, record.exchange_count)) {
      stage.shares.push_back(&behind(exchange));
    }
  }
  hosted.traversal.run(hosted.host->tasks, stages, hosted.host->element_seconds);
}

}  // namespace

const weald_tasks_api& tasks_api() {
  static const weald_tasks_api table{
      .size = sizeof table,
      .thread_count = [](weald_run* run) { return behind(run).tasks.size(); },
      .run_tasks =
          [](weald_run* run, const weald_task_list* given) {
            return guarded([&] {
              const weald_task_list list = received(given);
              const auto work = [&](std::size_t task, int thread) {
                check(list.work(list.user, task, thread));
              };
              behind(run).tasks.run_all(list.count, work, list.priorities);
            });
          },
      .create_traversal =
          [](weald_run* run, const weald_traversal_plan* given, weald_traversal** traversal) {
            return guarded([&] {
              const weald_traversal_plan plan = received(given);
              Host& host = behind(run);
              *traversal = reinterpret_cast<weald_traversal*>(
                  new HostedTraversal{&host,
                                      {host.world, host.faces(), static_cast<Tasking>(plan.tasking),
                                       plan.grain, plan.groups}});
            });
          },
      .destroy_traversal =
          [](weald_traversal* traversal) { delete reinterpret_cast<HostedTraversal*>(traversal); },
      .run_stages =
          [](weald_traversal* traversal, const weald_stage* stages, std::size_t count) {
            return guarded([&] {
              run_stages(*reinterpret_cast<HostedTraversal*>(traversal), {stages, count});
            });
          }};
  return table;
}

}  // namespace weald::engine
