#include "mesh/batches.hpp"

#include <algorithm>
#include <utility>

namespace weald::engine {

/// Takes elements in forest order, and sorts them into batches as they come.
///
/// Sixteen families of siblings go side by side, with the same child of each in one batch. What
/// siblings share then lies in consecutive nodes, which one instruction loads. Elements with
/// hanging nodes keep to themselves, so that few batches pay for the interpolation.
class Batches::Filler {
public:
  Filler(Batches& result, std::span<const Hanging> hanging, int family_size)
      : result_(result), hanging_(hanging), family_size_(family_size) {}

  void add_element(std::int32_t element) {
    std::vector<std::int32_t>& queue = hanging_[element].any() ? hanging_singles_ : singles_;
    queue.push_back(element);
    if (queue.size() == batch_width) emit(queue);
  }

  void add_family(std::int32_t first) {
    const bool hangs = std::ranges::any_of(hanging_.subspan(first, family_size_), &Hanging::any);
    std::vector<std::int32_t>& queue = hangs ? hanging_families_ : families_;
    queue.push_back(first);
    if (queue.size() == batch_width) emit_families(queue);
  }

  void finish() {
    for (const std::int32_t first : std::exchange(families_, {})) {
      hanging_families_.push_back(first);
      if (hanging_families_.size() == batch_width) emit_families(hanging_families_);
    }
    for (const std::int32_t first : hanging_families_) {
      for (int child = 0; child < family_size_; ++child) add_element(first + child);
    }
    for (const std::int32_t element : hanging_singles_) {
      singles_.push_back(element);
      if (singles_.size() == batch_width) emit(singles_);
    }
    if (!singles_.empty()) emit(singles_);
  }

private:
  void emit_families(std::vector<std::int32_t>& firsts) {
    for (int child = 0; child < family_size_; ++child) {
      std::vector<std::int32_t> elements = firsts;
      for (std::int32_t& element : elements) element += child;
      emit(elements);
    }
    firsts.clear();
  }

  void emit(std::vector<std::int32_t>& elements) {
    Batch batch{{}, static_cast<int>(elements.size()), {}};
    for (int lane = 0; lane < batch_width; ++lane) {
      batch.elements[lane] = elements[lane < batch.count ? lane : 0];
      batch.hanging.set(lane, hanging_[batch.elements[lane]]);
      if (lane < batch.count) result_.seats_[elements[lane]] = {result_.size(), lane};
    }
    result_.batches_.push_back(batch);
    elements.clear();
  }

  Batches& result_;
  std::span<const Hanging> hanging_;
  int family_size_;
  std::vector<std::int32_t> families_, hanging_families_, singles_, hanging_singles_;
};

Batches::Batches(int dimension, std::span<const Leaf> leaves, std::span<const Hanging> hanging,
                 const std::vector<bool>& touches_halo)
    : seats_(leaves.size()) {
  const int count = static_cast<int>(leaves.size());
  const int family_size = 1 << dimension;
  const auto starts_family = [&](int first) {
    const int last = first + family_size - 1;
    return last < count && leaves[first].level > 0 && leaves[first].child_id() == 0 &&
           leaves[last].level == leaves[first].level &&
           leaves[last].parent() == leaves[first].parent();
  };
  for (const bool in_halo : {true, false}) {
    Filler filler(*this, hanging, family_size);
    for (int first = 0, size = 0; first < count; first += size) {
      size = starts_family(first) ? family_size : 1;
      const auto flags = touches_halo.begin() + first;
      if ((std::find(flags, flags + size, true) != flags + size) != in_halo) continue;
      if (size == 1) {
        filler.add_element(first);
      } else {
        filler.add_family(first);
      }
    }
    filler.finish();
    if (in_halo) halo_count_ = size();
  }
}

}  // namespace weald::engine
