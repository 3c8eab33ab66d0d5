// Nested timers: a tree of call paths on each rank. MPI_Pcontrol tells a profiler of MPI calls
// where each begins, with level 1 and its name, and where it ends, with level -1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "observe/json.hpp"
#include "parallel/stopwatch.hpp"
#include "parallel/world.hpp"

namespace weald::engine {

class Timers {
public:
  /// Times its own life.
  class Scope {
  public:
    Scope(Timers& timers, std::string_view name) : timers_(timers) { timers.start(name); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { timers_.stop(); }

  private:
    Timers& timers_;
  };

  explicit Timers(const World& world) : world_(world) {}

  void start(std::string_view name);
  void stop();

  // Each is collective, has the root's names, and is as docs/formats.md describes the event.

  /// The call paths, with their finished calls.
  Json tree() const;
  Json kernels() const;
  /// How many exchanges each method of gather-scatter has carried.
  Json exchanges() const;

private:
  struct Node {
    std::string name;
    std::size_t parent = 0;
    std::vector<std::size_t> children;
    std::int64_t calls = 0;
    double seconds = 0;
    Stopwatch running;
    Traffic traffic{};
    Traffic at_start{};
  };

  std::string path(std::size_t node) const;

  const World& world_;
  std::vector<Node> nodes_{1};  // a parent comes before its children, and the first has no name
  std::size_t current_ = 0;
};

}  // namespace weald::engine
