#include "parallel/carriers.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace weald::engine {
namespace {

/// The median of some bare exchanges, on the slowest rank.
double seconds_of_exchange(const World& world, Carrier& carrier, std::size_t bytes) {
  std::array<double, 9> seconds{};
  for (double& taken : seconds) {
    const Stopwatch stopwatch;
    std::fill_n(carrier.outbox(), bytes, std::byte{});
    carrier.start();
    {
      const Effort::Pause pause(world.effort());
      carrier.finish();
    }
    carrier.release();
    taken = stopwatch.seconds();
  }
  std::ranges::sort(seconds);
  return world.max(seconds[seconds.size() / 2]);
}

}  // namespace

std::unique_ptr<Carrier> make_carrier(Carriage method, const World& world, Route route) {
  constexpr std::array makers{make_pairwise, make_neighbourhood, make_crystal_router,
                              make_one_sided, make_shared_memory};
  static_assert(makers.size() == carriage_names.size());
  return makers[index_of(method)](world, std::move(route));
}

// A bare exchange says nothing of how well a method overlaps with work. Pairwise messages do, so
// another must be clearly faster.
std::unique_ptr<Carrier> fastest_carrier(const World& world, const Route& route,
                                         std::size_t width) {
  constexpr double handicap = 1.2;
  std::unique_ptr<Carrier> fastest;
  double least = std::numeric_limits<double>::infinity();
  for (const Carriage method : world.carriages()) {
    std::unique_ptr<Carrier> carrier = make_carrier(method, world, route);
    if (!carrier->reserve(width)) continue;
    const double seconds = seconds_of_exchange(world, *carrier, route.starts.back() * width) *
                           (method == Carriage::pairwise ? 1 : handicap);
    if (seconds >= least) continue;
    least = seconds;
    fastest = std::move(carrier);
  }
  return fastest;
}

}  // namespace weald::engine
