// A preconditioner's own kernels on an operator's elements, at the operator's degree and precision
// and vectorised across elements. abi/element_loop.h has the contracts.
#pragma once

#include <cstdint>

#include <weald/abi/element_loop.h>
#include <weald/operator.hpp>
#include <weald/simd.hpp>

namespace weald {

/// What stands at an element's nodes on a hanging face or edge.
enum class HangingNodes {
  interpolated = WEALD_HANGING_INTERPOLATED,
  zero = WEALD_HANGING_ZERO,
  coarse = WEALD_HANGING_COARSE,
};

/// One element in each lane. Lanes from count() on hold nothing of use, and are discarded.
template <class T>
class ElementGroup {
public:
  using Values = Pack<T>;

  ElementGroup(const weald_element_group& group, int dimension)
      : group_(&group), terms_(dimension * (dimension + 1) / 2 + 1) {}

  /// The same in every loop, and below ElementLoop::group_count().
  int index() const { return group_->index; }
  int count() const { return group_->count; }
  int component() const { return group_->component; }
  int element(int lane) const { return group_->elements[lane]; }

  /// [node]. The kernel finds the input here, and leaves the output.
  Values* values() const { return static_cast<Values*>(group_->values); }

  /// If so, the coefficients below are the same at every point, and lack the quadrature's weight.
  bool is_uniform() const { return group_->is_uniform != 0; }
  /// The factor of the product of the derivatives along the element's directions a and b.
  Values stiffness(int point, int a, int b) const {
    const int dimension = terms_ == 4 ? 2 : 3;
    return term(point, a == b ? a : dimension + a + b - 1);
  }
  /// With the shift.
  Values mass(int point) const { return static_cast<T>(group_->shift) * term(point, terms_ - 1); }
  /// What boundary integrals add to the diagonal.
  Values transfer(int node) const {
    const auto* values = static_cast<const Values*>(group_->transfer);
    return values == nullptr ? Values{} : values[node];
  }

private:
  Values term(int point, int index) const {
    return static_cast<const Values*>(group_->terms)[(is_uniform() ? 0 : point * terms_) + index];
  }

  const weald_element_group* group_;
  int terms_;
};

/// For an operator whose precision is T. The mass matrix of the reference element would be:
///
///     loop.run(&u, &sum, HangingNodes::interpolated, [&](const ElementGroup<T>& group) {
///       for (int node = 0; node < nodes; ++node) group.values()[node] *= weights[node];
///     });
template <class T>
class ElementLoop {
public:
  explicit ElementLoop(const Operator& op)
      : op_(op),
        table_(&op.require<weald_element_loop_api>(WEALD_OPERATOR_ELEMENT_LOOP)),
        dimension_(op.context().mesh().dimension()) {
    if ((op.precision() == Precision::full) != std::is_same_v<T, double>) {
      throw Error(Fault::defect, "the plugin \"", detail::plugin_name,
                  "\" looped over elements in the wrong precision. See weald::with_precision.");
    }
    if (table_->lanes(op.handle()) != lanes_of<Pack<T>>) {
      throw Error(Fault::bad_input, "the plugin \"", detail::plugin_name,
                  "\" was built for SIMD registers of another width than the engine. Build it "
                  "again with weald_add_plugin of this installation.");
    }
  }

  int group_count() const { return table_->group_count(op_.handle()); }

  /// WEALD_FREE, WEALD_FIXED or WEALD_SLIDING.
  int condition(int boundary) const { return table_->condition(op_.handle(), boundary); }

  /// Collective. Calls `kernel(group)` for each group and component, and sets `output` to the sum
  /// of its results, at prescribed nodes too. Either vector may be null.
  template <class Kernel>
  void run(const Vector* input, Vector* output, HangingNodes hanging, Kernel kernel) const {
    auto call = [&](const weald_element_group* group) {
      kernel(ElementGroup<T>(*group, dimension_));
    };
    const weald_element_loop loop{sizeof loop,
                                  static_cast<std::int32_t>(hanging),
                                  input != nullptr ? input->handle() : nullptr,
                                  output != nullptr ? output->handle() : nullptr,
                                  detail::call_back<decltype(call), const weald_element_group*>,
                                  &call};
    detail::check(table_->run(op_.handle(), &loop));
  }

private:
  Operator op_;
  const weald_element_loop_api* table_;
  int dimension_;
};

}  // namespace weald
