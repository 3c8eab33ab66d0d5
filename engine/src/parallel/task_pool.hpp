// A rank's threads, which take tasks from one queue by their priority.
//
// The engine's own thread is thread 0, and the only one that calls MPI. It looks after the messages
// between its tasks, so no core is given up to that. The others are consumers on oneTBB, which are
// started when there is work and end when there is none.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include <weald/error.hpp>

#include "parallel/effort.hpp"

namespace weald::engine {

/// Of the tasks that fail, keeps the lowest, so that the message does not depend on the threads.
class FirstFailure {
public:
  static constexpr std::size_t none = -1;

  /// Any thread may call these two.
  void note(std::size_t task, const Error& error);
  std::size_t task() const { return task_; }

  const std::optional<Error>& error() const { return error_; }

private:
  std::mutex mutex_;
  std::atomic<std::size_t> task_ = none;
  std::optional<Error> error_;
};

class TaskPool {
public:
  /// It must not throw. Returns the seconds that it has worked.
  using Work = std::function<double(std::size_t task, int thread)>;

  /// The time of the tasks, over the number of threads, counts as the rank's `effort`.
  TaskPool(int threads, Effort& effort);
  TaskPool(const TaskPool&) = delete;
  TaskPool& operator=(const TaskPool&) = delete;
  ~TaskPool();

  int size() const { return static_cast<int>(threads_.size()); }
  bool was_used() const { return was_used_; }

  /// Returns when `count` tasks have run. They are pushed before, or by tasks, or by `poll`, which
  /// thread 0 calls before each of its tasks and while it has none.
  void run(std::size_t count, const Work& work, const std::function<void()>& poll = [] {});
  /// From any thread. Of equal priorities, the lowest task goes first.
  void push(std::int64_t priority, std::size_t task);

  /// Tasks that do not depend on each other, and may throw. `priorities` may be null.
  void run_all(std::size_t count, const std::function<void(std::size_t task, int thread)>& work,
               const std::int32_t* priorities);

private:
  struct Consumers;
  struct alignas(64) Thread {
    Drag drag;
    double seconds = 0;
  };
  using Entry = std::pair<std::int64_t, std::size_t>;  // the priority negated, and the task

  void lead(const std::function<void()>& poll);
  void expect_idle() const;
  /// Under the mutex.
  void start_consumers();
  /// A consumer that finds nothing has thereby ended.
  std::optional<std::size_t> pop(int thread);
  void perform(std::size_t task, int thread);

  Effort* effort_;
  std::vector<Thread> threads_;
  std::unique_ptr<Consumers> consumers_;  // null with one thread
  const Work* work_ = nullptr;
  bool was_used_ = false;
  std::atomic<std::size_t> unfinished_ = 0;

  std::mutex mutex_;  // of the rest
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::vector<int> idle_threads_;
  bool is_running_ = false;
};

}  // namespace weald::engine
