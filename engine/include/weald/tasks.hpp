// Work for the threads of `weald run -t`: lists of tasks, and passes over the elements that overlap
// with their messages (enclave tasking: Charrier, Hazelwood and Weinzierl 2018).
//
// A task is told its thread, from 0 to Tasks::thread_count() - 1. Keep scratch space, and each
// Formula and Sampler, for each thread. A task may read the mesh and blocks, and may
// throw. It sends no message and starts no timer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <vector>

#include <weald/abi/tasks.h>
#include <weald/faces.hpp>
#include <weald/options.hpp>
#include <weald/schema.hpp>

namespace weald {

namespace detail {
inline const weald_tasks_api& tasks_api() { return extension<weald_tasks_api>(WEALD_TASKS); }
}  // namespace detail

class Tasks {
public:
  explicit Tasks(const Context& context) : run_(context.handle()) {}

  /// Known from the start.
  int thread_count() const { return detail::tasks_api().thread_count(run_); }

  /// Calls `work(task, thread)` for each task below `count`, those of the highest `priorities`
  /// first. Throws, on this rank alone, what the lowest task that failed threw.
  template <class Work>
  void run(std::size_t count, Work work, const std::int32_t* priorities = nullptr) const {
    const weald_task_list list{sizeof list, count, priorities,
                               detail::call_back<Work, std::size_t, std::int32_t>, &work};
    detail::check(detail::tasks_api().run_tasks(run_, &list));
  }

private:
  weald_run* run_;
};

enum class Tasking {
  /// The skeleton, at the boundaries of ranks and of refinement, goes first. The enclaves within it
  /// fill the time while its messages travel, and no stage waits for the whole of the last.
  enclave = WEALD_ENCLAVE,
  /// A parallel loop for each stage, and then a wait for its messages.
  loops = WEALD_LOOPS,
};

/// The options `tasking` and `exchange` of a physics.
struct Scheduling {
  static void describe(Schema& schema) {
    schema
        .choice("tasking",
                "How threads share a step. `enclave` does the elements at the boundaries of ranks "
                "and of refinement first, and the rest while messages travel. `loops` waits after "
                "each pass. The result has the same bits.",
                {"enclave", "loops"})
        .otherwise("enclave");
    schema
        .choice("exchange",
                "How faces travel between ranks: as one message for each rank (`aggregate`), as "
                "soon as they are ready (`immediate`), or in pieces that each post a receive "
                "(`symmetric`). The result has the same bits.",
                {"aggregate", "immediate", "symmetric"})
        .otherwise("aggregate");
  }

  explicit Scheduling(const Options& options)
      : tasking(options.text("tasking") == "loops" ? Tasking::loops : Tasking::enclave),
        exchanger(options.text("exchange") == "immediate"   ? Exchanger::immediate
                  : options.text("exchange") == "symmetric" ? Exchanger::symmetric
                                                            : Exchanger::aggregate) {}

  Tasking tasking;
  Exchanger exchanger;
};

/// One pass over the elements.
struct Stage {
  using Shares = std::array<SharedValues*, 8>;

  /// A lambda that captures at most two references costs no allocation.
  std::function<void(Span<const std::int32_t> elements, int thread)> work;
  /// What it writes that later stages read of ghosts; the rest are null. Each may stand in one
  /// stage of a run, and its ghosts' values are undefined up to and in that stage.
  Shares shares = {};
};

/// Shares the elements among tasks. Make it anew in each rebuild().
class Traversal {
public:
  /// Collective. A task has at most `grain` elements, in rising order. Aim at 20 microseconds or
  /// more of work. If `groups` has a number for each element, those of a task have the same. The
  /// tasks depend on the mesh and its partition, and never on the tasking or the threads.
  Traversal(const Context& context, Tasking tasking, int grain,
            const std::vector<std::int32_t>& groups = {}) {
    const weald_traversal_plan plan{sizeof plan, static_cast<int>(tasking), grain,
                                    groups.empty() ? nullptr : groups.data()};
    weald_traversal* traversal = nullptr;
    detail::check(detail::tasks_api().create_traversal(context.handle(), &plan, &traversal));
    traversal_ = {traversal, detail::tasks_api().destroy_traversal};
  }

  /// Collective. An element enters a stage once it and all across its faces have left the one
  /// before, and what they shared has arrived. So a stage may write what belongs to its elements,
  /// and read what their neighbours do not write in the same stage. Work that keeps to this gives
  /// the same bits under any tasking, exchanger and number of threads.
  ///
  /// If work throws, later stages may be skipped, and every rank throws the error of the earliest
  /// stage. The time of each task counts as the cost of its elements.
  void run(Span<const Stage> stages) const {
    exchanges_.resize(stages.size());
    records_.clear();
    for (const Stage& stage : stages) {
      Exchanges& handles = exchanges_[records_.size()];
      std::size_t count = 0;
      for (const SharedValues* values : stage.shares) {
        if (values != nullptr) handles[count++] = values->handle();
      }
      records_.push_back({work_on, const_cast<Stage*>(&stage), count, handles.data()});
    }
    detail::check(
        detail::tasks_api().run_stages(traversal_.get(), records_.data(), records_.size()));
  }
  void run(std::initializer_list<Stage> stages) const {
    run(Span<const Stage>(stages.begin(), stages.size()));
  }

private:
  using Exchanges = std::array<weald_exchange*, std::tuple_size_v<Stage::Shares>>;

  static weald_status work_on(void* stage, const std::int32_t* elements, std::size_t count,
                              std::int32_t thread) {
    return detail::guard([&] { static_cast<Stage*>(stage)->work({elements, count}, thread); });
  }

  std::unique_ptr<weald_traversal, void (*)(weald_traversal*)> traversal_{nullptr, nullptr};
  // Kept between runs for their room.
  mutable std::vector<Exchanges> exchanges_;
  mutable std::vector<weald_stage> records_;
};

}  // namespace weald
