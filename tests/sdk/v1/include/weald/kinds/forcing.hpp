#pragma once

#include <cstddef>
#include <memory>

#include <weald/plugin.hpp>

namespace weald {

/// A force for each unit of mass at the nodes of this rank's elements. It may jump between them.
class ElementForces {
public:
  ElementForces(double* values, std::size_t width) : values_(values), width_(width) {}

  /// [component][node].
  double* operator[](int element) const { return values_ + element * width_; }
  /// The values of one element.
  std::size_t width() const { return width_; }

private:
  double* values_;
  std::size_t width_;
};

/// A body force on a flow. Constructed from (const Options&, const Context&), once the flow has
/// published its fields.
class Forcing : public Plugin {
public:
  /// Collective. Adds to `forces`. `velocity`, like the scalars that a FieldReader gives, is
  /// extrapolated to `time`. A step may call this more than once, and not in the order of time.
  virtual void add(double time, const Vector& velocity, const ElementForces& forces) = 0;

  /// For a force such as -rate * velocity: the largest rate, which limits the step. The same on
  /// every rank.
  virtual double damping_rate() { return 0; }

  static constexpr const char* kind = "forcing";

  static weald_forcing_calls calls() {
    return {sizeof(weald_forcing_calls),
            [](void* self, double time, const weald_vector* velocity, double* forces,
               std::size_t width) {
              return detail::with<Forcing>(self, [&](Forcing& it) {
                it.add(time, Vector::borrow(velocity), {forces, width});
              });
            },
            [](void* self, double* rate) {
              return detail::with<Forcing>(self, [&](Forcing& it) { *rate = it.damping_rate(); });
            }};
  }
};

/// Collective. Creates the forcing that an option chooses. Its owner passes on each rebuild().
inline std::unique_ptr<Forcing> make_forcing(const Options& choice, const Context& context) {
  class Chosen final : public Forcing {
  public:
    Chosen(const Options& choice, const Context& context) : plugin_(choice, context) {}

    void rebuild() override { plugin_.rebuild(); }

    void add(double time, const Vector& velocity, const ElementForces& forces) override {
      detail::check(
          plugin_.calls().add(plugin_.self(), time, velocity.handle(), forces[0], forces.width()));
    }

    double damping_rate() override {
      double rate = 0;
      detail::check(plugin_.calls().damping_rate(plugin_.self(), &rate));
      return rate;
    }

  private:
    detail::Nested<weald_forcing_calls> plugin_;
  };
  return std::make_unique<Chosen>(choice, context);
}

}  // namespace weald
