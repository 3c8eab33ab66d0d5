#include "parallel/task_pool.hpp"

#include <exception>
#include <thread>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "parallel/current_error.hpp"
#include "parallel/stopwatch.hpp"

namespace weald::engine {

void FirstFailure::note(std::size_t task, const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (task >= task_) return;
  task_ = task;
  error_ = error;
}

struct TaskPool::Consumers {
  explicit Consumers(int threads)
      : limit(tbb::global_control::max_allowed_parallelism, threads), arena(threads) {}

  tbb::global_control limit;  // which also allows more threads than cores
  tbb::task_arena arena;
  tbb::task_group group;
};

TaskPool::TaskPool(int threads, Effort& effort)
    : effort_(&effort),
      threads_(threads),
      consumers_(threads > 1 ? std::make_unique<Consumers>(threads) : nullptr) {
  for (int thread = threads - 1; thread > 0; --thread) idle_threads_.push_back(thread);
}

TaskPool::~TaskPool() = default;

void TaskPool::expect_idle() const {
  if (is_running_) throw Error(Fault::defect, "a plugin started tasks from within a task.");
}

void TaskPool::run(std::size_t count, const Work& work, const std::function<void()>& poll) {
  expect_idle();
  const Effort::Pause pause(*effort_, false);
  was_used_ = is_running_ = true;
  work_ = &work;
  unfinished_ = count;
  for (Thread& thread : threads_) thread.drag.forget_excess();
  std::exception_ptr failure;
  const auto lead_and_wait = [&] {
    try {
      lead(poll);
    } catch (...) {
      failure = std::current_exception();
    }
    {
      const std::scoped_lock lock(mutex_);
      is_running_ = false;
    }
    if (consumers_) consumers_->group.wait();
  };
  consumers_ ? consumers_->arena.execute(lead_and_wait) : lead_and_wait();
  while (!queue_.empty()) queue_.pop();
  for (Thread& thread : threads_) effort_->add(std::exchange(thread.seconds, 0) / size());
  if (failure) std::rethrow_exception(failure);
}

void TaskPool::lead(const std::function<void()>& poll) {
  {
    const std::scoped_lock lock(mutex_);
    start_consumers();
  }
  while (unfinished_ > 0) {
    poll();
    if (const std::optional<std::size_t> task = pop(0)) {
      perform(*task, 0);
    } else {
      std::this_thread::yield();
    }
  }
}

void TaskPool::push(std::int64_t priority, std::size_t task) {
  const std::scoped_lock lock(mutex_);
  queue_.emplace(-priority, task);
  if (is_running_) start_consumers();
}

void TaskPool::start_consumers() {
  for (std::size_t started = 0; started < queue_.size() && !idle_threads_.empty(); ++started) {
    consumers_->group.run([this, thread = idle_threads_.back()] {
      while (const std::optional<std::size_t> task = pop(thread)) perform(*task, thread);
    });
    idle_threads_.pop_back();
  }
}

std::optional<std::size_t> TaskPool::pop(int thread) {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty() || !is_running_) {
    if (thread > 0) idle_threads_.push_back(thread);
    return std::nullopt;
  }
  const std::size_t task = queue_.top().second;
  queue_.pop();
  return task;
}

void TaskPool::perform(std::size_t task, int thread) {
  const double seconds = (*work_)(task, thread);
  threads_[thread].seconds += threads_[thread].drag.stretched(seconds, effort_->factor());
  --unfinished_;
}

void TaskPool::run_all(std::size_t count,
                       const std::function<void(std::size_t task, int thread)>& work,
                       const std::int32_t* priorities) {
  expect_idle();
  FirstFailure failure;
  const auto attempt = [&](std::size_t task, int thread) {
    const Stopwatch stopwatch;
    try {
      if (task < failure.task()) work(task, thread);
    } catch (...) {
      failure.note(task, current_error());
    }
    return stopwatch.seconds();
  };
  for (std::size_t task = 0; task < count; ++task) {
    push(priorities != nullptr ? priorities[task] : 0, task);
  }
  run(count, attempt);
  if (const std::optional<Error>& error = failure.error()) throw Error(*error);
}

}  // namespace weald::engine
