// A plugin's own element kernels, vectorised across elements.
#pragma once

#include <array>
#include <cstddef>

#include <weald/detail/host.hpp>
#include <weald/simd.hpp>
#include <weald/space.hpp>

namespace weald {

/// One element in each lane. Lanes from count() on repeat another, and are discarded.
class Batch {
public:
  using Values = Pack<double>;

  explicit Batch(const weald_batch& batch) : batch_(&batch) {}

  int count() const { return batch_->count; }
  int element(int lane) const { return batch_->elements[lane]; }
  /// Is the geometry the same at every node?
  bool is_affine() const { return batch_->is_affine != 0; }

  /// [component][node], with hanging nodes resolved.
  const Values* input(int index) const {
    return reinterpret_cast<const Values*>(batch_->inputs[index]);
  }
  /// [component][node]. The kernel sets every entry.
  Values* output(int index) const { return reinterpret_cast<Values*>(batch_->outputs[index]); }

  /// The derivatives of the elements' maps at their nodes.
  template <int Dim>
  class Geometry {
  public:
    explicit Geometry(const weald_batch& batch)
        : terms_(batch.geometry), stride_(batch.is_affine != 0 ? 0 : Dim * Dim + 1) {}

    /// The determinant times the derivative of the element's coordinate d by x_i.
    Values cofactor(int node, int d, int i) const { return term(node, d * Dim + i); }
    Values determinant(int node) const { return term(node, Dim * Dim); }

  private:
    Values term(int node, int index) const {
      return load<Values>(terms_ + (node * stride_ + index) * WEALD_BATCH_WIDTH);
    }

    const double* terms_;
    int stride_;
  };

  template <int Dim>
  Geometry<Dim> geometry() const {
    return Geometry<Dim>(*batch_);
  }

private:
  const weald_batch* batch_;
};

template <class... Vectors>
std::array<weald_vector*, sizeof...(Vectors)> vectors(const Vectors&... each) {
  return {each.handle()...};
}

/// Collective. Gathers each batch of `inputs`, calls `kernel(batch)`, and sets `outputs` to the sum
/// of its results over the elements, while messages travel:
///
///     for_batches(space, vectors(u), vectors(r), [&](const Batch& batch) { ... });
template <std::size_t input_count, std::size_t output_count, class Kernel>
void for_batches(const Space& space, const std::array<weald_vector*, input_count>& inputs,
                 const std::array<weald_vector*, output_count>& outputs, Kernel kernel) {
  auto call = [&](const weald_batch* batch) { kernel(Batch(*batch)); };
  const weald_batch_loop loop{sizeof loop,
                              lanes_of<Batch::Values>,
                              input_count,
                              inputs.data(),
                              output_count,
                              outputs.data(),
                              detail::call_back<decltype(call), const weald_batch*>,
                              &call};
  detail::check(detail::api().space->for_batches(space.handle(), &loop));
}

}  // namespace weald
