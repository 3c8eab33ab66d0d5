// The a posteriori sub-cell limiter (Dumbser, Zanotti, Loubere and Diot 2014).
//
// An element whose candidate fails the Detector takes the step again by second-order finite volumes
// and, if those leave a cell inadmissible, by first-order ones. Its neighbours take the same fluxes
// and are judged anew, round after round until no element changes its way. An element that ends a
// step on sub-cells keeps them, until its polynomial passes again.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <weald/ader/limited_transfer.hpp>
#include <weald/ader/repair.hpp>

namespace weald::ader {

class Limiter final : public Supervisor {
public:
  /// Makes room for the limiter in a scheme's state.
  static Layout with_subcells(Layout layout, const Equations& equations, int degree,
                              LimitedTransfer& transfer) {
    layout.extra_count = 1;
    layout.tail_width = equations.variables * power(2 * degree + 1, equations.dimension);
    layout.amend = [&transfer](const Generation& before, const Generation& after) {
      transfer.amend(before, after);
    };
    return layout;
  }

  [[gnu::cold]] Limiter(const Options& options, Scheme& scheme, const Equations& equations)
      : options_(options),
        scheme_(scheme),
        equations_(equations),
        grid_(scheme.reference()),
        sides_(2 * equations.dimension),
        cell_values_(equations.variables * grid_.cells),
        watched_(equations.watched.size()) {
    scheme.supervise_by(*this);
  }

  /// Collective. After the scheme's.
  [[gnu::cold]] void rebuild() {
    while (static_cast<int>(workers_.size()) < scheme_.thread_count()) {
      workers_.push_back(std::make_unique<Worker>(*this, static_cast<int>(workers_.size())));
    }
    const Context& context = scheme_.context();
    const int count = context.mesh().element_count();
    const Exchanger exchanger = scheme_.scheduling().exchanger;
    const int layer_size = equations_.variables * grid_.face_cells;
    bounds_.emplace(context, Per::element, 2 * watched_, exchanger);
    trouble_.verdicts.emplace(context, Per::element, 2, exchanger);
    trouble_.ghost_layers.emplace(
        context, Per::side, layer_size, exchanger,
        [this](int side, double* values) { workers_[0]->repair.pack_layer(side, values); });
    trouble_.ghost_edges.emplace(
        context, Per::side, layer_size, exchanger, [this, layer_size](int side, double* values) {
          const Patch* patch = trouble_.patches[side / sides_].get();
          if (patch == nullptr) return;
          std::copy_n(patch->edges + side % sides_ * layer_size, layer_size, values);
        });
    trouble_.patches.clear();
    trouble_.patches.resize(count);
    ways_.assign(count, Way::polynomial);
    found_.resize(count * watched_);
  }

  /// Collective. Adds amounts that have no place yet to the elements that can best bear them: those
  /// whose positive quantities are furthest from zero.
  [[gnu::cold]] void spread(std::vector<double> amounts) {
    const World world = scheme_.context().world();
    world.sum_each(amounts);
    if (std::all_of(amounts.begin(), amounts.end(), [](double it) { return it == 0; })) return;
    Worker& worker = *workers_[0];
    std::vector<double> shares(ways_.size());
    double whole = 0;
    for (int e = 0; e < static_cast<int>(shares.size()); ++e) {
      const double* tail = scheme_.records().tail(e);
      if (tail != nullptr) std::copy_n(tail, cell_values_, +worker.cells);
      if (tail == nullptr) worker.subcells.average(scheme_.state(e), jacobian(e), worker.cells);
      if (!equations_.admits(grid_.cells, worker.cells, bounds(e))) continue;
      shares[e] = 1;
      for (std::size_t k = 0; k < watched_; ++k) shares[e] *= bounds(e)[k].low;
      whole += shares[e] * worker.subcells.volume_of(jacobian(e));
    }
    whole = world.sum(whole);
    const int nodes = scheme_.reference().nodes;
    for (int e = 0; e < static_cast<int>(shares.size()); ++e) {
      for (int k = 0; k < equations_.variables * nodes; ++k) {
        scheme_.state(e)[k] += amounts[k / nodes] * shares[e] / whole;
      }
    }
  }

