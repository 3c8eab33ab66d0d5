#include "pieces.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace substructures {
namespace {

/// Well above what a change of level does to the stiffness.
constexpr double largest_contrast_in_a_piece = 64;

/// Each set goes by its least member.
class DisjointSets {
public:
  explicit DisjointSets(int count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int find(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(int one, int other) {
    one = find(one);
    other = find(other);
    parents_[std::max(one, other)] = std::min(one, other);
  }

private:
  std::vector<int> parents_;
};

std::vector<int> vertex_positions(int dimension, int degree) {
  std::vector<int> positions{0};
  for (int d = 0, stride = degree; d < dimension; ++d, stride *= degree + 1) {
    for (int i = 0; i < 1 << d; ++i) positions.push_back(positions[i] + stride);
  }
  return positions;
}

/// Elements that share a face, hanging or not, have half their vertices in common.
DisjointSets join_across_faces(const Subdomains& subdomains, const std::vector<int>& vertices) {
  const auto count = static_cast<std::ptrdiff_t>(vertices.size());
  DisjointSets sets(subdomains.element_count());
  // For each node, a list of its slots (element * count + vertex) from the latest backwards.
  std::vector<std::ptrdiff_t> latest(subdomains.node_count(), -1);
  std::vector<std::ptrdiff_t> earlier;
  std::vector<int> met;
  const std::vector<int>& starts = subdomains.starts();
  for (std::size_t subdomain = 0; subdomain + 1 < starts.size(); ++subdomain) {
    for (int element = starts[subdomain]; element < starts[subdomain + 1]; ++element) {
      met.clear();
      for (const int position : vertices) {
        std::ptrdiff_t& head = latest[subdomains.nodes(element)[position]];
        for (auto slot = head; slot >= starts[subdomain] * count; slot = earlier[slot]) {
          met.push_back(static_cast<int>(slot / count));
        }
        earlier.push_back(head);
        head = static_cast<std::ptrdiff_t>(earlier.size()) - 1;
      }
      for (const int other : met) {
        const double ratio = subdomains.stiffness(element) / subdomains.stiffness(other);
        if (std::max(ratio, 1 / ratio) > largest_contrast_in_a_piece) continue;
        if (2 * std::count(met.begin(), met.end(), other) >= count) sets.join(element, other);
      }
    }
  }
  return sets;
}

}  // namespace

std::vector<std::vector<int>> find_pieces(const Subdomains& subdomains, int dimension, int degree) {
  DisjointSets sets = join_across_faces(subdomains, vertex_positions(dimension, degree));
  std::vector<std::vector<int>> pieces;
  std::vector<std::size_t> piece_of(subdomains.element_count());
  for (int element = 0; element < subdomains.element_count(); ++element) {
    const int first = sets.find(element);
    if (first == element) {
      piece_of[element] = pieces.size();
      pieces.emplace_back();
    }
    pieces[piece_of[first]].push_back(element);
  }
  return pieces;
}

}  // namespace substructures
