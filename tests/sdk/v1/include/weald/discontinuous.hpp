// State that jumps between elements: values at the Gauss nodes of each.
//
// Refinement interpolates them and coarsening projects them. Both keep a uniform state, and the
// integral of each component by the nodes' own quadrature, on curved elements too. Only where
// adaptation changes the volume of the domain itself, as at a wall that `mesh.map` curves, is it
// the mean over the domain that is kept. At another degree they are projected.
//
// A run whose state is of this kind and has no vector builds no continuous space.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <weald/abi/discontinuous.h>
#include <weald/context.hpp>

namespace weald {

/// One element, or 2^dimension siblings. Bit d of a sibling's index is set if it is the upper half
/// in direction d.
class Generation {
public:
  Generation(const weald_generation& record, int dimension)
      : record_(&record), dimension_(dimension), nodes_(power(record.degree + 1, dimension)) {}

  int count() const { return record_->count; }
  int degree() const { return record_->degree; }
  /// [component][Gauss node], and then the extra values.
  Span<double> record(int element) const {
    return {record_->records + element * record_->width, record_->width};
  }
  /// Of each Gauss node: its weight times the Jacobian's determinant.
  const double* volumes(int element) const { return record_->volumes + element * nodes_; }
  /// As Mesh::coordinates(): [direction][Gauss-Lobatto node].
  const double* coordinates(int element) const {
    return record_->coordinates + element * dimension_ * nodes_;
  }
  /// Null if the element has none.
  double* tail(int element) const {
    return record_->has_tails[element] != 0 ? record_->tails + element * record_->tail_width
                                            : nullptr;
  }
  /// Gives a new element a tail of zeros, and returns it.
  double* add_tail(int element) const {
    record_->has_tails[element] = 1;
    return tail(element);
  }

private:
  const weald_generation* record_;
  std::size_t dimension_;
  std::size_t nodes_;
};

/// Register it in the constructor. It lives as long as the plugin.
class DiscontinuousState {
public:
  /// Called for each split (1 element before), each merge (1 after), and each element that is
  /// resumed at another degree (1 and 1, with the widths before as they were saved). The new
  /// records hold the engine's values at the nodes, zeros after, and no tails. It may change them,
  /// as to keep a density positive; to conserve, it keeps the integral of the new values over all
  /// of `after`. It runs between two meshes, so it must not ask for elements.
  using Amend = std::function<void(const Generation& before, const Generation& after)>;

  /// Each element also has `extra_count` values of the plugin's own. It may have a tail of
  /// `tail_width` more, such as a limiter's sub-cells, which takes no room where there is none.
  DiscontinuousState(const Context& context, const std::string& name, int components,
                     std::size_t extra_count = 0, std::size_t tail_width = 0, Amend amend = {})
      : width_(extra_count +
               static_cast<std::size_t>(components) * context.mesh().nodes_per_element()),
        amender_(std::make_unique<Amender>(Amender{std::move(amend), context.mesh().dimension()})) {
    auto item = detail::blank<weald_discontinuous_item>();
    item.name = name.c_str();
    item.components = components;
    item.extra_count = extra_count;
    item.tail_width = tail_width;
    if (amender_->amend) {
      item.amend = detail::call_back<Amender, const weald_generation*, const weald_generation*>;
    }
    item.user = amender_.get();
    detail::check(table_->add(context.handle(), &item, &handle_));
  }

  std::size_t width() const { return width_; }
  /// [element][value], valid until the next rebuild().
  double* data() const { return detail::api().state->block_values(handle_); }
  /// [component][Gauss node], and then the extra values.
  Span<double> operator[](int element) const { return {data() + element * width_, width_}; }

  /// Null if the element has none. Tasks may use these three, each for its own elements.
  double* tail(int element) const { return table_->tail(handle_, element); }
  /// The tail that it has, or else one of zeros.
  double* add_tail(int element) const {
    detail::check(table_->set_has_tail(handle_, element, 1));
    return tail(element);
  }
  void drop_tail(int element) const { detail::check(table_->set_has_tail(handle_, element, 0)); }

private:
  struct Amender {
    Amend amend;
    int dimension;

    void operator()(const weald_generation* before, const weald_generation* after) const {
      amend({*before, dimension}, {*after, dimension});
    }
  };

  std::size_t width_;
  std::unique_ptr<Amender> amender_;
  const weald_discontinuous_api* table_ =
      &detail::extension<weald_discontinuous_api>(WEALD_DISCONTINUOUS);
  weald_block* handle_ = nullptr;
};

}  // namespace weald
