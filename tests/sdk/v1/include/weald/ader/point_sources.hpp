// Sources at points for a linear law: dq/dt = L q + amplitude delta(x - position) dh/dt.
//
// The history h is what a source has released so far, and is zero before the run. The predictor
// needs only integrals of it over each step, so it may have kinks and jumps.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <weald/ader/point_places.hpp>
#include <weald/ader/reference.hpp>
#include <weald/ader/scheme.hpp>

namespace weald::ader {

struct PointSource {
  Options position;               ///< a list of numbers
  std::vector<double> amplitude;  ///< [variable]
  Expression history;             ///< in which x, y and z are those of the position
};

/// What one source gives one element in one step.
struct Impulse {
  const double* delta;      ///< [node]: the element's share of Dirac's delta
  const double* amplitude;  ///< [variable]
  /// [k], up to the degree + 1: the integral of (1 - s)^k dh, as s goes from 0 to 1 in the step.
  const double* moments;
};

class PointSources {
public:
  /// Registers state, so make it in the constructor of a physics.
  [[gnu::cold]] PointSources(const Context& context, std::vector<PointSource> sources)
      : context_(context),
        sources_(std::move(sources)),
        rule_(gauss(context.mesh().degree() + 1)),
        moments_(sources_.size()) {
    if (!sources_.empty()) released_ = context.state().scalars("released", sources_.size());
    for (const PointSource& source : sources_) {
      const std::vector<double> numbers = source.position.numbers();
      std::copy(numbers.begin(), numbers.end(), positions_.emplace_back().begin());
    }
  }

  /// Collective, after the scheme's. The elements that touch a source take equal shares of it.
  [[gnu::cold]] void rebuild(const Scheme& scheme) {
    if (sources_.empty()) return;
    const std::vector<Location> locations = context_.mesh().locate(positions_);
    for (std::size_t s = 0; s < sources_.size(); ++s) {
      if (!locations[s].is_outside()) continue;
      sources_[s].position.fail("the source at ",
                                text_of(positions_[s], context_.mesh().dimension()),
                                " is outside the mesh. Move it inside.");
    }
    places_ = places_of(context_, locations);
    std::vector<double> counts(sources_.size());
    for (const PointPlace& place : places_) ++counts[place.point];
    context_.world().sum_each(counts);

    const int nodes = scheme.reference().nodes;
    deltas_.resize(places_.size() * nodes);
    impulses_.clear();
    for (const PointPlace& place : places_) {
      double* delta = &deltas_[impulses_.size() * nodes];
      project_delta(scheme, place, 1 / counts[place.point], delta);
      impulses_.push_back(
          {delta, sources_[place.point].amplitude.data(), moments_[place.point].data()});
    }
  }

  /// On every rank, before each step.
  void begin(const Step& step) {
    for (std::size_t s = 0; s < sources_.size(); ++s) {
      const double before = std::exchange(released_[s], history(s, step.time + step.length));
      Moments& moments = moments_[s] = {released_[s] - before};
      // By parts, so that h need not be differentiated.
      for (int i = 0; i < rule_.size(); ++i) {
        const double at = (1 + rule_.points[i]) / 2;
        double term = rule_.weights[i] / 2 * (history(s, step.time + at * step.length) - before);
        for (int k = 1; k <= rule_.size(); ++k, term *= 1 - at) moments[k] += k * term;
      }
    }
  }

  Span<const Impulse> in(int element) const {
    const auto index_from = [&](int first) -> std::size_t {
      const auto is_before = [&](const PointPlace& place) { return place.element < first; };
      return std::partition_point(places_.begin(), places_.end(), is_before) - places_.begin();
    };
    const std::size_t first = index_from(element);
    return {impulses_.data() + first, index_from(element + 1) - first};
  }

  /// Where the sources lie on this rank.
  const std::vector<PointPlace>& places() const { return places_; }

private:
  using Moments = std::array<double, highest_degree + 2>;

  static void project_delta(const Scheme& scheme, const PointPlace& at, double share,
                            double* delta) {
    const Reference& reference = scheme.reference();
    const Matrix basis = interpolation(reference.rule.points, {at.place.begin(), at.place.end()});
    const Terms inverse = scheme.element(at.element).geometry.inverse_determinants();
    for (int node = 0; node < reference.nodes; ++node) {
      delta[node] = share * inverse.at(0, node) / reference.weights[node];
      for (int d = 0; d < reference.dimension; ++d) {
        delta[node] *= basis(d, node / reference.stride(d) % reference.n);
      }
    }
  }

  double history(std::size_t s, double time) const {
    const Expression& expression = sources_[s].history;
    std::array<const double*, 3> inputs{};
    for (std::size_t k = 0; k < expression.variables().size(); ++k) {
      inputs.at(k) = &positions_[s].at(expression.variables()[k][0] - 'x');
    }
    double value = 0;
    expression.evaluate(1, inputs.data(), time, &value);
    return value;
  }

  Context context_;
  std::vector<PointSource> sources_;
  Rule rule_;
  std::vector<Moments> moments_;
  std::vector<Point> positions_;
  Span<double> released_;  // of the state: each history at the end of the latest step

  std::vector<PointPlace> places_;
  std::vector<Impulse> impulses_;  // for each of those
  std::vector<double> deltas_;
};

}  // namespace weald::ader
