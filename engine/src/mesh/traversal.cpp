#include "mesh/traversal.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <utility>

#include "parallel/stopwatch.hpp"

namespace weald::engine {
namespace {

constexpr int unreachable = std::numeric_limits<int>::max() / 2;

}  // namespace

/// One run through the stages. A task is one stage of one bundle.
class Traversal::Pass {
public:
  Pass(const Traversal& traversal, TaskPool& pool, std::span<const Stage> stages,
       std::span<double> seconds)
      : traversal_(traversal),
        bundles_(traversal.bundles_),
        pool_(pool),
        stages_(stages),
        seconds_(seconds),
        transfers_(traversal.ledger_.transfers),
        awaited_(traversal.ledger_.awaited),
        stages_done_(traversal.ledger_.stages_done) {}

  void run_as_loops() {
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      for (std::size_t bundle = 0; bundle < bundles_.size(); ++bundle) {
        pool_.push(0, task_of(stage, bundle));
      }
      pool_.run(bundles_.size(), [&](std::size_t task, int thread) { return work(task, thread); });
      for (FaceExchange* share : stages_[stage].shares) {
        share->exchange.open();
        share->exchange.advance();
      }
      for (FaceExchange* share : stages_[stage].shares) share->exchange.close();
    }
  }

  void run_as_enclaves() {
    const std::size_t count = stages_.size() * bundles_.size();
    if (awaited_.size() < count) awaited_ = std::vector<std::atomic<int>>(count);
    for (std::atomic<std::size_t>& done : stages_done_) done.store(0, std::memory_order_relaxed);
    transfers_.clear();
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      for (FaceExchange* share : stages_[stage].shares) {
        share->exchange.open();
        transfers_.push_back({share, stage});
      }
    }
    for (std::size_t task = 0; task < count; ++task) {
      awaited_[task].store(prerequisites(task), std::memory_order_relaxed);
      if (stage_of(task) == 0) pool_.push(priority(task), task);
    }
    const auto work_and_release = [&](std::size_t task, int thread) {
      const double seconds = work(task, thread);
      const std::size_t next = stage_of(task) + 1;
      stages_done_[task % bundles_.size()].store(next, std::memory_order_release);
      for (const std::int32_t bundle : bundle_of(task).neighbours) release(next, bundle);
      return seconds;
    };
    pool_.run(count, work_and_release, [&] { move_messages(); });
    // Closing one must not keep a neighbour waiting for another.
    for (const Transfer& transfer : transfers_) transfer.share->exchange.advance();
    for (const Transfer& transfer : transfers_) transfer.share->exchange.close();
  }

  /// Collective. A later failure may only follow from the values that an earlier one left.
  void agree_on_failure(const World& world) const {
    const std::size_t mine = failure_.error() ? stage_of(failure_.task()) : stages_.size();
    const auto earliest = static_cast<std::size_t>(world.min(static_cast<double>(mine)));
    if (earliest == stages_.size()) return;
    if (const auto error = world.first_error(mine == earliest ? failure_.error() : std::nullopt)) {
      throw Error(*error);
    }
  }

