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
#include "observe/journal.hpp"
#include "observe/timers.hpp"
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
  Host(const World& ranks, const Catalog& plugins, Journal& report)
      : world(ranks),
        catalog(plugins),
        journal(report),
        folder(report.folder()),
        local_store(ranks, report.console()) {}

  const World& world;
  const Catalog& catalog;
  Journal& journal;
  std::string folder;
  LocalStore local_store;
  int planned_ranks = 0;   ///< see weald_world_api
  bool is_doomed = false;  ///< by a drill, to die midway through what it is doing
  RunView view{*this, world};
  std::vector<DeclaredSolve> solves;
  Timers timers;
  std::optional<CoarseMesh> coarse;
  int degree = 0;
  Registry state;
  Fields fields;
  std::function<double()> time = [] { return 0.0; };  ///< of the state, for derived fields
  std::optional<BatchLoop> batch_loop;  ///< of the present space, once a plugin has asked

  const Space::Pointer& space() const {
    if (!state.space()) {
      throw Error(Fault::defect, "a plugin asked for elements before its first rebuild().");
    }
    return state.space();
  }
  const Mesh& mesh() const { return space()->mesh(); }

  void pass_midway() const {
    if (is_doomed) static_cast<void>(std::raise(SIGKILL));
  }

  weald_run* handle() { return view.handle(); }
};

/// Every table of the C boundary.
const weald_api& engine_api();

}  // namespace weald::engine
