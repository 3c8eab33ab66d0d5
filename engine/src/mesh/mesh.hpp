// This rank's elements on one forest, with their geometry. Never changes.
// <weald/abi/mesh.h> gives the numbering of nodes and faces.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <weald/abi/mesh.h>
#include <weald/sampler.hpp>

#include "mesh/batches.hpp"
#include "mesh/coarse_mesh.hpp"
#include "mesh/forest.hpp"
#include "parallel/world.hpp"

namespace weald::engine {

class Mesh {
public:
  /// Collective. Elements are polynomials of `degree`. Refuses one that is turned inside out.
  /// It is cheaper if nobody will ask for number_nodes().
  Mesh(const World& world, const CoarseMesh& coarse, Forest::Pointer forest, int degree,
       bool will_number_nodes = true);

  const World& world() const { return *world_; }
  const CoarseMesh& coarse() const { return *coarse_; }
  const Forest& forest() const { return *forest_; }
  const Forest::Pointer& shared_forest() const { return forest_; }
  int dimension() const { return coarse_->dimension(); }
  int degree() const { return degree_; }
  int nodes_per_element() const { return nodes_per_element_; }

  int element_count() const { return static_cast<int>(forest_->leaves().size()); }
  std::int64_t first_element() const { return forest_->cuts()[world_->rank()]; }
  const Leaf& leaf(int element) const { return forest_->leaves()[element]; }
  const Hanging& hanging(int element) const { return corners_.hanging[element]; }
  const Batches& batches() const { return batches_; }
  /// Collective. As the forest's, but without repeating what the constructor has numbered.
  NodeNumbering number_nodes(int degree) const;
  /// Sorted by element.
  std::span<const weald_boundary_face> boundary_faces() const { return boundary_faces_; }

  bool is_affine(int element) const { return is_affine_[element]; }
  /// Of an affine element.
  Jacobian jacobian(int element) const;
  /// Writes [direction][node]. Curved elements meet without gaps, also at hanging faces.
  void coordinates(int element, double* coordinates) const;
  /// The same, but on a hanging face or edge the coordinates of the coarse side's nodes.
  void unresolved_coordinates(int element, double* coordinates) const;

  void place(Sampler& sampler, int element) const {
    coordinates(element, sampler.node_coordinates());
    sampler.update(is_affine(element));
  }

private:
  void store_shape(int element, const HangingInterpolation& interpolation, Sampler& nodes);

  const World* world_;
  const CoarseMesh* coarse_;
  Forest::Pointer forest_;
  int degree_;
  int nodes_per_element_;
  std::vector<double> points_;
  mutable std::optional<NodeNumbering> unclaimed_nodes_;  // of degree_, until they are asked for
  NodeNumbering corners_;
  Batches batches_;
  std::vector<weald_boundary_face> boundary_faces_;
  std::vector<bool> is_affine_;
  std::vector<std::vector<double>> shapes_;  // coordinates; empty in boxes, which need none
};

/// The share of the elements that will not be affine, from a sample of small ones.
double curved_share(const CoarseMesh& coarse);

/// The nodes of a face, in the face's own order: its first direction fastest.
std::vector<int> face_nodes(int dimension, int degree, int face);

}  // namespace weald::engine
