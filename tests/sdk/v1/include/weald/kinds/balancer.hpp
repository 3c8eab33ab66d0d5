#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <weald/plugin.hpp>

namespace weald {

/// This rank's stretch of the space-filling curve.
struct Load {
  std::int64_t first;         ///< the global number of its first element
  std::int64_t global_count;  ///< of elements
  Span<const double> costs;   ///< of each element, on any rank: one unless it is timed
  double slowness;            ///< this rank's time for a cost of one: likewise
};

/// Shares the elements among the ranks. Constructed from (const Options&, const Context&).
class Balancer : public Plugin {
public:
  /// Collective. Returns, on every rank, the first element of each rank and then the global count.
  /// The engine moves a cut that would part siblings. The load may be that of a forest that has
  /// just been adapted, so do not ask the mesh.
  virtual std::vector<std::int64_t> cut(const Load& load) = 0;

  static constexpr const char* kind = "balancer";

  static weald_balancer_calls calls() {
    return {sizeof(weald_balancer_calls),
            [](void* self, const weald_load* load, size_t count, std::int64_t* result) {
              return detail::with<Balancer>(self, [&](Balancer& it) {
                const std::vector<std::int64_t> cuts = it.cut(
                    {load->first, load->global_count, {load->costs, load->count}, load->slowness});
                if (cuts.size() != count) {
                  throw std::length_error("it must return one more cut than there are ranks");
                }
                std::copy(cuts.begin(), cuts.end(), result);
              });
            },
            0};
  }
};

/// A balancer whose load is measured, without the time that ranks wait for each other. An ordinary
/// element costs about one, and `slowness` is in seconds a step. It is asked only past its
/// threshold, and its cuts are taken only if the gain repays the move. Until there is a
/// measurement, the engine shares the elements evenly.
class TimedBalancer : public Balancer {
public:
  static weald_balancer_calls calls() {
    weald_balancer_calls calls = Balancer::calls();
    calls.is_timed = 1;
    return calls;
  }
};

}  // namespace weald
