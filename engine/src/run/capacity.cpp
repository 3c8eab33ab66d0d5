#include "run/capacity.hpp"

#include <algorithm>
#include <iomanip>
#include <limits>
#include <thread>

#include "mesh/mesh.hpp"
#include "parallel/memory.hpp"
#include "plugin/assessment.hpp"

namespace weald::engine {
namespace {

// Fitted to the peaks of runs at several degrees.
constexpr double bytes_per_process = 45e6;
constexpr double bytes_per_element = 1800;  // the forest, and multigrid's coarsest level

/// Nodes that elements share need numbers. A curved element has coordinates, and each operator and
/// level keeps a metric for it.
double bytes_per_element_node(const Problem& problem) {
  const double curved = curved_share(problem.coarse()) * problem.coarse().dimension();
  if (problem.is_discontinuous()) return 30 * curved;
  return 12 + (problem.is_steady() ? 40 : 60) * curved;
}

/// Every rank holds each tree's neighbours and its shape. Finding the neighbours takes the most.
double bytes_per_tree(int dimension, int order, bool while_connecting) {
  const double links = (while_connecting ? 900 : 500) / (dimension == 2 ? 2.5 : 1);
  return links + sizeof(Point) * power(order + 1, dimension);
}

}  // namespace

void expect_room_for_trees(const World& world, const weald_trees& trees, const Value& mesh) {
  const double bytes = trees.count * bytes_per_tree(trees.dimension, trees.order, true);
  const double available = world.min(rank_bytes(world));
  if (bytes <= available) return;
  mesh.fail(trees.count, " trees need about ", gibibytes(bytes),
            " of memory on every rank, and one has ", gibibytes(available),
            ". Use fewer trees and raise \"level\", or put fewer ranks on a node.");
}

Capacity::Capacity(const Problem& problem, int ranks)
    : nodes_per_element_(problem.unknowns_per_element()),
      ranks_(ranks),
      ranks_at_hand_(std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, ranks)),
      available_(std::min(machine_bytes(), ranks * process_bytes())) {
  const Instance<weald_physics_calls>& physics = problem.physics();
  const int dimension = problem.coarse().dimension();
  double bytes_per_node = 0;
  physics.call(&weald_physics_calls::bytes_per_node, &bytes_per_node);
  bytes_per_element_ = bytes_per_element / (dimension == 2 ? 2 : 1) +
                       bytes_per_element_node(problem) * power(problem.degree() + 1, dimension) +
                       bytes_per_node * nodes_per_element_;
  bytes_of_trees_ = bytes_per_tree(dimension, problem.coarse().order(), false) *
                    problem.coarse().topology().tree_count;
}

Capacity::Capacity(const Problem& problem, const World& world) : Capacity(problem, world.size()) {
  ranks_at_hand_ = ranks_;
  available_ = world.sum(rank_bytes(world));
}

double Capacity::bytes_for(double elements) const {
  return ranks_ * (bytes_per_process + bytes_of_trees_) + elements * bytes_per_element_;
}

bool Capacity::fits(double elements, double more_bytes) const {
  return ranks_at_hand_ * bytes_of_trees_ + elements * bytes_per_element_ + more_bytes <=
         available_;
}

std::string Capacity::objection(double elements) const {
  const std::string count = concat(std::setprecision(12), elements, " elements");
  if (!fits(elements)) {
    return concat(count, " need about ", gibibytes(bytes_for(elements)),
                  " of memory, and there are ", gibibytes(available_),
                  ". Use more nodes, fewer levels or a lower degree.");
  }
  // A rank numbers its nodes with 32 bits, and also holds some of its neighbours'.
  if (elements * nodes_per_element_ / ranks_ > 0.25 * std::numeric_limits<std::int32_t>::max()) {
    return concat(count, " are too many for the memory layout of ", ranks_,
                  " ranks. Use more ranks.");
  }
  return {};
}

double Capacity::assess_solves(Problem& problem, double elements, bool is_limited) const {
  Host& host = problem.host();
  double most_elements = elements;
  if (const Value* adapt = problem.root().find("adapt")) {
    most_elements = adapt->has("max_elements") ? std::max(elements, adapt->number("max_elements"))
                                               : std::numeric_limits<double>::infinity();
  }
  double bytes = 0;
  for (const auto& [choice, components] : host.solves) {
    const weald_outline system{.size = sizeof system,
                               .dimension = host.coarse->dimension(),
                               .degree = host.degree,
                               .components = components,
                               .is_matrix = 0,
                               .elements = elements,
                               .most_elements = most_elements,
                               .nodes = elements * nodes_per_element_,
                               .machine_bytes = is_limited ? machine_bytes() : 0};
    const double own = assess(host.handle(), *choice, system).bytes;
    bytes += own;
    if (is_limited && own > 0 && !fits(elements, bytes)) {
      choice->fail("with this solver the run needs about ", gibibytes(bytes_for(elements) + bytes),
                   " of memory, and there are ", gibibytes(available_),
                   ". Choose cg with multigrid, or use more nodes.");
    }
  }
  return bytes;
}

}  // namespace weald::engine
