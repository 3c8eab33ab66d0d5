// How elements meet, and values that are shared with the ghosts across the faces.
// abi/faces.h gives the numbering of ghosts and sides. Make all of these anew in each rebuild().
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <weald/abi/faces.h>
#include <weald/context.hpp>

namespace weald {

namespace detail {
inline const weald_faces_api& faces_api() { return extension<weald_faces_api>(WEALD_FACES); }
}  // namespace detail

enum class Across {
  boundary = WEALD_BOUNDARY,
  conforming = WEALD_CONFORMING,
  finer = WEALD_FINER,  ///< 2^(dimension - 1) elements
  coarser = WEALD_COARSER,
};

/// The number on the neighbour's face of point `point` on this one, of a grid that has `count`
/// points each way and is symmetric. With a count of 2 it turns a part.
inline int turned(int orientation, int count, int point) {
  int first = point % count;
  int second = point / count;
  if ((orientation & WEALD_SWAPS) != 0) std::swap(first, second);
  if ((orientation & WEALD_REVERSES_FIRST) != 0) first = count - 1 - first;
  if ((orientation & WEALD_REVERSES_SECOND) != 0) second = count - 1 - second;
  return first + count * second;
}

/// What lies across one face of an element. Across a periodic pair it may be the element itself.
class Neighbour {
public:
  explicit Neighbour(const weald_neighbour& record) : record_(&record) {}

  Across across() const { return static_cast<Across>(record_->across); }
  /// An index into Mesh::boundary_names(), or -1.
  int boundary() const { return record_->boundary; }
  /// Which of their faces the neighbours turn to this one.
  int face() const { return record_->face; }
  /// For turned(). Zero if the two faces number their points alike, as within a tree.
  int orientation() const { return record_->orientation; }
  /// The part of a coarser neighbour's face that this one is, in this face's own directions: bit k
  /// is set for the upper half in direction k.
  int part() const { return record_->part; }
  /// The neighbour, or the finer one that covers that part of this face. It may be a ghost.
  int element(int part = 0) const { return record_->elements[part]; }
  /// Its side of the face.
  int side(int part = 0) const { return record_->sides[part]; }

private:
  const weald_neighbour* record_;
};

class Faces {
public:
  /// Collective.
  explicit Faces(const Context& context)
      : per_element_(2 * context.mesh().dimension()), elements_(context.mesh().element_count()) {
    detail::check(detail::faces_api().faces(context.handle(), &faces_));
  }

  int side(int element, int face) const { return per_element_ * element + face; }
  /// For this rank's own elements.
  Neighbour neighbour(int element, int face) const {
    return Neighbour(faces_.neighbours[side(element, face)]);
  }

  bool is_ghost(int element) const { return element >= elements_; }
  int ghost_count() const { return faces_.ghost_count; }
  int ghost_side_count() const { return faces_.ghost_side_count; }

private:
  int per_element_;
  int elements_;
  weald_faces faces_ = detail::blank<weald_faces>();
};

/// How values travel. What arrives is the same.
enum class Exchanger {
  aggregate = WEALD_AGGREGATE,  ///< one message to each rank, once all of it is written
  immediate = WEALD_IMMEDIATE,  ///< sends what is written at once; the receiver probes for it
  symmetric = WEALD_SYMMETRIC,  ///< sends piece by piece, and posts a receive with each send
};

enum class Per { side = WEALD_PER_SIDE, element = WEALD_PER_ELEMENT };

/// `width` values for each side or each element, with copies of the ghosts'. A Traversal exchanges
/// them as they are written; without one, use start() and finish().
class SharedValues {
public:
  /// Collective. Zeros.
  SharedValues(const Context& context, Per per, std::size_t width,
               Exchanger exchanger = Exchanger::aggregate)
      : width_(width), stride_(width), own_count_(own_count(context, per)) {
    storage_.resize(own_count_ * width);
    connect(context, per, exchanger, storage_.data());
  }

  /// Collective. Shares values that the caller keeps, `stride` apart, such as those of a Block.
  SharedValues(const Context& context, Per per, std::size_t width, Exchanger exchanger, double* own,
               std::size_t stride)
      : width_(width), stride_(stride), own_count_(own_count(context, per)) {
    connect(context, per, exchanger, own);
  }

  /// Collective. Stores only the ghosts' values, and is not to be indexed for others. Thread 0 asks
  /// `pack` for those that another rank needs. In a Traversal it does so before any later stage
  /// works on that element.
  using Packer = std::function<void(int side_or_element, double* values)>;
  SharedValues(const Context& context, Per per, std::size_t width, Exchanger exchanger, Packer pack)
      : width_(width),
        stride_(width),
        own_count_(own_count(context, per)),
        pack_(std::make_unique<Packer>(std::move(pack))) {
    connect(context, per, exchanger, nullptr);
  }

  /// Of a side or an element, a ghost's too.
  double* operator[](int index) const {
    return index < own_count_ ? own_ + index * stride_ : ghosts_ + (index - own_count_) * width_;
  }

  /// Collective. Sends copies of this rank's values. The ghosts' are undefined until they arrive.
  void start() { detail::check(detail::faces_api().start(handle())); }
  /// Keeps the messages moving, and tells whether the ghosts' values have arrived.
  bool test() {
    std::int32_t has_arrived = 0;
    detail::check(detail::faces_api().test(handle(), &has_arrived));
    return has_arrived != 0;
  }
  /// Follows every start().
  void finish() { detail::check(detail::faces_api().finish(handle())); }

  void exchange() {
    start();
    finish();
  }

  weald_exchange* handle() const { return exchange_.get(); }

private:
  static int own_count(const Context& context, Per per) {
    return context.mesh().element_count() * (per == Per::side ? 2 * context.mesh().dimension() : 1);
  }

  void connect(const Context& context, Per per, Exchanger exchanger, double* own) {
    const Faces faces(context);
    ghost_storage_.resize(width_ *
                          (per == Per::side ? faces.ghost_side_count() : faces.ghost_count()));
    own_ = own;
    ghosts_ = ghost_storage_.data();
    const weald_exchange_plan plan{
        sizeof plan,
        static_cast<int>(per),
        static_cast<int>(exchanger),
        width_,
        own_,
        stride_,
        ghosts_,
        pack_ ? detail::call_back<Packer, std::int32_t, double*> : nullptr,
        pack_.get()};
    weald_exchange* exchange = nullptr;
    detail::check(detail::faces_api().create_exchange(context.handle(), &plan, &exchange));
    exchange_ = {exchange, detail::faces_api().destroy_exchange};
  }

  std::size_t width_;
  std::size_t stride_;
  int own_count_;
  std::unique_ptr<Packer> pack_;
  std::vector<double> storage_, ghost_storage_;
  double* own_ = nullptr;
  double* ghosts_ = nullptr;
  std::unique_ptr<weald_exchange, void (*)(weald_exchange*)> exchange_{nullptr, nullptr};
};

}  // namespace weald
