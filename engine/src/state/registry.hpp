// Everything that must survive adaptation, balancing and restart. All else is derived from the
// forest and this registry. <weald/abi/state.h> has the contracts.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include <weald/abi/discontinuous.h>
#include <weald/abi/state.h>

#include "space/vector.hpp"
#include "state/tails.hpp"

namespace weald::engine {

enum class Transfer : std::uint8_t {
  interpolate = WEALD_INTERPOLATE,
  conserve = WEALD_CONSERVE,
  reset = WEALD_RESET,
};

template <class Values>
struct Item {
  std::string name;
  std::size_t count;  ///< components of a vector, values of a block in each element, or scalars
  Transfer transfer;
  bool is_observer;
  Values values;
};

using VectorItem = Item<Vector>;
using ArrayItem = Item<std::vector<double>>;

/// The members are those of discontinuous state: see <weald/abi/discontinuous.h>.
struct BlockItem : ArrayItem {
  using Amend = std::function<void(const weald_generation& before, const weald_generation& after)>;

  int components = 0;
  Amend amend = {};
  Tails tails = {};

  bool is_discontinuous() const { return components > 0; }
};

/// Items keep their addresses, since plugins hold them.
class Registry {
public:
  Vector& add_vector(const weald_item& item);
  BlockItem& add_block(const weald_item& item, int nodes_per_element);
  BlockItem& add_discontinuous(const weald_discontinuous_item& item, int nodes_per_element,
                               BlockItem::Amend amend);
  double* add_scalars(const weald_item& item);

  /// Throws if it is too late for a plugin to add what it calls `name`.
  void expect_open(const std::string& name) const;

  /// Is the solution discontinuous? Its unknowns are then the nodes of every element.
  bool is_discontinuous() const;
  bool needs_continuous_space() const { return !is_discontinuous() || !vectors.empty(); }
  /// Of one scalar field, on all ranks.
  std::int64_t unknowns() const;
  /// Those that a snapshot has of every element.
  std::size_t values_per_element() const;

  /// Null until the first move.
  const Space::Pointer& space() const { return space_; }
  /// Only says where the items are from now on: the caller moves each of them.
  void set_space(Space::Pointer space) { space_ = std::move(space); }
  /// Moves to another space, where everything is zero.
  void clear_onto(Space::Pointer space);

  std::deque<VectorItem> vectors;
  std::deque<BlockItem> blocks;  ///< [element][value]
  std::deque<ArrayItem> scalars;

private:
  template <class Values>
  Item<Values> admit(const weald_item& item, Values values);

  Space::Pointer space_;
  std::vector<std::string> names_{"leaves"};  // a snapshot has a section of this name too
};

}  // namespace weald::engine
