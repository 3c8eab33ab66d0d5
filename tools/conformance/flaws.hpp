// What a probe has measured: for each flaw, the worst over all its trials.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <weald/context.hpp>

namespace conformance {

class Flaws {
public:
  /// Every rank lists the same names, whether or not it measures them.
  explicit Flaws(const std::vector<std::string>& names) {
    for (const std::string& name : names) worst_[name] = 0;
  }

  void note(const std::string& name, double size) {
    double& worst = worst_.at(name);
    worst = std::max(worst, std::isfinite(size) ? size : 1e300);
  }

  /// Collective.
  void record(const weald::Context& context, const std::string& result) const {
    std::vector<std::string> keys;
    std::vector<double> values;
    for (const auto& [name, worst] : worst_) {
      keys.push_back(name);
      values.push_back(context.world().max(worst));
    }
    context.record(result, keys, values);
  }

private:
  std::map<std::string, double> worst_;
};

}  // namespace conformance
