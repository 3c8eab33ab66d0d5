#include "plugin/tables.hpp"
#include "space/boundary_nodes.hpp"
#include "space/element_access.hpp"

namespace weald::engine {
namespace {

void run_batch_loop(Host& host, const weald_batch_loop& loop) {
  if (!host.batch_loop) host.batch_loop.emplace(host.space());
  host.batch_loop->run(loop.lanes, behind(loop.inputs, loop.input_count),
                       {reinterpret_cast<Vector* const*>(loop.outputs), loop.output_count},
                       [&](const weald_batch& batch) { check(loop.kernel(loop.user, &batch)); });
}

weald_status visit_boundary_nodes(weald_run* run, const std::int32_t* priorities,
                                  weald_status (*visit)(void*, const weald_boundary_node*,
                                                        std::size_t),
                                  void* user) {
  return guarded([&] {
    const Space& space = *behind(run).space();
    const std::vector<weald_boundary_node> nodes =
        boundary_nodes(space, {priorities, space.mesh().coarse().boundary_names().size()});
    check(visit(user, nodes.data(), nodes.size()));
  });
}

}  // namespace

const weald_space_api& space_api() {
  static const weald_space_api table{
      .size = sizeof table,
      .create_vector =
          [](weald_run* run, int components, weald_vector** vector) {
            return guarded(
                [&] { *vector = hand_over({behind(run).space(), Precision::full, components}); });
          },
      .gather =
          [](const weald_vector* vector, int element, double* values) {
            return guarded([&] { gather(behind(vector), element, values); });
          },
      .scatter_add =
          [](weald_vector* vector, int element, const double* values) {
            return guarded([&] { scatter_add(behind(vector), element, values); });
          },
      .assign =
          [](weald_vector* vector, weald_element_callback* source, void* user) {
            return guarded([&] {
              assign(behind(vector),
                     [&](int e, double* values) { check(source(user, e, values)); });
            });
          },
      .for_batches =
          [](weald_run* run, const weald_batch_loop* loop) {
            return guarded([&] { run_batch_loop(behind(run), received(loop)); });
          },
      .boundary_nodes = visit_boundary_nodes,
      .create_helmholtz =
          [](weald_run* run, const weald_helmholtz* form, weald_operator** result) {
            return guarded(
                [&] { *result = hand_over(run, Helmholtz(behind(run).space(), received(form))); });
          },
      .set_shift = [](weald_operator* helmholtz, double shift) -> weald_status {
        return guarded([&] { std::get<Helmholtz>(behind(helmholtz).form).set_shift(shift); });
      }};
  return table;
}

}  // namespace weald::engine
