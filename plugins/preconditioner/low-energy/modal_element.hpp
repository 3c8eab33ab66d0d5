// The reference element in the basis that makes a box's blocks diagonal.
//
// Along each direction the two end nodes stay, and the inner nodes give way to the modes of the
// line with both ends held. In that basis the matrix of a box's interior is diagonal, and so are
// the blocks of each face and each edge in its Schur complement. Values keep their places: mode k
// stands where inner node k stood.
#pragma once

#include <array>
#include <vector>

#include <weald/basis.hpp>
#include <weald/simd.hpp>

namespace low_energy {

using Real = float;
using Values = weald::Pack<Real>;

/// Vertices, edges, faces and the interior. Digit d of its number in base 3 is 0 or 2 if the entity
/// lies at the low or the high end of direction d, and 1 if it runs along it.
constexpr int most_entities = 27;

/// An element as a box with constant coefficients.
struct Box {
  std::array<Values, 3> stiffness;
  Values mass;
};

class ModalElement {
public:
  /// A place on the element's surface. Its `block` indexes the table of a box.
  struct Place {
    int node;
    int entity;
    int block;
  };

  /// The low-energy function of a vertex or an edge's mode, at `from`, has the value
  /// sign * table[entry] at `to`, on an edge or a face that meets it.
  struct Link {
    int from;
    int to;
    int entry;
    Real sign;
  };

  /// Residuals and solutions change their basis by different matrices.
  enum Change { residual_to_modes, residual_to_nodes, solution_to_modes, solution_to_nodes };

  /// The degree is at least 2.
  ModalElement(int dimension, int degree);

  int size() const { return weald::power(n_, dimension_); }
  const std::vector<Place>& surface() const { return surface_; }
  const std::vector<Link>& links() const { return links_; }
  /// The weight of an end node in one direction.
  Real end_weight() const { return end_weight_; }

  void change_surface(Change change, Values* values) const;
  void change_interior(Change change, Values* values) const;

  /// In modes. Replaces a residual in the interior by what eliminating it leaves on the faces.
  void eliminate_interior(const Box& box, Values* values) const;
  /// In modes. From the solution on the faces and a residual in the interior, finds the solution
  /// there. The surface becomes zero.
  void solve_interior(const Box& box, Values* values) const;

  int table_size() const { return table_size_; }
  /// For each block the inverse of its function's energy, and for each link its value.
  void tabulate(const Box& box, Values* table) const;

private:
  using Index = std::array<int, 3>;
  using Lines = std::array<std::vector<int>, 3>;  ///< the first inner node of each, by direction
  using Multiply = void (*)(const Real* matrix, const std::vector<int>& lines, int stride,
                            Values* values);

  void find_modes();
  void list_entries();
  void list_surface();
  void add_links(const Index& from, int across);
  void change(Change change, const Lines& lines, Values* values) const;
  void find_green(const Box& box, int across, std::vector<Values>& green) const;
  template <class Visit>
  void for_interior(const Box& box, Visit visit) const;

  int node_at(const Index& at) const { return (at[2] * n_ + at[1]) * n_ + at[0]; }
  bool is_end(int index) const { return index == 0 || index == n_ - 1; }
  /// Bit d is set if the place lies at an end of direction d.
  int ends_of(const Index& at) const;

  int dimension_;
  int n_;
  Index strides_;
  Real end_weight_ = 0;

  // One direction. These are indexed as the nodes are, so mode k is at k, from 1 to n - 2.
  std::vector<Real> eigenvalues_;
  std::array<std::vector<Real>, 2> couplings_;  ///< the stiffness between each end and each mode
  std::vector<Real> parities_;
  std::array<std::vector<Real>, 4> changes_;  ///< [input][output], of the inner nodes
  // The modes of the line that is free at its low end and held at the other, in the basis above.
  std::vector<Real> free_eigenvalues_;
  weald::Matrix free_modes_;

  Multiply multiply_ = nullptr;
  Lines surface_lines_, interior_lines_;
  /// [ends][node]: the table's entry for the entity at the low end of those directions, or -1.
  /// Those at the other ends are its mirror images.
  std::array<std::vector<int>, 8> entries_;
  int table_size_ = 0;
  std::vector<Place> surface_;
  std::vector<Link> links_;
};

}  // namespace low_energy
