// The step of ADER-DG, for any Kernel (Dumbser, Fambri, Tavelli, Bader and Weinzierl 2018).
//
// Each element predicts its own evolution over the step, and keeps only the means on its faces.
// Those are exchanged, and one Riemann problem at each point of a face then corrects the element.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weald/ader/kernel.hpp>
#include <weald/ader/mortar.hpp>
#include <weald/discontinuous.hpp>
#include <weald/kernel_timer.hpp>
#include <weald/kinds/physics.hpp>
#include <weald/tasks.hpp>

namespace weald::ader {

/// What an element keeps and sends.
struct Layout {
  int variables;
  int trace_components;
  /// The kernel's `next` is the state itself. That saves a copy, and rules out Scheme::change().
  bool is_in_place = false;
  /// For a limiter, as DiscontinuousState takes them.
  std::size_t extra_count = 0;
  std::size_t tail_width = 0;
  DiscontinuousState::Amend amend = {};
};

/// The largest Kernel::rate() on one rank, and its element.
struct Fastest {
  double rate = 0;
  int element = -1;
};

/// Stands between a step's candidate and the state. limiter.hpp has the one that weald uses.
class Supervisor {
public:
  Supervisor() = default;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  virtual ~Supervisor() = default;

  /// The state is new, and not from a step. Returns the element's rate, as Kernel::rate().
  virtual double survey(int element, int thread) = 0;
  /// What judge() reads of the neighbours.
  virtual SharedValues& shared() = 0;
  virtual void judge(int element, int thread) = 0;
  /// Collective. May change any candidate.
  virtual void repair(const Step& step) = 0;
  /// The candidate has become the state. Returns the element's rate.
  virtual double accept(int element, int thread) = 0;
};

/// A physics makes one in its constructor, and passes its calls on to it.
class Scheme {
public:
  using MakeKernel = std::function<std::unique_ptr<Kernel>(const Reference&)>;

  static void describe(Schema& schema) { Scheduling::describe(schema); }

  /// Refuses a degree that the scheme lacks.
  static int degree_of(const Options& options, const Context& context) {
    const int degree = context.mesh().degree();
    if (degree > highest_degree) {
      options.fail(options.text("type"), " needs a degree of at most ", highest_degree, ", not ",
                   degree, ". Lower \"degree\", and refine the mesh instead.");
    }
    return degree;
  }

  /// The first rebuild() calls `make_kernel` once for each thread.
  [[gnu::cold]] Scheme(const Options& options, const Context& context, const Layout& layout,
                       MakeKernel make_kernel)
      : context_(context),
        scheduling_(options),
        layout_(layout),
        reference_(context.mesh().dimension(), degree_of(options, context)),
        size_(static_cast<std::size_t>(layout.variables) * reference_.nodes),
        make_kernel_(std::move(make_kernel)),
        state_(context, "solution", layout.variables, layout.extra_count, layout.tail_width,
               layout.amend) {}
  Scheme(const Scheme&) = delete;
  Scheme& operator=(const Scheme&) = delete;

  void supervise_by(Supervisor& supervisor) { supervisor_ = &supervisor; }

  /// Collective.
  [[gnu::cold]] void rebuild() {
    const Mesh mesh = context_.mesh();
    const Tasks tasks(context_);
    while (static_cast<int>(workers_.size()) < tasks.thread_count()) {
      workers_.push_back(std::make_unique<Worker>(mesh, reference_, layout_, make_kernel_));
    }
    const int count = mesh.element_count();
    records_ = state_.data();
    faces_.emplace(context_);
    traces_.emplace(context_, Per::side, layout_.trace_components * reference_.face_nodes,
                    scheduling_.exchanger);
    traversal_.emplace(context_, scheduling_.tasking,
                       std::max(1, nodes_in_a_task / reference_.nodes));
    next_ = std::vector<double>();
    next_.resize(layout_.is_in_place ? 0 : count * size_);
    rates_.assign(count, 0);
    changes_.assign(count, std::numeric_limits<double>::infinity());
    geometries_.assign(count, {});
    tasks.run(count, [&](std::size_t index, int thread) {
      const int e = static_cast<int>(index);
      shape(thread).move_to(e);
      geometries_[e] = Geometry(shape(thread), reference_, *faces_, e, mesh.is_affine(e));
    });
    fastest_ = -1;
    middle_ = Sampler::of_point(context_.mesh().dimension(), context_.mesh().degree(), {0, 0, 0});
    state_has_changed();
  }

