// The registry of what survives adaptation, balancing and restart.
//
// Register in the constructor, and derive all else in rebuild(): a plugin that does so restarts
// bit for bit. Everything starts as zero.
#pragma once

#include <string>

#include <weald/detail/host.hpp>
#include <weald/span.hpp>
#include <weald/vector.hpp>

namespace weald {

/// What refining and coarsening do to an item.
enum class Transfer {
  interpolate = WEALD_INTERPOLATE,  ///< values at nodes stay the same function
  conserve = WEALD_CONSERVE,        ///< blocks only: children share their parent's amounts
  reset = WEALD_RESET,              ///< back to zero
};

/// The same number of values in each element.
class Block {
public:
  Block(weald_block* handle, std::size_t count) : handle_(handle), count_(count) {}

  /// Valid until the next rebuild().
  Span<double> operator[](int element) const {
    return {detail::api().state->block_values(handle_) + element * count_, count_};
  }

private:
  weald_block* handle_;
  std::size_t count_;
};

class State {
public:
  explicit State(weald_run* run) : run_(run) {}

  /// For what the solution does not depend on, such as running statistics. It is left out of the
  /// state's hash, and a checkpoint that lacks it still serves.
  State of_observer() const {
    State state = *this;
    state.is_observer_ = true;
    return state;
  }

  /// Has values from the first rebuild() on.
  Vector vector(const std::string& name, int components,
                Transfer transfer = Transfer::interpolate) const {
    weald_vector* handle = nullptr;
    add(table().add_vector, name, components, transfer, handle);
    return Vector::borrow(handle);
  }

  /// To interpolate, a block holds whole components of element values: [component][node].
  Block block(const std::string& name, std::size_t count, Transfer transfer) const {
    weald_block* handle = nullptr;
    add(table().add_block, name, count, transfer, handle);
    return {handle, count};
  }

  /// Numbers that the plugin keeps equal on every rank.
  Span<double> scalars(const std::string& name, std::size_t count,
                       Transfer transfer = Transfer::interpolate) const {
    double* values = nullptr;
    add(table().add_scalars, name, count, transfer, values);
    return {values, count};
  }

private:
  static const weald_state_api& table() { return *detail::api().state; }

  template <class Call, class Handle>
  void add(Call call, const std::string& name, std::size_t count, Transfer transfer,
           Handle& handle) const {
    const weald_item item{sizeof item, name.c_str(), count, static_cast<int>(transfer),
                          is_observer_ ? 1 : 0};
    detail::check(call(run_, &item, &handle));
  }

  weald_run* run_;
  bool is_observer_ = false;
};

}  // namespace weald
