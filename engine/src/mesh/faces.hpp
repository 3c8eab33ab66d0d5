// What lies across each face of this rank's elements. <weald/abi/faces.h> has the numbering.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weald/abi/faces.h>

#include "mesh/mesh.hpp"
#include "parallel/exchange.hpp"

namespace weald::engine {

class Faces {
public:
  /// Collective.
  explicit Faces(const Mesh& mesh);

  int element_count() const { return element_count_; }
  int per_element() const { return per_element_; }
  std::span<const weald_neighbour> neighbours() const { return neighbours_; }
  std::span<const weald_neighbour> neighbours(int element) const {
    return neighbours().subspan(static_cast<std::size_t>(element) * per_element_, per_element_);
  }

  int ghost_count() const { return ghost_count_; }
  int ghost_side_count() const { return ghost_side_count_; }
  /// To the ranks of the ghosts, in their order.
  std::span<const Link> side_links() const { return side_links_; }
  std::span<const Link> element_links() const { return element_links_; }

private:
  void number_ghosts(std::span<const Ghost> candidates);

  int element_count_;
  int per_element_;
  std::vector<weald_neighbour> neighbours_;
  int ghost_count_ = 0;
  int ghost_side_count_ = 0;
  std::vector<Link> side_links_, element_links_;
};

}  // namespace weald::engine
