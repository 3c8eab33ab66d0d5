// The run as plugins reach it: what stands behind their `weald_run`.
#pragma once

#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <weald/abi/api.h>

#include "case/catalog.hpp"
#include "case/value.hpp"
#include "mesh/coarse_mesh.hpp"
#include "mesh/faces.hpp"
#include "observe/journal.hpp"
#include "observe/timers.hpp"
#include "parallel/task_pool.hpp"
#include "parallel/world.hpp"
#include "plugin/local_store.hpp"
#include "plugin/run_view.hpp"
#include "space/batch_loop.hpp"
#include "state/fields.hpp"
#include "state/registry.hpp"

namespace weald::engine {

/// A linear solve that the physics has announced.
struct DeclaredSolve {
  const Value* choice;
  int components;
};

struct Host {
  Host(const World& ranks, const Catalog& plugins, Journal& report, int threads = 1)
      : world(ranks),
        catalog(plugins),
        journal(report),
        folder(report.folder()),
        local_store(ranks, report.console()),
        tasks(threads, ranks.effort()) {}

  const World& world;
  const Catalog& catalog;
  Journal& journal;
  std::string folder;
  LocalStore local_store;
  TaskPool tasks;
  int planned_ranks = 0;   ///< see weald_world_api
  bool is_doomed = false;  ///< by a drill, to die midway through what it is doing
  RunView view{*this, world};
  std::vector<DeclaredSolve> solves;
  Timers timers{world};
  std::optional<CoarseMesh> coarse;
  int degree = 0;
  Registry state;
  Fields fields;
  std::function<double()> time = [] { return 0.0; };  ///< of the state, for derived fields
  std::optional<BatchLoop> batch_loop;  ///< of the present space, once a plugin has asked
  std::optional<Faces> known_faces;     ///< likewise
  std::vector<double> element_seconds;  ///< that plugins have reported in this step

  const Mesh& mesh() const {
    if (!state.space()) {
      throw Error(Fault::defect, "a plugin asked for elements before its first rebuild().");
    }
    return state.space()->mesh();
  }
  const Space::Pointer& space() const {
    mesh();
    if (!state.space()->has_nodes()) {
      throw Error(Fault::defect, "a plugin asked for the continuous space, which a run of ",
                  "discontinuous state builds only if some plugin registers a vector.");
    }
    return state.space();
  }
  /// Collective, the first time after a rebuild.
  const Faces& faces() { return known_faces ? *known_faces : known_faces.emplace(mesh()); }

  /// Drops what was derived from the elements that were here before.
  void forget_elements() {
    batch_loop.reset();
    known_faces.reset();
    element_seconds.assign(mesh().element_count(), 0);
  }

  void pass_midway() const {
    if (is_doomed) static_cast<void>(std::raise(SIGKILL));
  }

  weald_run* handle() { return view.handle(); }
};

/// Every table of the C boundary.
const weald_api& engine_api();

}  // namespace weald::engine
