// A thread that works through a queue of bounded size.
//
// Internal: it may change in any release.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace weald::detail {

/// Its jobs run in order, and may not call the engine. Those after a failed one are dropped.
class Spool {
public:
  Spool() = default;
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool() { close(); }

  /// For good. Drops the jobs that have not begun.
  void close() {
    if (!thread_.joinable()) return;
    {
      const std::scoped_lock lock(mutex_);
      is_closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  /// The job holds `bytes`. This first waits until all of them would hold at most `limit`, or until
  /// there is no other.
  void add(std::function<void()> job, std::size_t bytes = 0, std::size_t limit = 0) {
    if (!thread_.joinable()) thread_ = std::thread([this] { work(); });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return bytes == 0 || held_ == 0 || held_ + bytes <= limit; });
    jobs_.push_back({std::move(job), bytes});
    held_ += bytes;
    changed_.notify_all();
  }

  bool is_idle() const {
    const std::scoped_lock lock(mutex_);
    return jobs_.empty();
  }

  /// Waits for all jobs, and throws what one of them has thrown.
  void drain() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return jobs_.empty(); });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

private:
  struct Job {
    std::function<void()> work;
    std::size_t bytes;
  };

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return is_closing_ || !jobs_.empty(); });
      if (is_closing_) return;
      std::function<void()> job = std::move(jobs_.front().work);
      std::exception_ptr failure = failure_;
      lock.unlock();
      try {
        if (!failure) job();
      } catch (...) {
        failure = std::current_exception();
      }
      job = nullptr;
      lock.lock();
      failure_ = failure;
      held_ -= jobs_.front().bytes;
      jobs_.pop_front();
      changed_.notify_all();
    }
  }

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;  // the first stays until it is done
  std::size_t held_ = 0;
  std::exception_ptr failure_;
  bool is_closing_ = false;
  std::thread thread_;
};

}  // namespace weald::detail