private:
  std::size_t task_of(std::size_t stage, std::size_t bundle) const {
    return stage * bundles_.size() + bundle;
  }
  std::size_t stage_of(std::size_t task) const { return task / bundles_.size(); }
  const Bundle& bundle_of(std::size_t task) const { return bundles_[task % bundles_.size()]; }

  // After a failure the tasks still pass, so that every message is sent.
  double work(std::size_t task, int thread) {
    if (task > failure_.task()) return 0;
    const std::vector<std::int32_t>& elements = bundle_of(task).elements;
    const Stopwatch stopwatch;
    try {
      stages_[stage_of(task)].work(elements, thread);
    } catch (...) {
      failure_.note(task, current_error());
    }
    const double seconds = stopwatch.seconds();
    const double each = seconds / static_cast<double>(elements.size());
    for (const std::int32_t element : elements) seconds_[element] += each;
    return seconds;
  }

  int prerequisites(std::size_t task) const {
    if (stage_of(task) == 0) return 0;
    const Bundle& bundle = bundle_of(task);
    const std::size_t messages =
        bundle.region == Region::rank_boundary ? stages_[stage_of(task) - 1].shares.size() : 0;
    return static_cast<int>(bundle.neighbours.size() + messages);
  }

  /// First what a message waits for, and then the rest of the skeleton. In the enclaves a later
  /// stage goes first, while its elements are still in cache.
  std::int64_t priority(std::size_t task) const {
    const auto stage = static_cast<std::int64_t>(stage_of(task));
    const std::int64_t stages = std::ssize(stages_);
    const Bundle& bundle = bundle_of(task);
    const std::int64_t reach = stage + bundle.distance;
    if (!transfers_.empty() && std::cmp_less_equal(reach, transfers_.back().stage)) {
      return 2 * stages - reach;
    }
    return stage == 0 && bundle.region != Region::enclave ? stages : stage;
  }

  void release(std::size_t stage, std::size_t bundle) {
    if (stage == stages_.size()) return;
    const std::size_t task = task_of(stage, bundle);
    if (--awaited_[task] == 0) pool_.push(priority(task), task);
  }

  void move_messages() {
    for (Transfer& transfer : transfers_) {
      Exchange& exchange = transfer.share->exchange;
      exchange.advance([this, &transfer](std::int32_t record) {
        const std::int32_t bundle = traversal_.bundle_of_[record / transfer.share->per_element];
        return stages_done_[bundle].load(std::memory_order_acquire) > transfer.stage;
      });
      if (!exchange.is_settled() || std::exchange(transfer.has_released, true)) continue;
      for (std::size_t bundle = 0; bundle < bundles_.size(); ++bundle) {
        if (bundles_[bundle].region == Region::rank_boundary) release(transfer.stage + 1, bundle);
      }
    }
  }

  const Traversal& traversal_;
  const std::vector<Bundle>& bundles_;
  TaskPool& pool_;
  std::span<const Stage> stages_;
  std::span<double> seconds_;
  FirstFailure failure_;
  std::vector<Transfer>& transfers_;
  std::vector<std::atomic<int>>& awaited_;
  std::vector<std::atomic<std::size_t>>& stages_done_;
};

Traversal::Traversal(const World& world, const Faces& faces, Tasking tasking, int grain,
                     const std::int32_t* groups)
    : world_(&world), tasking_(tasking) {
  std::map<std::pair<Region, std::int32_t>, std::int32_t> filling;
  for (int element = 0; element < faces.element_count(); ++element) {
    const Region region = region_of(faces, element);
    auto [entry, is_new] = filling.try_emplace({region, groups != nullptr ? groups[element] : 0});
    if (is_new || std::ssize(bundles_[entry->second].elements) >= grain) {
      entry->second = static_cast<std::int32_t>(bundles_.size());
      bundles_.push_back({region, unreachable, {}, {entry->second}});
    }
    bundles_[entry->second].elements.push_back(element);
    bundle_of_.push_back(entry->second);
  }
  connect(faces);
  measure_distances();
  ledger_.stages_done = std::vector<std::atomic<std::size_t>>(bundles_.size());
}

Traversal::Region Traversal::region_of(const Faces& faces, int element) {
  Region region = Region::enclave;
  for (const weald_neighbour& neighbour : faces.neighbours(element)) {
    if (std::ranges::max(neighbour.elements) >= faces.element_count()) return Region::rank_boundary;
    if (neighbour.across >= WEALD_FINER) region = Region::refinement_boundary;
  }
  return region;
}

void Traversal::connect(const Faces& faces) {
  for (Bundle& bundle : bundles_) {
    for (const std::int32_t element : bundle.elements) {
      for (const weald_neighbour& neighbour : faces.neighbours(element)) {
        for (const std::int32_t other : neighbour.elements) {
          if (other < 0 || other >= faces.element_count()) continue;
          if (std::ranges::count(bundle.neighbours, bundle_of_[other]) > 0) continue;
          bundle.neighbours.push_back(bundle_of_[other]);
        }
      }
    }
  }
}

void Traversal::measure_distances() {
  std::vector<Bundle*> reached;
  for (Bundle& bundle : bundles_) {
    if (bundle.region == Region::rank_boundary) reached.emplace_back(&bundle)->distance = 0;
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Bundle& from = *reached[next];
    for (const std::int32_t other : from.neighbours) {
      if (bundles_[other].distance != unreachable) continue;
      reached.emplace_back(&bundles_[other])->distance = from.distance + 1;
    }
  }
}

void Traversal::run(TaskPool& pool, std::span<const Stage> stages,
                    std::span<double> seconds) const {
  Pass pass(*this, pool, stages, seconds);
  tasking_ == Tasking::loops ? pass.run_as_loops() : pass.run_as_enclaves();
  pass.agree_on_failure(*world_);
}

}  // namespace weald::engine
