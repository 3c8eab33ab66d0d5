// One of a physics' named linear solves: all that surrounds the solver that a case has chosen.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <weald/detail/projection.hpp>
#include <weald/detail/residual_history.hpp>
#include <weald/helmholtz.hpp>
#include <weald/kinds/solver.hpp>

namespace weald {

/// Sees to boundary values, the null space, the first guess and the tolerances; judges convergence
/// by the true residual; and reports the cost. Make it in the physics' constructor.
class LinearSolve {
public:
  /// With `none` the projection is neither used nor fed, so earlier solves make no difference.
  enum class Guess { none, zero, solution };

  LinearSolve(const Context& context, std::string name, const Options& choice, int components = 1)
      : context_(context),
        name_(std::move(name)),
        choice_(choice),
        tolerance_(choice.number("tolerance")),
        absolute_tolerance_(choice.number("absolute_tolerance")),
        max_iterations_(choice.integer("max_iterations")),
        projection_(context, name_, components, choice.integer("projection")) {
    if (choice.flag("history")) history_.emplace();
    detail::check(detail::api().host->declare_solve(context.handle(), choice.handle(), components));
  }

  /// Collective. The solver itself is set up by the first solve.
  void rebuild(const HelmholtzForm& form) {
    solver_.reset();
    system_.emplace(context_, form);
    correction_ = system().vector();
    image_ = system().vector();
  }

  Helmholtz& system() { return system_.value(); }

  /// Later solves aim at this share of the tolerances, but fail only if they miss the whole. Those
  /// with Guess::none pay no heed.
  void aim_at(double share) { share_ = share; }

