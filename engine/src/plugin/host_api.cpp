#include <string_view>

#include <weald/abi/kernels.h>

#include "case/value.hpp"
#include "plugin/assessment.hpp"
#include "plugin/instance.hpp"
#include "plugin/options_api.hpp"
#include "plugin/tables.hpp"

namespace weald::engine {
namespace {

constexpr weald_kernels_api kernels_api{
    .size = sizeof(weald_kernels_api),
    .busy_clock =
        [](weald_run* run) {
          static const Stopwatch clock;
          return clock.seconds() - behind(run).world.effort().usage().traffic.waiting;
        },
    .count =
        [](weald_run* run, const char* name, double flops, double bytes, double seconds) {
          return guarded([&] {
            behind(run).world.effort().usage().count_kernel(name, {flops, bytes}, seconds);
          });
        }};

const void* find_table(const char* text) {
  const std::string_view name = text;
  if (name == WEALD_HOST_MATRIX) return &matrix_api();
  if (name == WEALD_FACES) return &faces_api();
  if (name == WEALD_TASKS) return &tasks_api();
  if (name == WEALD_DISCONTINUOUS) return &discontinuous_api();
  if (name == WEALD_KERNELS) return &kernels_api;
  return nullptr;
}

}  // namespace

const weald_api& engine_api() {
  static const weald_api api{.size = sizeof api,
                             .host = &host_api(),
                             .options = &options_api(),
                             .world = &world_api(),
                             .mesh = &mesh_api(),
                             .vector = &vector_api(),
                             .space = &space_api(),
                             .state = &state_api(),
                             .linear_operator = &operator_api()};
  return api;
}

const weald_host_api& host_api() {
  static const weald_host_api table{
      .size = sizeof table,
      .set_error = set_pending_error,
      .error_message = pending_error,
      .extension = find_table,
      .load_plugin =
          [](weald_run* run, const weald_options* choice, const weald_plugin** plugin) {
            return guarded(
                [&] { *plugin = &load_plugin(behind(run).catalog, Value::from_handle(choice)); });
          },
      .start_timer = [](weald_run* run, const char* name) { behind(run).timers.start(name); },
      .stop_timer = [](weald_run* run) { behind(run).timers.stop(); },
      .warn =
          [](weald_run* run, const char* message) {
            return guarded([&] { behind(run).journal.warn(message); });
          },
      .report_solve =
          [](weald_run* run, const weald_solve_report* report) {
            behind(run).pass_midway();
            return guarded([&] { behind(run).journal.count_solve(received(report)); });
          },
      .record =
          [](weald_run* run, const weald_sample* sample) {
            return guarded([&] { behind(run).journal.record(received(sample)); });
          },
      .folder = [](weald_run* run) { return behind(run).folder.c_str(); },
      .reserve_local =
          [](weald_run* run, const weald_options* place) {
            return guarded([&] { behind(run).local_store.reserve(Value::from_handle(place)); });
          },
      .open_local =
          [](weald_run* run, const weald_options* place, const char** path) {
            return guarded(
                [&] { *path = behind(run).local_store.open(Value::from_handle(place)).c_str(); });
          },
      .declare_solve =
          [](weald_run* run, const weald_options* choice, std::int32_t components) {
            return guarded(
                [&] { behind(run).solves.push_back({&Value::from_handle(choice), components}); });
          },
      .assess =
          [](weald_run* run, const weald_options* choice, const weald_outline* system,
             weald_traits* traits) {
            return guarded([&] {
              deliver(assess(run, Value::from_handle(choice), received(system)), traits);
            });
          }};
  return table;
}

}  // namespace weald::engine
