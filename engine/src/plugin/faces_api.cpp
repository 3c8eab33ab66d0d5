#include <algorithm>

#include "plugin/tables.hpp"

namespace weald::engine {
namespace {

FaceExchange* create_exchange(Host& host, const weald_exchange_plan& plan) {
  const Faces& faces = host.faces();
  const bool is_of_sides = plan.per == WEALD_PER_SIDE;
  const auto pack = [plan](std::int32_t record, double* values) {
    if (plan.own != nullptr) {
      std::copy_n(plan.own + record * plan.stride, plan.width, values);
    } else {
      check(plan.pack(plan.user, record, values));
    }
  };
  return new FaceExchange{{host.world, is_of_sides ? faces.side_links() : faces.element_links(),
                           static_cast<Exchanger>(plan.exchanger), plan.width, pack, plan.ghosts},
                          is_of_sides ? faces.per_element() : 1};
}

}  // namespace

const weald_faces_api& faces_api() {
  static const weald_faces_api table{
      .size = sizeof table,
      .faces =
          [](weald_run* run, weald_faces* result) {
            return guarded([&] {
              const Faces& faces = behind(run).faces();
              deliver({0, faces.neighbours().data(), faces.ghost_count(), faces.ghost_side_count()},
                      result);
            });
          },
      .create_exchange =
          [](weald_run* run, const weald_exchange_plan* plan, weald_exchange** exchange) {
            return guarded([&] {
              *exchange =
                  reinterpret_cast<weald_exchange*>(create_exchange(behind(run), received(plan)));
            });
          },
      .destroy_exchange = [](weald_exchange* exchange) { delete &behind(exchange); },
      .start =
          [](weald_exchange* exchange) {
            return guarded([&] {
              behind(exchange).exchange.open();
              behind(exchange).exchange.advance();
            });
          },
      .test =
          [](weald_exchange* exchange, std::int32_t* has_arrived) {
            return guarded([&] {
              behind(exchange).exchange.advance();
              *has_arrived = behind(exchange).exchange.is_settled() ? 1 : 0;
            });
          },
      .finish =
          [](weald_exchange* exchange) {
            return guarded([&] { behind(exchange).exchange.close(); });
          }};
  return table;
}

}  // namespace weald::engine
