// Passes over the elements as tasks that overlap with their messages: enclave tasking (Charrier,
// Hazelwood and Weinzierl 2018). <weald/tasks.hpp> has the contract.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <weald/abi/tasks.h>

#include "mesh/faces.hpp"
#include "parallel/task_pool.hpp"

namespace weald::engine {

enum class Tasking : std::uint8_t { enclave = WEALD_ENCLAVE, loops = WEALD_LOOPS };

/// An exchange of sides or of elements.
struct FaceExchange {
  Exchange exchange;
  int per_element;  ///< records
};

struct Stage {
  std::function<void(std::span<const std::int32_t> elements, int thread)> work;
  std::vector<FaceExchange*> shares;
};

class Traversal {
public:
  /// `groups` may be null.
  Traversal(const World& world, const Faces& faces, Tasking tasking, int grain,
            const std::int32_t* groups);

  /// Collective. Adds the time that each element takes to `seconds`.
  void run(TaskPool& pool, std::span<const Stage> stages, std::span<double> seconds) const;

private:
  class Pass;

  /// Where an element lies. The first two make up the skeleton.
  enum class Region : std::uint8_t { rank_boundary, refinement_boundary, enclave };

  /// The elements of one task in each stage.
  struct Bundle {
    Region region;
    int distance;  // in bundles, to the boundary of the rank
    std::vector<std::int32_t> elements;
    std::vector<std::int32_t> neighbours;  // the bundles across its faces, and itself
  };

  /// An exchange that is under way.
  struct Transfer {
    FaceExchange* share;
    std::size_t stage;
    bool has_released = false;
  };

  /// What a pass keeps count of. It outlives the pass, so that the next need not allocate.
  struct Ledger {
    std::vector<Transfer> transfers;
    std::vector<std::atomic<int>> awaited;              // by each task
    std::vector<std::atomic<std::size_t>> stages_done;  // of each bundle
  };

  static Region region_of(const Faces& faces, int element);
  void connect(const Faces& faces);
  void measure_distances();

  const World* world_;
  Tasking tasking_;
  std::vector<Bundle> bundles_;
  std::vector<std::int32_t> bundle_of_;  // each element
  mutable Ledger ledger_;
};

}  // namespace weald::engine
