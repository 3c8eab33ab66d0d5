#include "sizing.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>

namespace substructures {
namespace {

/// The rest is for the mesh, the vectors and the system.
constexpr double share_of_memory_for_factors = 0.8;

[[noreturn]] void refuse_size(const weald::Options& culprit, double bytes, double available,
                              const std::string& remedy) {
  constexpr double gibibyte = 1 << 30;
  culprit.fail(std::setprecision(3), "the factorisation needs about ", bytes / gibibyte,
               " GiB of memory on one node, which has ", available / gibibyte, " GiB. ", remedy);
}

/// A low estimate for one subdomain: that of a square or a cube, or of its elements' dense factors.
double factor_bytes(double nodes, const weald::Outline& system) {
  const double dissected =
      system.dimension == 2 ? 4.5 * std::log2(nodes + 1) : 20 * std::cbrt(nodes);
  const double condensed = 0.4 * std::pow(system.degree + 2.0, system.dimension);
  return sizeof(double) * nodes * std::max(dissected, condensed);
}

}  // namespace

double stretches_of(double nodes, const weald::Outline& system) {
  double elements = 1;
  while (elements * std::pow(system.degree, system.dimension) < nodes)
    elements *= 1 << system.dimension;
  return std::ceil(system.elements / elements);
}

void expect_enough_elements(const weald::Options& options, const std::string& key,
                            const weald::Outline& system) {
  if (!options.has(key) || static_cast<double>(options.integer(key)) <= system.most_elements)
    return;
  const auto most = static_cast<std::int64_t>(system.most_elements);
  options[key].fail("there are more ", key, " (", options.integer(key),
                    ") than the mesh has elements (", most, "). Choose at most ", most,
                    ", or leave \"", key, "\" out.");
}

void expect_room(const weald::Options& culprit, const weald::Operator& op, double bytes,
                 const std::string& remedy) {
  const weald::World world = op.context().world();
  const std::vector<double> all =
      world.gather_all(std::vector<double>{bytes, weald::Outline(op).machine_bytes});
  std::map<int, double> needs;
  for (int rank = 0; rank < world.size(); ++rank) needs[world.node_of(rank)] += all[2 * rank];
  for (const auto& [node, needed] : needs) {
    const double available = all[2 * node + 1];
    if (available > 0 && needed > share_of_memory_for_factors * available) {
      refuse_size(culprit, needed, available, remedy);
    }
  }
}

void describe_subdomains(weald::Schema& schema) {
  schema
      .integer(
          "subdomains",
          "Equal stretches of the space-filling curve, counted over the whole mesh. By default "
          "there are at least 16, of 300 to 2400 nodes each where the mesh allows.")
      .at_least(1)
      .optional();
}

// Larger subdomains cost more for each node, and more of them make the root's coarse problem dear.
std::int64_t subdomain_count(const weald::Options& options, const weald::Outline& system) {
  if (options.has("subdomains")) return options.integer("subdomains");
  constexpr double fewest = 16;
  const double most = system.dimension == 2 ? 65536 : 8192;
  double count = std::max(stretches_of(300, system), std::min(fewest, system.elements));
  while (count > most) count = std::ceil(count / (1 << system.dimension));
  return static_cast<std::int64_t>(std::max(count, 1.0));
}

weald::Traits assess_subdomains(const weald::Options& options, const weald::Outline& system) {
  weald::Traits traits;
  traits.needs_elements = 1;
  if (system.is_matrix != 0) return traits;
  expect_enough_elements(options, "subdomains", system);
  const double count = std::min(static_cast<double>(subdomain_count(options, system)),
                                std::max(system.elements, 1.0));
  const double each = factor_bytes(system.nodes / count, system);
  if (system.machine_bytes > 0 && each > system.machine_bytes) {
    refuse_size(options.has("subdomains") ? options["subdomains"] : options, each,
                system.machine_bytes, "Choose more subdomains, or cg with multigrid.");
  }
  traits.bytes = count * each;
  return traits;
}

}  // namespace substructures
