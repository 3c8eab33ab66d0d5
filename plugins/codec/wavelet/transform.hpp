// The transform of a patch, in place. Each element has a slot of n^dimension numbers.
//
// A slot first takes the element's modes. A merge then joins the modes of 2^dimension siblings into
// a tile of (2n)^dimension coefficients, and stores its octants in their slots again. The first
// octant holds the modes of their parent, which may merge in turn.
#pragma once

#include <cstddef>
#include <vector>

#include <weald/basis.hpp>

namespace wavelet {

inline constexpr int deepest = 7;

class Transform {
public:
  Transform(int dimension, int degree);

  int dimension() const { return dimension_; }
  int degree() const { return side_ - 1; }
  std::size_t slot() const { return slot_; }
  std::size_t siblings() const { return std::size_t{1} << dimension_; }
  /// Below a node of the tree that is `depth` above the elements.
  std::size_t elements(int depth) const { return std::size_t{1} << (dimension_ * depth); }
  /// Of the tile of such a node, along each direction.
  int side(int depth) const { return depth == 0 ? side_ : 2 * side_; }

  /// Between the slots of a node, from `first` on, and its tile.
  template <class T>
  void gather(int depth, const T* first, T* tile) const {
    for_rows(depth, [&](std::size_t in_slots, std::size_t in_tile) {
      for (int i = 0; i < side_; ++i) tile[in_tile + i] = first[in_slots + i];
    });
  }
  template <class T>
  void scatter(int depth, const T* tile, T* first) const {
    for_rows(depth, [&](std::size_t in_slots, std::size_t in_tile) {
      for (int i = 0; i < side_; ++i) first[in_slots + i] = tile[in_tile + i];
    });
  }

  /// The tile of a node: from the values of an element, or from the modes in its children's slots.
  /// It is valid until the next call.
  const double* analyse(int depth, const double* first);
  /// The inverse, for the node and all below it.
  void synthesise(int depth, double* first);

private:
  /// A square matrix by columns, each padded to whole packs.
  struct Columns {
    explicit Columns(const weald::Matrix& matrix);

    int size;
    int stride;
    std::vector<double> entries;
  };

  template <class Visit>
  void for_rows(int depth, Visit visit) const {
    const std::size_t n = side_;
    const std::size_t m = side(depth);
    const std::size_t layers = dimension_ == 3 ? n : 1;
    for (std::size_t child = 0; child < (depth == 0 ? 1 : siblings()); ++child) {
      const std::size_t corner = n * ((child & 1) + m * ((child >> 1 & 1) + m * (child >> 2)));
      std::size_t in_slots = depth == 0 ? 0 : child * elements(depth - 1) * slot_;
      for (std::size_t k = 0; k < layers; ++k) {
        for (std::size_t j = 0; j < n; ++j, in_slots += n)
          visit(in_slots, corner + m * (j + m * k));
      }
    }
  }

  const double* apply(const Columns& matrix, int depth, const double* first);

  int dimension_;
  int side_;
  std::size_t slot_;
  std::vector<Columns> forward_, backward_;
  std::vector<double> tile_, spare_;
};

}  // namespace wavelet