  /// Collective. Gives sub-cells the amounts of their polynomials. Those alone are changed by
  /// spread(), and by the engine where adaptation has moved a curved face.
  [[gnu::cold]] void mend_subcells() {
    Worker& worker = *workers_[0];
    scheme_.context().world().together([&] {
      for (int e = 0; e < static_cast<int>(ways_.size()); ++e) {
        const double* tail = scheme_.records().tail(e);
        if (tail == nullptr) continue;
        std::copy_n(tail, cell_values_, +worker.cells);
        const auto shortfall = worker.subcells.shortfall(scheme_.state(e), tail, jacobian(e));
        if (!worker.subcells.shift(shortfall, worker.cells)) continue;
        force_admissible(e, worker, worker.cells);
        keep(e, worker, worker.cells);
      }
    });
  }

  /// The element's polynomial is new. If it does not stand for `samples` of the same data at the
  /// middles of the sub-cells, the `means()` over those take its place.
  template <class Means>
  void initialise(int e, const double* samples, Means means) {
    Worker& worker = *workers_[0];
    if (worker.detector.matches(scheme_.state(e), jacobian(e), samples)) {
      release(e);
    } else {
      keep(e, worker, means());
    }
  }

  double survey(int e, int thread) override {
    Worker& worker = *workers_[thread];
    if (const double* tail = scheme_.records().tail(e)) {
      std::copy_n(tail, cell_values_, +worker.cells);
      return note_cells(e, worker, worker.cells);
    }
    if (worker.detector.admits(scheme_.state(e), jacobian(e), bounds(e))) {
      return scheme_.kernel(thread).rate(scheme_.element(e));
    }
    worker.subcells.average(scheme_.state(e), jacobian(e), worker.cells);
    force_admissible(e, worker, worker.cells);
    keep(e, worker, worker.cells);
    return note_cells(e, worker, worker.cells);
  }

  SharedValues& shared() override { return *bounds_; }

  void judge(int e, int thread) override {
    ways_[e] = can_trust(e, *workers_[thread]) ? Way::polynomial : Way::second_order;
  }

  void repair(const Step& step) override {
    Stage::Shares shares{&*trouble_.verdicts, &*trouble_.ghost_layers};
    while (scheme_.context().world().any(has_news())) {
      scheme_.run({Scheme::stage([&](int e, int /*thread*/) { announce(e); }, shares),
                   Scheme::stage([&](int e, int thread) { prepare(e, *workers_[thread], step); },
                                 {&*trouble_.ghost_edges}),
                   Scheme::stage([&](int e, int thread) { redo(e, thread, step); })});
      shares = {&*trouble_.verdicts};
    }
  }

  double accept(int e, int thread) override {
    std::unique_ptr<Patch>& patch = trouble_.patches[e];
    if (patch && !std::exchange(patch->is_of_this_step, false)) patch.reset();
    std::fill_n((*trouble_.verdicts)[e], 2, 0.0);
    if (std::exchange(ways_[e], Way::polynomial) != Way::polynomial) {
      std::copy_n(+patch->cells, cell_values_, scheme_.records().add_tail(e));
      is_flattened(e) = patch->is_flattened ? 1 : 0;
      return note_cells(e, *workers_[thread], patch->cells);
    }
    release(e);
    std::copy_n(&found_[e * watched_], watched_, bounds(e));
    return scheme_.kernel(thread).rate(scheme_.element(e));
  }

private:
  struct Worker {
    Worker(Limiter& limiter, int thread)
        : subcells(limiter.scheme_.reference(), limiter.grid_, limiter.equations_),
          detector(limiter.scheme_.reference(), limiter.grid_, limiter.equations_, subcells),
          repair(limiter.options_, limiter.scheme_, thread, limiter.grid_, limiter.equations_,
                 subcells, limiter.trouble_),
          cells(limiter.cell_values_) {}

    Subcells subcells;
    Detector detector;
    Repair repair;
    Buffer cells, metrics;
    Ranges bounds;
    Product product;
  };

  Terms jacobian(int e) const { return scheme_.element(e).geometry.determinants(); }
  Range* bounds(int element) const { return reinterpret_cast<Range*>((*bounds_)[element]); }
  double& is_flattened(int e) const { return scheme_.state(e)[scheme_.records().width() - 1]; }

  /// Calls `visit(element)` for the element and for each across its faces.
  template <class Visit>
  void for_neighbourhood(int e, Visit visit) const {
    visit(e);
    for (int face = 0; face < sides_; ++face) {
      const Neighbour neighbour = scheme_.faces().neighbour(e, face);
      for (int part = 0; part < 4 && neighbour.element(part) >= 0; ++part) {
        visit(neighbour.element(part));
      }
    }
  }

