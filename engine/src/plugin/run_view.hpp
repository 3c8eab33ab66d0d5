// What a `weald_run` points to: the host, as seen by all of its ranks or by a few.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include <weald/abi/handles.h>

#include "parallel/world.hpp"

namespace weald::engine {

struct Host;

class RunView {
public:
  RunView(Host& host, const World& world) : host_(host), world_(world) {}

  static RunView& of(weald_run* handle) { return *reinterpret_cast<RunView*>(handle); }
  weald_run* handle() { return reinterpret_cast<weald_run*>(this); }

  Host& host() const { return host_; }
  const World& world() const { return world_; }

  /// Collective. That of `count` evenly spaced ranks, or null on the others.
  RunView* narrowed(std::int64_t count) {
    if (count >= world_.size()) return this;
    const std::int64_t group = ((world_.rank() + 1) * count - 1) / world_.size();
    const bool is_member = group * world_.size() / count == world_.rank();
    const auto [entry, is_new] = subsets_.try_emplace(count);
    Subset& subset = entry->second;
    if (is_new) {
      auto part = std::make_unique<World>(world_.communicator(), is_member ? 0 : 1);
      if (!is_member) return nullptr;
      subset.view = std::make_unique<RunView>(host_, *part);
      subset.world = std::move(part);
    }
    return subset.view.get();
  }

private:
  struct Subset {
    std::unique_ptr<World> world;
    std::unique_ptr<RunView> view;
  };

  Host& host_;
  const World& world_;
  std::map<std::int64_t, Subset> subsets_;  // kept, since solvers come and go
};

}  // namespace weald::engine
