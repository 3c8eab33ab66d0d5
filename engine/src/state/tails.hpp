// Values that only some elements have, such as a limiter's sub-cells.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "parallel/partition.hpp"

namespace weald::engine {

/// Threads may work on different elements at once.
class Tails {
public:
  Tails() = default;
  /// Where no element has one.
  Tails(std::size_t width, std::size_t elements) : width_(width), tails_(elements) {}
  /// From flags() and packed().
  Tails(std::size_t width, std::span<const double> flags, std::span<const double> packed);

  std::size_t width() const { return width_; }
  /// Empty if the element has none.
  std::span<double> operator[](std::size_t element) { return tails_[element]; }
  std::span<const double> operator[](std::size_t element) const { return tails_[element]; }
  /// One that is new holds zeros.
  void add(std::size_t element) { tails_[element].resize(width_); }
  void drop(std::size_t element) { tails_[element] = std::vector<double>(); }
  void take(std::size_t element, Tails& other, std::size_t others) {
    tails_[element].swap(other.tails_[others]);
  }

  /// How many elements have one.
  std::size_t count() const;
  /// One for each element that has a tail, and zero for the others.
  std::vector<double> flags() const;
  /// One after another.
  std::vector<double> packed() const;

  /// Collective. Moves them as redistribute() moves records.
  void redistribute(const World& world, const Cuts& from, const Cuts& to);

private:
  std::size_t width_ = 0;
  std::vector<std::vector<double>> tails_;
};

/// Collective. Which rank holds which of all the tails, in forest order.
Cuts cuts_of_tails(const World& world, std::span<const double> flags);

}  // namespace weald::engine
