// A whole physics from a law (law.hpp): ADER-DG with its limiter, in 2D and 3D.
//
//     WEALD_PLUGIN(weald::ader::ConservationLaw<Burgers>, "burgers")
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weald/ader/initial_law_state.hpp>
#include <weald/ader/law_fields.hpp>
#include <weald/ader/law_kernel.hpp>
#include <weald/ader/limiter.hpp>

namespace weald::ader {

/// All that does not depend on the law's type.
class LawPhysics : public Physics {
public:
  [[gnu::cold]] static void describe(Schema& schema, const std::vector<Quantity>& primitives) {
    schema.group("initial", "The state at time zero. It may jump anywhere.",
                 [&](Schema& keys) { InitialLawState::describe(keys, primitives); });
    Boundaries::describe(schema, primitives);
    schema
        .flag("limiter",
              "Takes the step again by finite volumes on 2 degree + 1 sub-cells each way, in "
              "elements that would oscillate or lose a positive value. The field `limited` shows "
              "them. Without it, a state that is not physical ends the run.")
        .otherwise(true);
    Scheme::describe(schema);
  }

  [[gnu::cold]] LawPhysics(const Options& options, const Context& context,
                           std::unique_ptr<Equations> equations)
      : context_(context),
        equations_(std::move(equations)),
        transfer_(*equations_),
        scheme_(options, context, layout(options),
                [this, options](const Reference& reference) {
                  return std::make_unique<LawKernel>(options, context_, reference, *equations_);
                }),
        fields_(scheme_, *equations_, options.flag("limiter")),
        initial_(options["initial"], context, *equations_),
        time_(context.state().scalars("time", 1)) {
    if (options.flag("limiter")) limiter_.emplace(options, scheme_, *equations_);
  }

  void rebuild() override {
    scheme_.rebuild();
    imposed_.reset();
    if (!limiter_) return;
    limiter_->rebuild();
    limiter_->spread(transfer_.take_remainder());
    limiter_->mend_subcells();
  }

  [[gnu::cold]] void initialise() override {
    const Mesh mesh = context_.mesh();
    const Reference& reference = scheme_.reference();
    Sampler nodes = Sampler::of_volume(mesh.dimension(), mesh.degree(), reference.rule);
    Sampler cells =
        Sampler::of_volume(mesh.dimension(), mesh.degree(), middles_of(2 * mesh.degree() + 1));
    // A jump through the middles would fall to either side by round-off, row by row.
    const int halves = 2 * (2 * mesh.degree() + 1);
    Sampler fine = Sampler::of_volume(mesh.dimension(), mesh.degree(), middles_of(halves));
    Matrix pairs(halves / 2, halves);
    for (int i = 0; i < halves; ++i) pairs(i / 2, i) = 0.5;
    TensorProduct product;
    Buffer q(equations_->variables * cells.size());
    Buffer samples(equations_->variables * fine.size());
    context_.world().together([&] {
      StoredState stored = initial_.open();
      for (int e = 0; e < mesh.element_count(); ++e) {
        mesh.place(nodes, e);
        initial_.evaluate(stored, nodes, q);
        std::copy_n(+q, equations_->variables * reference.nodes, scheme_.state(e));
        if (!limiter_) continue;
        mesh.place(cells, e);
        initial_.evaluate(stored, cells, q);
        limiter_->initialise(e, q, [&] {
          mesh.place(fine, e);
          initial_.evaluate(stored, fine, samples);
          for (int c = 0; c < equations_->variables; ++c) {
            product.apply(mesh.dimension(), pairs, samples + c * fine.size(), q + c * cells.size());
          }
          return +q;
        });
      }
    });
    scheme_.state_has_changed();
  }

  Pace pace() override {
    Pace pace = scheme_.pace();
    const Imposed& imposed = imposed_at(time_[0]);
    if (imposed.rate > pace.rate) {
      pace.rate = imposed.rate;
      pace.position = imposed.position;
    }
    return pace;
  }

  double imposed_rate(double time) override { return imposed_at(time).rate; }

  void advance(double time, double step) override {
    scheme_.advance(time, step);
    time_[0] = time + step;
  }

  double change() override { return scheme_.change(); }
  double bytes_per_node() const override { return scheme_.bytes_per_node(); }

private:
  /// The fastest of the states that the boundaries give.
  struct Imposed {
    double time;
    double rate;
    Point position;
  };

  Layout layout(const Options& options) {
    Layout layout{equations_->variables, 2 * equations_->variables};
    if (!options.flag("limiter")) return layout;
    return Limiter::with_subcells(layout, *equations_, Scheme::degree_of(options, context_),
                                  transfer_);
  }

  const Imposed& imposed_at(double time) {
    auto& kernel = static_cast<LawKernel&>(scheme_.kernel(0));
    if (imposed_ && (imposed_->time == time || !kernel.boundaries().uses_time())) return *imposed_;
    Fastest mine;
    context_.world().together([&] {
      for (const BoundaryFace& face : context_.mesh().boundary_faces()) {
        const double rate = kernel.imposed_rate(scheme_.element(face.element), face, time);
        if (rate > mine.rate) mine = {rate, face.element};
      }
    });
    const Pace pace = scheme_.pace_of(mine);
    imposed_ = {time, pace.rate, pace.position};
    return *imposed_;
  }

  Context context_;
  std::unique_ptr<Equations> equations_;
  LimitedTransfer transfer_;
  Scheme scheme_;
  LawFields fields_;
  InitialLawState initial_;
  Span<double> time_;  // of the state
  std::optional<Limiter> limiter_;
  std::optional<Imposed> imposed_;
};

/// `Law` is a template on the dimension.
template <template <int> class Law>
class ConservationLaw final : public LawPhysics {
public:
  static void describe(Schema& schema) {
    Law<2>::describe(schema);
    constexpr auto primitives = detail::primitives_of<Law<2>>();
    LawPhysics::describe(schema, {primitives.begin(), primitives.end()});
  }

  ConservationLaw(const Options& options, const Context& context)
      : LawPhysics(options, context, equations(options, context.mesh().dimension())) {}

private:
  static std::unique_ptr<Equations> equations(const Options& options, int dimension) {
    if (dimension == 2) return std::make_unique<EquationsOf<Law<2>, 2>>(options);
    return std::make_unique<EquationsOf<Law<3>, 3>>(options);
  }
};

}  // namespace weald::ader
