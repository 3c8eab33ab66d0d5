// The element matrices of a Helmholtz form at one degree and precision, never stored as such: the
// metric terms of each group of elements, and the kernel that applies them.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "space/helmholtz_form.hpp"
#include "space/helmholtz_kernels.hpp"
#include "space/large_array.hpp"
#include "space/space.hpp"

namespace weald::engine {

template <class T>
class HelmholtzElements {
public:
  using V = Pack<T>;

  HelmholtzElements(const Space& space, const HelmholtzForm& form);

  /// Of one application to one component, on all of this rank's elements.
  const Work& work() const { return work_; }
  const std::string& name() const { return name_; }

  /// Room for one group's values.
  V* input() { return input_.data(); }
  V* output() { return output_.data(); }

  /// From input() to output(), both at the elements' own nodes.
  void apply(const Group& group, T shift) {
    const Terms& terms = terms_of(group);
    kernel_->apply(terms.shape, &values_[terms.metric], shift, input(), output());
    if (!terms.has_surface) return;
    for (std::size_t p = 0; p < input_.size(); ++p)
      output_[p] += values_[terms.surface + p] * input_[p];
  }

  /// The same, but with the coarse side's nodes on hanging faces and edges. Overwrites input().
  void apply_unresolved(const Group& group, T shift) {
    const Hanging hanging = space_->hanging_in<V>(group);
    space_->hanging().apply(hanging, input());
    apply(group, shift);
    space_->hanging().apply_transposed(hanging, output());
  }

  struct Coefficients {
    bool is_uniform;
    const V* terms;     ///< as helmholtz_kernels.hpp lays them out
    const V* transfer;  ///< a diagonal matrix, or null
  };

  Coefficients coefficients(const Group& group) {
    const Terms& terms = terms_of(group);
    return {terms.shape != Shape::curved, &values_[terms.metric],
            terms.has_surface ? &values_[terms.surface] : nullptr};
  }

  /// The diagonal of what apply_unresolved() applies.
  void diagonal(const Group& group, T shift, V* result);

  /// One of the metric terms at a quadrature point, times the point's weight.
  V metric(const Group& group, int point, int index) {
    const Terms& terms = terms_of(group);
    const V* values = &values_[terms.metric];
    return terms.shape == Shape::curved ? values[point * metric_terms(space_->dimension()) + index]
                                        : weights_[point] * values[index];
  }

  /// What the boundary's transfer adds to the diagonal at one of the elements' own nodes.
  V transfer(const Group& group, int position) {
    const Terms& terms = terms_of(group);
    return terms.has_surface ? values_[terms.surface + position] : V{};
  }

private:
  struct Terms {
    Shape shape = Shape::cartesian;
    bool has_surface = false;
    std::size_t metric = 0;   // into values_
    std::size_t surface = 0;  // into values_: the transfer's diagonal matrix
  };

  Terms& terms_of(const Group& group) {
    return terms_[(static_cast<std::size_t>(group.batch) * batch_width + group.first_lane) /
                  lanes_of<V>];
  }

  void add_metrics(const HelmholtzForm& form);
  void count_work();
  void add_surfaces(const HelmholtzForm& form);
  void collocated_diagonal(const Terms& terms, T shift, V* result) const;
  void probe_diagonal(const Group& group, T shift, V* result);

  const Space* space_;
  std::unique_ptr<HelmholtzKernel<T>> kernel_;
  Matrix derivative_;
  std::vector<T> weights_;
  std::vector<Terms> terms_;
  LargeArray<V> values_;
  std::vector<V> input_, output_;
  Work work_;
  std::string name_;
};

}  // namespace weald::engine
