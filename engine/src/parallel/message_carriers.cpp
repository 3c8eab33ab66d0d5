// The carriers that send each neighbour its items directly.
#include <utility>
#include <vector>

#include "parallel/carriers.hpp"
#include "parallel/loss.hpp"

namespace weald::engine {
namespace {

class Pairwise final : public Carrier {
public:
  Pairwise(const World& world, Route route)
      : Carrier(Carriage::pairwise, world, std::move(route)) {}

  void start() override {
    for (std::size_t k = 0; k < route_.ranks.size(); ++k) trade_with(k, sent_.data());
  }
};

/// One collective call on a communicator that has the route as its graph.
class Neighbourhood final : public Carrier {
public:
  Neighbourhood(const World& world, Route route)
      : Carrier(Carriage::neighborhood, world, std::move(route)),
        counts_(route_.ranks.size() + 1),
        places_(counts_.size()) {
    std::vector<int> ranks = route_.ranks;
    const int degree = static_cast<int>(ranks.size());
    ranks.push_back(0);  // Open MPI refuses a null array, even an empty one.
    MPI_Dist_graph_create_adjacent(world.communicator(), degree, ranks.data(), MPI_UNWEIGHTED,
                                   degree, ranks.data(), MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph_);
    loss::watch(graph_);
  }
  ~Neighbourhood() override { loss::release(graph_); }

  void start() override {
    for (std::size_t k = 0; k < route_.ranks.size(); ++k) {
      counts_[k] = bytes_for(k);
      places_[k] = message_count(route_.starts[k] * width_);
      world_.effort().usage().count_message(counts_[k]);
    }
    MPI_Ineighbor_alltoallv(sent_.data(), counts_.data(), places_.data(), MPI_BYTE,
                            received_.data(), counts_.data(), places_.data(), MPI_BYTE, graph_,
                            &requests_.emplace_back());
  }

private:
  std::vector<int> counts_, places_;
  MPI_Comm graph_ = MPI_COMM_NULL;
};

}  // namespace

std::unique_ptr<Carrier> make_pairwise(const World& world, Route route) {
  return std::make_unique<Pairwise>(world, std::move(route));
}

std::unique_ptr<Carrier> make_neighbourhood(const World& world, Route route) {
  return std::make_unique<Neighbourhood>(world, std::move(route));
}

}  // namespace weald::engine
