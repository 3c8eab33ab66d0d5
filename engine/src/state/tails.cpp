#include "state/tails.hpp"

#include <algorithm>

namespace weald::engine {

Tails::Tails(std::size_t width, std::span<const double> flags, std::span<const double> packed)
    : Tails(width, flags.size()) {
  for (std::size_t element = 0; element < flags.size(); ++element) {
    if (flags[element] == 0) continue;
    tails_[element].assign(packed.data(), packed.data() + width);
    packed = packed.subspan(width);
  }
}

std::size_t Tails::count() const {
  return std::ranges::count_if(tails_, [](const auto& tail) { return !tail.empty(); });
}

std::vector<double> Tails::flags() const {
  std::vector<double> flags;
  flags.reserve(tails_.size());
  for (const std::vector<double>& tail : tails_) flags.push_back(tail.empty() ? 0 : 1);
  return flags;
}

std::vector<double> Tails::packed() const {
  std::vector<double> values;
  values.reserve(count() * width_);
  for (const std::vector<double>& tail : tails_)
    values.insert(values.end(), tail.begin(), tail.end());
  return values;
}

void Tails::redistribute(const World& world, const Cuts& from, const Cuts& to) {
  if (from == to) return;
  if (width_ == 0) {
    tails_.resize(to[world.rank() + 1] - to[world.rank()]);
    return;
  }
  const Cuts old_cuts = cuts_from_count(world, count());
  const std::vector<double> new_flags = engine::redistribute(world, from, to, flags(), 1);
  const Cuts new_cuts = cuts_of_tails(world, new_flags);
  *this = {width_, new_flags, engine::redistribute(world, old_cuts, new_cuts, packed(), width_)};
}

Cuts cuts_of_tails(const World& world, std::span<const double> flags) {
  return cuts_from_count(world, flags.size() - std::ranges::count(flags, 0));
}

}  // namespace weald::engine
