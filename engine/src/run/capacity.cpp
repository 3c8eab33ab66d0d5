#include "run/capacity.hpp"

#include <fstream>
#include <iomanip>
#include <limits>

#include "plugin/assessment.hpp"

namespace weald::engine {
namespace {

// Fitted to the peaks of runs at several degrees.
constexpr double bytes_per_process = 45e6;
constexpr double bytes_per_element = 3000;  // the forest, and multigrid's coarsest level
constexpr double bytes_per_element_node = 12;

int ranks_on_this_node(const World& world) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(world.communicator(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int size = 1;
  MPI_Comm_size(node, &size);
  MPI_Comm_free(&node);
  return size;
}

std::string gibibytes(double bytes) {
  return concat(std::setprecision(3), bytes / (1 << 30), " GiB");
}

}  // namespace

Capacity::Capacity(const Problem& problem, int ranks)
    : nodes_per_element_(problem.unknowns_per_element()),
      ranks_(ranks),
      available_(machine_bytes()) {
  const Instance<weald_physics_calls>& physics = problem.physics();
  const int dimension = problem.coarse().dimension();
  double bytes_per_node = 0;
  physics.call(&weald_physics_calls::bytes_per_node, &bytes_per_node);
  bytes_per_element_ = bytes_per_element / (dimension == 2 ? 3 : 1) +
                       (problem.is_discontinuous() ? 0 : bytes_per_element_node) *
                           power(problem.degree() + 1, dimension) +
                       bytes_per_node * nodes_per_element_;
}

Capacity::Capacity(const Problem& problem, const World& world) : Capacity(problem, world.size()) {
  available_ = world.sum(available_ / ranks_on_this_node(world));
}

double Capacity::bytes_for(double elements) const {
  return ranks_ * bytes_per_process + elements * bytes_per_element_;
}

std::string Capacity::objection(double elements) const {
  const std::string count = concat(std::setprecision(12), elements, " elements");
  if (elements * bytes_per_element_ > available_) {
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
    if (is_limited && own > 0 && elements * bytes_per_element_ + bytes > available_) {
      choice->fail("with this solver the run needs about ", gibibytes(bytes_for(elements) + bytes),
                   " of memory, and there are ", gibibytes(available_),
                   ". Choose cg with multigrid, or use more nodes.");
    }
  }
  return bytes;
}

// getrusage would count the launcher's memory too, which it inherits across exec.
double peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) break;
  }
  return 1024 * kibibytes;
}

}  // namespace weald::engine
