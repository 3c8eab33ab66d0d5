#include "interface.hpp"

#include <cstddef>
#include <map>

#include "../../basics/split_mix.hpp"
#include "node_link.hpp"

namespace substructures {
namespace {

/// 44 bits that look random, so that sums of hundreds are exact in a double.
double fingerprint(std::uint64_t seed) {
  return static_cast<double>(basics::random_bits(seed) >> 20);
}

/// Every piece's free nodes, and what all the pieces at each know together. Two sums of
/// fingerprints name a set of pieces, so nobody needs to learn who its neighbours are.
struct Census {
  std::vector<std::size_t> starts{0};  // of each piece
  std::vector<std::int32_t> nodes;
  std::vector<double> sharers;
  std::vector<double> hanging_sharers;
  std::array<std::vector<double>, 2> fingerprints;
  std::vector<double> diagonal;
};

Census take_census(const weald::Operator& op, const Subdomains& subdomains,
                   const std::vector<std::vector<int>>& pieces, weald::Vector& work) {
  Census census;
  std::vector<std::ptrdiff_t> latest_copy(subdomains.node_count(), -1);
  for (const std::vector<int>& elements : pieces) {
    for (const int element : elements) {
      const auto nodes = subdomains.nodes(element);
      for (std::size_t position = 0; position < nodes.size(); ++position) {
        if (subdomains.is_prescribed(nodes[position])) continue;
        std::ptrdiff_t& copy = latest_copy[nodes[position]];
        if (copy < static_cast<std::ptrdiff_t>(census.starts.back())) {
          copy = static_cast<std::ptrdiff_t>(census.nodes.size());
          census.nodes.push_back(nodes[position]);
          census.hanging_sharers.push_back(0);
        }
        if (subdomains.hangs(element)[position] != 0) census.hanging_sharers[copy] = 1;
      }
    }
    census.starts.push_back(census.nodes.size());
    const std::int64_t name = subdomains.global_element(elements.front());
    for (int i = 0; i < 2; ++i)
      census.fingerprints[i].resize(census.nodes.size(), fingerprint(2 * name + i));
  }
  census.sharers.assign(census.nodes.size(), 1);

  NodeLink link(subdomains, census.nodes);
  for (auto* values : {&census.sharers, &census.hanging_sharers, &census.fingerprints[0],
                       &census.fingerprints[1]}) {
    values->resize(work.components() * census.nodes.size());
    link.sum_copies(*values, work);
  }
  work.assign(op.diagonal());
  link.fetch(work, census.diagonal);
  return census;
}

/// A node is a constraint of its own at a corner in 2D, and where pieces divide the fine side of a
/// hanging face or edge. A part of such a face has almost no hold on a polynomial over the whole.
Name constraint_at(const Census& census, const Subdomains& subdomains, int dimension,
                   std::size_t copy) {
  if (census.hanging_sharers[copy] > 1 || (dimension == 2 && census.sharers[copy] > 2)) {
    return {-1, subdomains.global_number(census.nodes[copy])};
  }
  return {static_cast<std::int64_t>(census.fingerprints[0][copy]),
          static_cast<std::int64_t>(census.fingerprints[1][copy])};
}

/// Means are weighted by the diagonal, and the heaviest node of each gives it its place.
PieceNodes sort_nodes(const Census& census, const Subdomains& subdomains, int dimension,
                      std::size_t piece) {
  PieceNodes sorted;
  std::map<Name, int> constraints;
  std::vector<std::size_t> heaviest;
  std::vector<std::pair<std::size_t, int>> interface;
  for (std::size_t copy = census.starts[piece]; copy < census.starts[piece + 1]; ++copy) {
    if (census.sharers[copy] == 1) {
      sorted.nodes.push_back(census.nodes[copy]);
      continue;
    }
    const auto [entry, is_new] = constraints.try_emplace(
        constraint_at(census, subdomains, dimension, copy), constraints.size());
    const int constraint = entry->second;
    if (is_new) {
      sorted.constraints.push_back(entry->first);
      sorted.basis.add_constraint();
      heaviest.push_back(copy);
    }
    if (census.diagonal[copy] > census.diagonal[heaviest[constraint]]) heaviest[constraint] = copy;
    interface.emplace_back(copy, constraint);
  }
  for (const auto& [copy, constraint] : interface) {
    if (copy == heaviest[constraint]) continue;
    sorted.nodes.push_back(census.nodes[copy]);
    sorted.basis.add_dual(constraint,
                          census.diagonal[copy] / census.diagonal[heaviest[constraint]]);
  }
  for (const std::size_t copy : heaviest) sorted.nodes.push_back(census.nodes[copy]);
  return sorted;
}

}  // namespace

std::vector<PieceNodes> classify_nodes(const weald::Operator& op, const Subdomains& subdomains,
                                       const std::vector<std::vector<int>>& pieces,
                                       weald::Vector& work) {
  const Census census = take_census(op, subdomains, pieces, work);
  const int dimension = op.context().mesh().dimension();
  std::vector<PieceNodes> sorted(pieces.size());
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    sorted[piece] = sort_nodes(census, subdomains, dimension, piece);
  }
  return sorted;
}

}  // namespace substructures
