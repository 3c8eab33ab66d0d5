// A physics from a linear law (linear_law.hpp). Derive from it, give the medium and the initial
// state, and publish the fields.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weald/ader/linear_kernel.hpp>
#include <weald/ader/scheme.hpp>
#include <weald/initial_state.hpp>

namespace weald::ader {

template <template <int> class Law>
class LinearPhysics : public Physics {
public:
  [[gnu::cold]] void rebuild() override {
    scheme_.rebuild();
    const Mesh mesh = context_.mesh();
    const int nodes = scheme_.reference().nodes;
    const int count = is_flat_ ? int{Law<2>::coefficients} : int{Law<3>::coefficients};
    const auto rate = is_flat_ ? linear_rate<Law<2>> : linear_rate<Law<3>>;
    problem_.medium = Medium(count, nodes);
    problem_.rates.resize(mesh.element_count());
    std::vector<double> values(static_cast<std::size_t>(count) * nodes);
    for_elements([&](int e, Sampler& sampler) {
      find_coefficients(sampler, values.data());
      problem_.medium.add(values.data());
      problem_.rates[e] = rate(scheme_.element(e).geometry, problem_.medium[e]);
    });
    problem_.sources.rebuild(scheme_);
  }

  [[gnu::cold]] void initialise() override {
    const int variables = is_flat_ ? int{Law<2>::variables} : int{Law<3>::variables};
    std::optional<StoredState> stored;
    for_elements([&](int e, Sampler& sampler) {
      if (!stored) stored = initial_.open();
      initial_.evaluate(*stored, sampler, 0, variables, scheme_.state(e));
    });
    scheme_.state_has_changed();
  }

  Pace pace() override { return scheme_.pace(); }

  void advance(double time, double step) override {
    if (is_watched_)
      before_.assign(scheme_.state(0), scheme_.state(context_.mesh().element_count()));
    problem_.sources.begin({time, step});
    scheme_.advance(time, step);
    step_ = step;
  }

  /// Steps are taken in place, so a copy is kept only once someone has asked.
  double change() override {
    if (!std::exchange(is_watched_, true)) return std::numeric_limits<double>::infinity();
    return context_.world().max(
        largest_difference(before_.data(), scheme_.state(0), before_.size()) / step_);
  }

  double bytes_per_node() const override { return scheme_.bytes_per_node(); }

protected:
  /// `options` has `initial`, and what Scheme::describe() declares. `conditions` has a number for
  /// each boundary, which the law's ghost() is given.
  [[gnu::cold]] LinearPhysics(const Options& options, const Context& context,
                              std::vector<int> conditions, std::vector<PointSource> sources = {})
      : context_(context),
        is_flat_(context.mesh().dimension() == 2),
        scheme_(options, context, is_flat_ ? layout<Law<2>>() : layout<Law<3>>(),
                [this](const Reference& reference) {
                  return is_flat_ ? make_linear_kernel<Law<2>>(reference, problem_)
                                  : make_linear_kernel<Law<3>>(reference, problem_);
                }),
        problem_{std::move(conditions), Medium(0, 0), {context, std::move(sources)}, {}},
        fields_(context.space()),
        initial_(options["initial"], context) {}

  /// Writes [component][point] in one element, and may refuse the case.
  virtual void find_coefficients(Sampler& nodes, double* coefficients) = 0;

  /// Shows `count` variables from `first` on as a field.
  void publish(const std::string& name, int first, int count, FieldDetails details = {}) {
    const auto show = [this, first, count](int e, double* values) {
      scheme_.show(e, first, count, values);
    };
    fields_.add(name, count, show, std::move(details));
  }

  /// Add each variable to it, in order.
  InitialState& initial() { return initial_; }
  const Context& context() const { return context_; }
  const PointSources& sources() const { return problem_.sources; }

private:
  template <class Sized>
  static Layout layout() {
    return {Sized::variables, Sized::variables + Sized::impedances, true};
  }

  /// Collective. Calls `work(element, sampler of its Gauss nodes)`.
  template <class Work>
  void for_elements(Work work) {
    const Mesh mesh = context_.mesh();
    Sampler sampler = Sampler::of_volume(mesh.dimension(), mesh.degree(), scheme_.reference().rule);
    context_.world().together([&] {
      for (int e = 0; e < mesh.element_count(); ++e) {
        mesh.place(sampler, e);
        work(e, sampler);
      }
    });
  }

  Context context_;
  bool is_flat_;
  Scheme scheme_;
  LinearProblem problem_;
  PublishedFields fields_;
  InitialState initial_;
  bool is_watched_ = false;
  std::vector<double> before_;  // the state at the start of the latest step
  double step_ = 0;
};

}  // namespace weald::ader
