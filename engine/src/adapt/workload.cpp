#include "adapt/workload.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weald::engine {
namespace {

constexpr std::size_t remembered_steps = 7;

/// The value that has a share of 1 / `parts` below it.
template <class Values>
double lower_quantile(Values values, std::size_t parts) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / parts);
  std::ranges::nth_element(values, place);
  return *place;
}

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

double Load::seconds() const { return slowness * sum_of(costs); }

void Workload::restart(std::size_t elements) {
  earlier_slowness_ = load().slowness;
  steps_ = 0;
  busy_.clear();
  for (std::vector<double>& seconds : reported_) seconds.assign(elements, 0);
}

void Workload::add_step(double busy, std::span<const double> reported, int threads) {
  if (steps_ == 0) first_busy_ = busy;
  // The first step stands in for the second and third until they come.
  for (std::size_t k = 0; k < enough_steps; ++k) {
    if (steps_ > 0 && k != steps_ % enough_steps) continue;
    std::ranges::transform(reported, reported_[k].begin(), [&](double it) { return it / threads; });
  }
  ++steps_;
  busy_.push_back(busy);
  if (busy_.size() > remembered_steps) busy_.pop_front();
}

double Workload::first_step_excess() const {
  return steps_ == 0 ? 0 : std::max(first_busy_ - lower_quantile(busy_, 2), 0.0);
}

// Time that no element was charged with is shared among all. The lower quartile is then the time of
// an ordinary element, which tells a slow rank from one that has some dear elements.
Load Workload::load() const {
  const std::size_t count = reported_[0].size();
  Load load{std::vector<double>(count, 1), earlier_slowness_};
  if (steps_ == 0 || count == 0) return load;
  for (std::size_t e = 0; e < count; ++e) {
    load.costs[e] =
        lower_quantile(std::array{reported_[0][e], reported_[1][e], reported_[2][e]}, 2);
  }
  constexpr double least_seconds = 1e-9;
  const double rest = std::max(lower_quantile(busy_, 2) - sum_of(load.costs), least_seconds);
  for (double& cost : load.costs) cost += rest / static_cast<double>(count);
  load.slowness = lower_quantile(load.costs, 4);
  for (double& cost : load.costs) cost /= load.slowness;
  if (steps_ < enough_steps && earlier_slowness_ > 0) {
    const double trust = static_cast<double>(steps_) / enough_steps;
    load.slowness = std::lerp(earlier_slowness_, load.slowness, trust);
  }
  return load;
}

}  // namespace weald::engine