  /// After anything but advance() has written to it.
  void state_has_changed() { is_surveyed_ = false; }

  /// Collective. A CFL number of one is the limit of linear stability.
  Pace pace() {
    survey();
    Fastest mine;
    for (int e = 0; e < static_cast<int>(rates_.size()); ++e) {
      if (rates_[e] > mine.rate) mine = {rates_[e], e};
    }
    return pace_of(mine);
  }

  /// Collective.
  Pace pace_of(const Fastest& mine) {
    constexpr double none = std::numeric_limits<double>::max();
    const World world = context_.world();
    const double rate = world.max(mine.rate);
    const double number = mine.element >= 0 && mine.rate == rate
                              ? static_cast<double>(context_.mesh().first_element() + mine.element)
                              : none;
    const double fastest = world.min(number);
    if (std::exchange(fastest_, fastest) != fastest) {
      const bool is_mine = number == fastest && number != none;
      if (is_mine) context_.mesh().place(*middle_, mine.element);
      position_ = is_mine ? position_of(*middle_, 0) : Point{};
      world.sum_each(position_);
    }
    return {rate / (2 * stable_step(reference_.degree)), 0.9, none, 1, position_};
  }

  /// Collective.
  void advance(double time, double length) {
    survey();
    step_ = {time, length};
    const Stage predictor =
        stage([this](int e, int thread) { predict(e, thread); },
              {&*traces_, supervisor_ != nullptr ? &supervisor_->shared() : nullptr});
    const Stage corrector = stage([this](int e, int thread) {
      correct(e, thread);
      supervisor_ != nullptr ? supervisor_->judge(e, thread) : accept(e, thread);
    });
    {
      // The state is read and written by each stage, and so are the traces once.
      const double nodes = static_cast<double>(reference_.nodes) * context_.mesh().element_count();
      const double values = layout_.variables * (4 + 4.0 * reference_.dimension / reference_.n);
      const KernelTimer timer(
          context_, "ader",
          {nodes * kernel(0).flops(), nodes * values * sizeof(double), thread_count()});
      run({predictor, corrector});
    }
    if (supervisor_ == nullptr) return;
    const Timer timer(context_, "limiter");
    supervisor_->repair(step_);
    run({stage([this](int e, int thread) { accept(e, thread); })});
  }

  /// Collective. As Physics::change().
  double change() const {
    return context_.world().max(
        changes_.empty() ? 0 : *std::max_element(changes_.begin(), changes_.end()));
  }

  /// For Physics::bytes_per_node(), with straight elements.
  double bytes_per_node() const {
    const double values =
        (layout_.is_in_place ? 1.0 : 2.0) * static_cast<double>(size_) +
        2 * reference_.dimension * layout_.trace_components * reference_.face_nodes;
    constexpr double bookkeeping = 1000;
    return (sizeof(double) * values + bookkeeping) / reference_.nodes;
  }

  /// Writes `count` variables from `first` on as a Field does: [variable][Gauss-Lobatto node].
  void show(int element, int first, int count, double* values) {
    const int size = count * reference_.nodes;
    product_.apply(reference_.dimension, reference_.to_lobatto, count,
                   state(element) + first * reference_.nodes, shown_.reserve(size));
    std::copy_n(+shown_, size, values);
  }

  const Context& context() const { return context_; }
  const Scheduling& scheduling() const { return scheduling_; }
  const Reference& reference() const { return reference_; }
  const DiscontinuousState& records() const { return state_; }

  // Known from the first rebuild().

  /// [variable][Gauss node], and then the extra values.
  double* state(int element) const { return records_ + element * state_.width(); }
  /// What the step under way would make of it.
  double* candidate(int element) {
    return layout_.is_in_place ? state(element) : &next_[element * size_];
  }
  Element element(int index) const { return {index, geometries_[index], state(index)}; }
  const Faces& faces() const { return *faces_; }
  int thread_count() const { return static_cast<int>(workers_.size()); }
  Kernel& kernel(int thread) { return *workers_[thread]->kernel; }
  Shape& shape(int thread) { return workers_[thread]->shape; }
  Mortar& mortar(int thread) { return workers_[thread]->mortar; }

  /// A pass that calls `work(element, thread)`.
  template <class Work>
  static Stage stage(Work work, const Stage::Shares& shares = {}) {
    return {[work](Span<const std::int32_t> elements, int thread) {
              for (const int element : elements) work(element, thread);
            },
            shares};
  }

  /// Collective. As Traversal::run().
  void run(std::initializer_list<Stage> stages) const { traversal_->run(stages); }

