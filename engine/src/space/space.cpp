#include "space/space.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace weald::engine {
namespace {

/// Orders the claims of this rank's elements to a node: the lowest wins.
int rank_of_claim(const Mesh& mesh, int degree, int element, int position) {
  const Hanging& hanging = mesh.hanging(element);
  const bool hangs = hanging.any() && hanging.node_mask(position, degree + 1) != 0;
  return hangs ? max_level + 1 : mesh.leaf(element).level;
}

/// For each slot (element * positions + position), whether it has the best claim to its node on
/// this rank. Among equals that is the first.
std::vector<std::uint8_t> find_claimants(const Mesh& mesh, int degree,
                                         const NodeNumbering& numbering) {
  constexpr std::uint8_t taken = std::numeric_limits<std::uint8_t>::max();
  const int positions = power(degree + 1, mesh.dimension());
  std::vector<std::uint8_t> claims(numbering.element_nodes.size());
  std::vector<std::uint8_t> best(numbering.count, taken);
  std::size_t slot = 0;
  for (int element = 0; element < mesh.element_count(); ++element) {
    for (int position = 0; position < positions; ++position, ++slot) {
      claims[slot] = rank_of_claim(mesh, degree, element, position);
      std::uint8_t& least = best[numbering.element_nodes[slot]];
      least = std::min(least, claims[slot]);
    }
  }
  for (slot = 0; slot < claims.size(); ++slot) {
    std::uint8_t& least = best[numbering.element_nodes[slot]];
    claims[slot] = claims[slot] == least;
    if (claims[slot]) least = taken;
  }
  return claims;
}

/// New numbers for the owned nodes, in the order in which the batches claim them. A position that
/// all lanes claim gets 16 aligned numbers in a row.
std::vector<std::int32_t> number_by_batch(const Batches& batches, const NodeNumbering& numbering,
                                          std::span<const std::uint8_t> is_claimant,
                                          int positions) {
  std::vector<std::int32_t> numbers(numbering.count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::int32_t next = 0;
  const auto number_last = [&](std::vector<std::int32_t>& nodes, std::size_t count) {
    for (const std::int32_t node : std::span(nodes).last(count)) numbers[node] = next++;
    nodes.resize(nodes.size() - count);
  };
  std::vector<std::int32_t> waiting;
  for (int batch = 0; batch < batches.size(); ++batch) {
    for (int position = 0; position < positions; ++position) {
      const std::size_t before = waiting.size();
      for (int lane = 0; lane < batches[batch].count; ++lane) {
        const std::size_t slot =
            static_cast<std::size_t>(batches[batch].elements[lane]) * positions + position;
        const std::int32_t node = numbering.element_nodes[slot];
        if (is_claimant[slot] && node < numbering.owned) waiting.push_back(node);
      }
      if (waiting.size() == before + batch_width) number_last(waiting, batch_width);
    }
    const std::size_t spare = waiting.size() % batch_width;
    std::rotate(waiting.begin(), waiting.end() - static_cast<std::ptrdiff_t>(spare), waiting.end());
    number_last(waiting, waiting.size() - spare);
  }
  number_last(waiting, waiting.size());
  return numbers;
}

}  // namespace

Space::Space(std::shared_ptr<const Mesh> mesh, int degree)
    : mesh_(std::move(mesh)), degree_(degree), hanging_(dimension(), degree) {
  const int positions = power(degree + 1, dimension());
  NodeNumbering numbering = mesh_->number_nodes(degree);
  distribution_ = Distribution(world(), numbering.owned, numbering.count);

  const std::vector<std::uint8_t> is_claimant = find_claimants(*mesh_, degree, numbering);
  const std::vector<std::int32_t> numbers =
      number_by_batch(batches(), numbering, is_claimant, positions);
  for (std::int32_t& node : numbering.element_nodes) node = numbers[node];
  for (Sharer& sharer : numbering.sharers) {
    for (std::int32_t& node : sharer.nodes) node = numbers[node];
  }

  map_ = NodeMap(batches(), numbering.element_nodes, positions);
  halo_ = Halo(world(), std::move(numbering.sharers));
  schedule_ = RangeSchedule(map_, batches().size(), halo_.shared_nodes(), stride());
  mark_sources(is_claimant, numbering.element_nodes);
}

// Ranks hold the elements in forest order, so among equal claims the lowest rank's is the first.
void Space::mark_sources(std::span<const std::uint8_t> is_claimant,
                         std::span<const std::int32_t> element_nodes) {
  const int positions = nodes_per_element();
  const auto claim = [&](int element, int position) {
    const double rank = rank_of_claim(*mesh_, degree_, element, position);
    return rank * world().size() + world().rank();
  };
  const auto for_claims = [&](auto visit) {
    std::size_t slot = 0;
    for (int element = 0; element < mesh_->element_count(); ++element) {
      for (int position = 0; position < positions; ++position, ++slot) {
        if (is_claimant[slot]) visit(element_nodes[slot], element, position);
      }
    }
  };
  std::vector<double> winners(nodes());
  for_claims(
      [&](int node, int element, int position) { winners[node] = claim(element, position); });
  halo_.exchange(winners, Reduction::min);

  sources_.resize(static_cast<std::size_t>(batches().size()) * positions);
  for_claims([&](int node, int element, int position) {
    if (winners[node] != claim(element, position)) return foreign_nodes_.push_back(node);
    const Seat seat = batches().seat(element);
    sources_[static_cast<std::size_t>(seat.batch) * positions + position] |= 1U << seat.lane;
  });
}

std::vector<std::int64_t> Space::global_numbers() const {
  std::vector<double> numbers(nodes());
  const auto first = static_cast<double>(node_cuts()[world().rank()]);
  std::iota(numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(owned()), first);
  halo_.exchange(numbers, Reduction::sum);
  return {numbers.begin(), numbers.end()};
}

}  // namespace weald::engine
