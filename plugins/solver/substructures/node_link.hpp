// The way between vectors and the substructures' copies of nodes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <weald/vector.hpp>

#include "subdomains.hpp"

namespace substructures {

/// Values are laid out [component][copy], and vectors are of double precision. All calls are
/// collective.
class NodeLink {
public:
  /// `nodes` has the node of each copy, as `subdomains` numbers them.
  NodeLink(const Subdomains& subdomains, const std::vector<std::int32_t>& nodes);

  /// Gives each copy the value at its node.
  void fetch(const weald::Vector& vector, std::vector<double>& values);
  /// Sets each node to the sum of its copies on all ranks.
  void assemble(const std::vector<double>& values, weald::Vector& vector);
  /// Gives each copy that sum.
  void sum_copies(std::vector<double>& values, weald::Vector& work) {
    assemble(values, work);
    fetch(work, values);
  }

private:
  struct Route {
    int rank;
    std::vector<std::int32_t> indices;
    std::vector<double> buffer;  // [component][index]
  };

  weald::World world_;
  std::vector<std::int32_t> nodes_;  // negative for those in a lender's vectors
  Route to_home_;                    // indexes this rank's nodes
  std::vector<Route> to_lenders_;    // each indexes the copies
};

}  // namespace substructures
