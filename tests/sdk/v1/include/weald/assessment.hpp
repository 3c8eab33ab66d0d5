// Judging a solver or a preconditioner without setting it up. Either may define
//
//   static weald::Traits assess(const weald::Options& options, const weald::Outline& system);
//
// which `weald check` calls on a mesh of any size, and a run before it builds its mesh. It refuses
// what cannot work with Options::fail, and sends no messages. A plugin that defines none is as
// symmetric and as linear as the plugins among its options.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <weald/operator.hpp>
#include <weald/options.hpp>

namespace weald {

/// Unless told otherwise: a fixed, symmetric, linear map that takes little memory.
/// abi/assessment.h has the members.
struct Traits : weald_traits {
  Traits() : weald_traits(detail::blank<weald_traits>()) {}

  bool is_symmetric() const { return unsymmetric.option == nullptr; }
  bool is_linear() const { return nonlinear.option == nullptr; }

  /// `remedy` is a literal that completes "Choose gmres, or ...".
  void not_symmetric(const Options& cause, const char* remedy = "") {
    unsymmetric = {cause.handle(), remedy};
  }
  /// As for one that iterates to a tolerance.
  void not_linear(const Options& cause, const char* remedy = "") {
    nonlinear = {cause.handle(), remedy};
  }

  /// Takes on the flaws, the needs and the memory of a part.
  void include(const Traits& part) {
    if (is_symmetric()) unsymmetric = part.unsymmetric;
    if (is_linear()) nonlinear = part.nonlinear;
    needs_elements = std::max(needs_elements, part.needs_elements);
    bytes += part.bytes;
  }
};

/// A linear system by its size. abi/assessment.h has the members.
class Outline : public weald_outline {
public:
  Outline(weald_run* run, const weald_outline& outline)
      : weald_outline(detail::received(outline)), run_(run) {}

  /// For a constructor that wants the traits of a plugin that it nests.
  explicit Outline(const Operator& op)
      : weald_outline(detail::blank<weald_outline>()), run_(op.context().handle()) {
    detail::check(detail::api().linear_operator->outline(op.handle(), this));
  }

  Context context() const { return Context(run_); }

  Outline at_degree(int lower) const {
    Outline coarse = *this;
    coarse.degree = lower;
    coarse.nodes *= std::pow(static_cast<double>(lower) / degree, dimension);
    return coarse;
  }

  /// That of a sparse matrix, about as dense as one of degree 1.
  Outline as_matrix(double rows) const {
    Outline matrix = *this;
    matrix.degree = 1;
    matrix.is_matrix = 1;
    matrix.nodes = rows;
    return matrix;
  }

  /// The traits of the solver or preconditioner that an option chooses, on this system.
  Traits assess(const Options& choice) const {
    Traits traits;
    detail::check(detail::api().host->assess(run_, choice.handle(), this, &traits));
    return traits;
  }

  /// The same, for a `method` such as conjugate gradients, which refuses a preconditioner that is
  /// not a fixed symmetric map.
  Traits assess_symmetric(const Options& choice, const std::string& method) const {
    const Traits traits = assess(choice);
    const auto refuse = [&](const weald_flaw& flaw, const char* needed) {
      if (flaw.option == nullptr) return;
      Options(flaw.option)
          .fail(method, " needs a preconditioner that is ", needed, ", and this one is not. ",
                "Choose gmres as the solver", *flaw.remedy != '\0' ? ", or " : "", flaw.remedy,
                ".");
    };
    refuse(traits.unsymmetric, "symmetric");
    refuse(traits.nonlinear, "the same linear map in every iteration");
    return traits;
  }

private:
  weald_run* run_;
};

}  // namespace weald