  /// Collective. Overwrites `right_side`. `boundary_values` is zero but at the prescribed nodes, or
  /// null if those are zero too. Throws a failure of the numerics if it does not converge.
  void solve(Vector& right_side, Vector& solution, Guess guess,
             const Vector* boundary_values = nullptr) {
    const Timer timer(context_, name_.c_str());
    auto report = detail::blank<weald_solve_report>();
    report.name = name_.c_str();
    const auto start = Clock::now();
    set_up_solver();
    report.setup_seconds = seconds_since(start);

    if (boundary_values != nullptr) subtract_image(*boundary_values, right_side);
    system().constrain(right_side);
    const double scale = measure(right_side);
    if (guess != Guess::solution || scale == 0) solution.set_zero();
    system().constrain(solution);
    Progress progress{0, scale};
    const bool projects = guess != Guess::none;
    if (scale > 0 && ((projects && projection_.guess(system(), right_side, solution)) ||
                      guess == Guess::solution)) {
      subtract_image(solution, right_side);
      progress.residual = measure(right_side);
    }
    if (history_) history_->start(scale > 0 ? progress.residual / scale : 0);
    const bool has_converged = iterate(right_side, solution, scale, projects, progress);
    if (boundary_values != nullptr) solution.add(1, *boundary_values);

    report.iterations = progress.iterations;
    report.residual = scale > 0 ? progress.residual / scale : 0;
    if (history_) {
      report.history = history_->values().data();
      report.history_count = history_->values().size();
      report.history_stride = history_->stride();
    }
    report.seconds = seconds_since(start) - report.setup_seconds;
    detail::check(detail::api().host->report_solve(context_.handle(), &report));
    if (!has_converged) fail(report);
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr double epsilon = std::numeric_limits<double>::epsilon();

  static double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  /// The preconditioner sees the shift rounded to a power of two. So it seldom needs building, and
  /// is the same whenever it was built, which keeps restarts exact.
  void set_up_solver() {
    const double shift = system().shift();
    const double rounded = shift > 0 ? std::exp2(std::round(std::log2(shift))) : shift;
    if (solver_ && rounded == solver_shift_) return;
    const Timer timer(context_, "set-up");
    solver_.reset();
    solver_ = make_solver(choice_, system().with_shift(rounded));
    solver_shift_ = rounded;
  }

  void subtract_image(const Vector& vector, Vector& residual) {
    system().apply(vector, image_);
    residual.add(-1, image_);
  }

  /// The norm of the part of a residual that a solution can remove.
  double measure(Vector& residual) {
    if (system().is_singular()) residual.remove_mean();
    const double norm = residual.norm();
    if (std::isfinite(norm)) return norm;
    throw Error(Fault::numerics, "the solution has diverged: the ", name_,
                " solve met numbers that are not finite. Try a smaller time step or a finer mesh.");
  }

  /// Calls the solver until the true residual meets the goal, or shows that it never will.
  bool iterate(Vector& residual, Vector& solution, double scale, bool learns, Progress& progress) {
    const double enough = std::max(tolerance_ * scale, absolute_tolerance_);
    const double goal =
        std::max((learns ? share_ : 1) * enough, 8 * epsilon * std::max(scale, progress.residual));
    // A solver that has broken down may leave a vast solution, whose round-off excuses anything.
    const double highest_floor = 1e-3 * std::max(scale, progress.residual);
    while (progress.residual > goal) {
      const double before = progress.residual;
      progress.iterations +=
          correct(residual, before, scale, {max_iterations_ - progress.iterations, goal});
      subtract_image(correction_, residual);
      progress.residual = measure(residual);
      if (history_) history_->confirm(progress.residual / scale);
      solution.add(1, correction_);
      const bool is_done = progress.residual <= goal || (progress.residual <= highest_floor &&
                                                         progress.residual <= floor(solution));
      if (std::exchange(learns, false)) projection_.learn(system(), solution, correction_, image_);
      if (is_done) return true;
      if (progress.iterations >= max_iterations_ || progress.residual > 0.999 * before) {
        return progress.residual <= enough;
      }
    }
    return true;
  }

  /// Returns the iterations. Keeps what the solver sees well within the range of single precision.
  std::int64_t correct(Vector& residual, double norm, double scale, Progress goal) {
    const double unit = norm > 1e-8 && norm < 1e8 ? 1 : std::exp2(std::round(std::log2(norm)));
    if (unit != 1) residual.scale(1 / unit);
    correction_.set_zero();
    goal.residual /= unit;
    if (history_) solver_->report_to(history_->listener(unit / scale));
    const Progress reached = solver_->solve(system(), residual, correction_, goal);
    system().constrain(correction_);  // An assembled preconditioner knows of no sliding boundary.
    if (unit != 1) {
      residual.scale(unit);
      correction_.scale(unit);
    }
    return std::max<std::int64_t>(reached.iterations, 1);
  }

  /// The residual that round-off leaves in applying the operator to the solution and to the
  /// latest correction.
  double floor(const Vector& solution) {
    const Vector diagonal = system().diagonal();
    Vector product = system().vector();
    product.assign_product(diagonal, solution);
    const double size = product.norm();
    product.assign_product(diagonal, correction_);
    return 16 * epsilon * std::max(size, product.norm());
  }

  [[noreturn]] void fail(const weald_solve_report& report) const {
    const bool ran_out = report.iterations >= max_iterations_;
    throw Error(Fault::numerics, "the ", name_, " solve did not converge: ", choice_.text("type"),
                ran_out ? " ran out of iterations" : " stagnated or broke down", " after ",
                report.iterations, ", at a relative residual of ", report.residual,
                " where the tolerance is ", tolerance_, ". ",
                ran_out
                    ? "Raise max_iterations or choose a stronger preconditioner"
                    : "Choose a looser tolerance or another method, such as cg with multigrid or, "
                      "where coefficients jump by orders of magnitude, with bddc",
                ", at ", choice_.where(), ".");
  }

  Context context_;
  std::string name_;
  Options choice_;
  double tolerance_;
  double absolute_tolerance_;
  double share_ = 1;
  std::int64_t max_iterations_;
  detail::Projection projection_;
  std::optional<detail::ResidualHistory> history_;
  std::optional<Helmholtz> system_;
  std::unique_ptr<Solver> solver_;
  double solver_shift_ = 0;
  Vector correction_, image_;
};

}  // namespace weald