  bool can_trust(int e, Worker& worker) {
    Range* found = &found_[e * watched_];
    const double* next = scheme_.candidate(e);
    if (is_flattened(e) != 0 || !worker.detector.admits(next, jacobian(e), found)) return false;
    worker.bounds.assign(bounds(e), bounds(e) + watched_);
    for_neighbourhood(e, [&](int other) { widen(worker.bounds, bounds(other)); });
    if (keeps_within(equations_, found, worker.bounds, step_slack)) return true;
    // A polynomial that was fitted to sub-cells may have passed the bounds before the step.
    return scheme_.records().tail(e) == nullptr &&
           worker.detector.is_smooth(scheme_.element(e), next, worker.bounds);
  }

  bool has_news() const {
    for (int e = 0; e < static_cast<int>(ways_.size()); ++e) {
      if (ways_[e] != trouble_.verdict(e).way) return true;
    }
    return false;
  }

  void announce(int e) {
    double* values = (*trouble_.verdicts)[e];
    values[1] = ways_[e] != trouble_.verdict(e).way ? 1 : 0;
    values[0] = static_cast<int>(ways_[e]);
  }

  bool is_near_news(int e) const {
    bool is_near = false;
    for_neighbourhood(e, [&](int other) { is_near = is_near || trouble_.verdict(other).is_new; });
    return is_near;
  }

  void prepare(int e, Worker& worker, const Step& step) {
    if (!is_near_news(e)) return;
    std::unique_ptr<Patch>& patch = trouble_.patches[e];
    if (!patch) patch = std::make_unique<Patch>();
    if (!patch->is_of_this_step) worker.repair.prepare(e, step, *patch);
  }

  void redo(int e, int thread, const Step& step) {
    if (!is_near_news(e)) return;
    Worker& worker = *workers_[thread];
    Patch& patch = *trouble_.patches[e];
    if (ways_[e] == Way::polynomial) {
      worker.repair.replace_fluxes(e, step, patch);
      judge(e, thread);
      // Sub-cells are too wide to see ripples at the face, so their flux does not damp those.
      if (ways_[e] == Way::polynomial && scheme_.reference().degree >= 7 &&
          !worker.detector.is_resolved(scheme_.candidate(e), worker.bounds)) {
        ways_[e] = Way::second_order;
      }
      return;
    }
    worker.repair.redo(e, step, patch);
    if (ways_[e] == Way::second_order && !equations_.admits(grid_.cells, patch.cells)) {
      ways_[e] = Way::first_order;
      return;
    }
    force_admissible(e, worker, patch.cells);
    patch.is_flattened = !worker.subcells.fit(patch.cells, jacobian(e), scheme_.candidate(e));
  }

  /// The last resort, as where a source, or a faster and larger neighbour, outruns the step.
  void force_admissible(int e, Worker& worker, double* cells) const {
    if (worker.subcells.make_admissible(jacobian(e), cells)) return;
    throw Error(Fault::numerics, "even on sub-cells the state is no longer physical near ",
                text_of(middle_of(scheme_.context().mesh(), e), equations_.dimension),
                ". Try a smaller time.cfl.");
  }

  void keep(int e, Worker& worker, const double* cells) {
    keep_subcells(worker.subcells, cells, cell_values_, jacobian(e), scheme_.records()[e],
                  scheme_.records().add_tail(e));
  }

  void release(int e) {
    if (scheme_.records().tail(e) != nullptr) scheme_.records().drop_tail(e);
    is_flattened(e) = 0;
  }

  /// Sets a limited element's bounds, and returns its rate.
  double note_cells(int e, Worker& worker, const double* cells) {
    equations_.admits(grid_.cells, cells, bounds(e));
    Terms metrics = scheme_.element(e).geometry.metrics();
    const int squared = equations_.dimension * equations_.dimension;
    if (!metrics.is_uniform) {
      worker.product.apply(equations_.dimension, grid_.average, squared + 1, metrics.values,
                           worker.metrics.reserve((squared + 1) * grid_.cells));
      metrics = {worker.metrics, grid_.cells, false};
    }
    return equations_.rate(grid_.cells, cells, metrics, metrics.from(squared));
  }

  Options options_;
  Scheme& scheme_;
  const Equations& equations_;
  SubcellGrid grid_;
  int sides_;        // of an element
  int cell_values_;  // likewise
  std::size_t watched_;
  Trouble trouble_;
  std::vector<std::unique_ptr<Worker>> workers_;

  std::optional<SharedValues> bounds_;  // the Ranges of each element's state
  Ranges found_;                        // and of its candidate
  std::vector<Way> ways_;               // what each element asks for, ahead of its verdict
};

}  // namespace weald::ader
