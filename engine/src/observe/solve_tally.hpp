// What the linear solves have cost over some stretch of a run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <weald/abi/host.h>

#include "observe/json.hpp"

namespace weald::engine {

class SolveTally {
public:
  void add(const weald_solve_report& report) {
    auto known = solves_.find(std::string_view(report.name));
    Totals& totals = known != solves_.end() ? known->second : solves_[report.name];
    ++totals.count;
    totals.iterations += report.iterations;
    totals.peak_iterations = std::max(totals.peak_iterations, report.iterations);
    totals.residual = std::max(totals.residual, report.residual);
    totals.seconds += report.seconds;
    totals.setup_seconds += report.setup_seconds;
    totals.history.assign(report.history, report.history + report.history_count);
    totals.history_stride = report.history_stride;
  }

  void clear() {
    for (auto& [name, totals] : solves_) totals = {};
  }

  Json json() const {
    Json json = Json::object();
    for (const auto& [name, totals] : solves_) {
      json[name] = {{"count", totals.count},
                    {"iterations", totals.iterations},
                    {"peak_iterations", totals.peak_iterations},
                    {"residual", totals.residual},
                    {"seconds", totals.seconds},
                    {"setup_seconds", totals.setup_seconds}};
      if (totals.history.empty()) continue;
      json[name]["history"] = totals.history;
      if (totals.history_stride > 1) json[name]["history_stride"] = totals.history_stride;
    }
    return json;
  }

  void restore(const Json& json) {
    for (const auto& [name, totals] : json.items()) {
      solves_[name] = {totals.at("count"),
                       totals.at("iterations"),
                       totals.at("peak_iterations"),
                       totals.at("residual"),
                       totals.at("seconds"),
                       totals.at("setup_seconds"),
                       totals.value("history", std::vector<double>()),
                       totals.value("history_stride", std::int64_t{1})};
    }
  }

private:
  struct Totals {
    std::int64_t count = 0;
    std::int64_t iterations = 0;
    std::int64_t peak_iterations = 0;
    double residual = 0;  // the largest
    double seconds = 0;
    double setup_seconds = 0;
    std::vector<double> history;  // of the latest
    std::int64_t history_stride = 1;
  };

  std::map<std::string, Totals, std::less<>> solves_;
};

}  // namespace weald::engine
