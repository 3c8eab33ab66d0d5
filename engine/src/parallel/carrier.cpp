#include "parallel/carrier.hpp"

#include <algorithm>
#include <limits>

#include "parallel/loss.hpp"

namespace weald::engine {
namespace {

class Pairwise final : public Carrier {
public:
  Pairwise(const World& world, const Route& route) : Carrier(Carriage::pairwise, world, route) {}

  void start() override {
    for (std::size_t k = 0; k < route_.ranks.size(); ++k) trade_with(k, sent_.data());
  }
};

/// One collective call on a communicator that has the route as its graph.
class Neighbourhood final : public Carrier {
public:
  Neighbourhood(const World& world, const Route& route)
      : Carrier(Carriage::neighborhood, world, route),
        counts_(route.ranks.size() + 1),
        places_(counts_.size()) {
    std::vector<int> ranks = route.ranks;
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

std::unique_ptr<Carrier> Carrier::create(Carriage method, const World& world, const Route& route) {
  switch (method) {
    case Carriage::neighborhood:
      return std::make_unique<Neighbourhood>(world, route);
    case Carriage::crystal_router:
      return make_crystal_router(world, route);
    case Carriage::one_sided:
      return make_one_sided(world, route);
    case Carriage::shared_memory:
      return make_shared_memory(world, route);
    default:
      return std::make_unique<Pairwise>(world, route);
  }
}

bool Carrier::reserve(std::size_t width) {
  width_ = width;
  sent_.resize(std::max({sent_.size(), route_.starts.back() * width, std::size_t{1}}));
  received_.resize(sent_.size());
  return true;
}

void Carrier::trade_with(std::size_t neighbour, const std::byte* outbox) {
  const std::size_t first = route_.starts[neighbour] * width_;
  const int rank = route_.ranks[neighbour];
  const int bytes = bytes_for(neighbour);
  MPI_Irecv(received_.data() + first, bytes, MPI_BYTE, rank, halo_tag, world_.communicator(),
            &requests_.emplace_back());
  MPI_Isend(outbox + first, bytes, MPI_BYTE, rank, halo_tag, world_.communicator(),
            &requests_.emplace_back());
  world_.effort().usage().count_message(bytes);
}

void Carrier::progress() {
  int done = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
}

void Carrier::finish() {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

// A bare exchange says nothing of how well a method overlaps with work. Pairwise messages do, so
// another must be clearly faster.
std::unique_ptr<Carrier> fastest_carrier(const World& world, const Route& route,
                                         std::size_t width) {
  constexpr int rounds = 9;
  constexpr double handicap = 1.2;
  std::unique_ptr<Carrier> fastest;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < carriage_names.size(); ++index) {
    std::unique_ptr<Carrier> carrier = Carrier::create(static_cast<Carriage>(index), world, route);
    if (!carrier->reserve(width)) continue;
    std::array<double, rounds> seconds{};
    for (double& taken : seconds) {
      const Stopwatch stopwatch;
      std::fill_n(carrier->outbox(), route.starts.back() * width, std::byte{});
      carrier->start();
      {
        const Effort::Pause pause(world.effort());
        carrier->finish();
      }
      carrier->release();
      taken = stopwatch.seconds();
    }
    std::ranges::sort(seconds);
    const double time = world.max(seconds[rounds / 2]) * (index == 0 ? 1 : handicap);
    if (time >= least) continue;
    least = time;
    fastest = std::move(carrier);
  }
  return fastest;
}

}  // namespace weald::engine