  /// The step's flux out of a face or a part of it: [variable][point], until the thread's next.
  const double* flux(int index, int face, int part, int thread) {
    Worker& worker = *workers_[thread];
    const Element it = element(index);
    const Neighbour neighbour = faces_->neighbour(index, face);
    const int components = layout_.trace_components;
    const FacePoints points{face,
                            part,
                            reference_.face_nodes,
                            neighbour.boundary(),
                            it.geometry.normals(face, part),
                            worker.mortar.size_ratio(neighbour)};
    worker.mortar.inside(part, components, (*traces_)[faces_->side(index, face)], worker.inside);
    if (neighbour.across() == Across::boundary) {
      worker.kernel->boundary_flux(it, points, step_, worker.inside, worker.flux);
    } else {
      const double* theirs = (*traces_)[neighbour.side(std::max(part, 0))];
      worker.mortar.outside(neighbour, components, theirs, worker.outside);
      worker.kernel->flux(it, points, worker.inside, worker.outside, worker.flux);
    }
    return worker.flux;
  }

private:
  static constexpr int nodes_in_a_task = 512;

  struct Worker {
    Worker(const Mesh& mesh, const Reference& reference, const Layout& layout,
           const MakeKernel& make_kernel)
        : kernel(make_kernel(reference)),
          shape(mesh, reference),
          mortar(reference.face, reference.dimension,
                 std::max(layout.variables, layout.trace_components)),
          inside(layout.trace_components * reference.face_nodes),
          outside(layout.trace_components * reference.face_nodes),
          flux(layout.variables * reference.face_nodes),
          fluxes(2 * reference.dimension * layout.variables * reference.face_nodes) {}

    std::unique_ptr<Kernel> kernel;
    Shape shape;
    Mortar mortar;
    Buffer inside, outside, flux, fluxes;
  };

  void predict(int e, int thread) {
    kernel(thread).predict(element(e), step_, candidate(e), (*traces_)[faces_->side(e, 0)]);
  }

  void correct(int e, int thread) {
    Worker& worker = *workers_[thread];
    const int face_size = layout_.variables * reference_.face_nodes;
    std::fill_n(+worker.fluxes, 2 * reference_.dimension * face_size, 0.0);
    for (int face = 0; face < 2 * reference_.dimension; ++face) {
      worker.mortar.for_parts(faces_->neighbour(e, face), [&](int part) {
        worker.mortar.add_back(part, layout_.variables, flux(e, face, part, thread),
                               worker.fluxes + face * face_size);
      });
    }
    worker.kernel->correct(element(e), step_, worker.fluxes, candidate(e));
  }

  void accept(int e, int thread) {
    if (!layout_.is_in_place) {
      changes_[e] = largest_difference(candidate(e), state(e), size_) / step_.length;
      std::copy_n(candidate(e), size_, state(e));
    }
    set_rate(e, supervisor_ != nullptr ? supervisor_->accept(e, thread)
                                       : kernel(thread).rate(element(e)));
  }

  void survey() {
    if (is_surveyed_) return;
    run({stage([this](int e, int thread) {
      set_rate(e, supervisor_ != nullptr ? supervisor_->survey(e, thread)
                                         : kernel(thread).rate(element(e)));
    })});
    is_surveyed_ = true;
  }

  void set_rate(int e, double rate) {
    if (!std::isfinite(rate)) {
      throw Error(Fault::numerics, "the solution has diverged near ",
                  text_of(middle_of(context_.mesh(), e), reference_.dimension),
                  ". Try a smaller time.cfl, or a finer mesh.");
    }
    rates_[e] = rate;
  }

  Context context_;
  Scheduling scheduling_;
  Layout layout_;
  Reference reference_;
  std::size_t size_;  // of an element's variables
  MakeKernel make_kernel_;
  DiscontinuousState state_;
  Supervisor* supervisor_ = nullptr;
  std::vector<std::unique_ptr<Worker>> workers_;
  Product product_;
  Buffer shown_;

  double* records_ = nullptr;
  std::optional<Faces> faces_;
  std::optional<SharedValues> traces_;
  std::optional<Traversal> traversal_;
  std::vector<Geometry> geometries_;
  std::vector<double> next_, rates_, changes_;
  bool is_surveyed_ = false;
  std::optional<Sampler> middle_;
  double fastest_ = -1;  // the global number of the element at position_
  Point position_{};
  Step step_{};
};

}  // namespace weald::ader
