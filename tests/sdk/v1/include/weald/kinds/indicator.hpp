#pragma once

#include <weald/plugin.hpp>

namespace weald {

/// Says where the mesh should be finer. Constructed from (const Options&, const Context&).
class Indicator : public Plugin {
public:
  /// Collective. Writes one value for each of this rank's elements; large values ask to refine.
  virtual void estimate(double time, double* each_element) = 0;

  static constexpr const char* kind = "indicator";

  static weald_indicator_calls calls() {
    return {sizeof(weald_indicator_calls), [](void* self, double time, double* each_element) {
              return detail::with<Indicator>(
                  self, [&](Indicator& it) { it.estimate(time, each_element); });
            }};
  }
};

}  // namespace weald
