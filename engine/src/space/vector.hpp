// Values at the unique nodes of a space. <weald/abi/vector.h> gives the layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include <weald/abi/vector.h>

#include "space/space.hpp"

namespace weald::engine {

enum class Precision : std::uint8_t { full = WEALD_DOUBLE, single = WEALD_SINGLE };

/// Calls `work` with a double or a float, for generic lambdas that serve both precisions.
template <class Work>
decltype(auto) with_precision(Precision precision, Work&& work) {
  return precision == Precision::full ? work(double{}) : work(float{});
}

class Vector {
public:
  /// Zeros. Without a space it has no nodes, and cannot be used yet.
  Vector(const Space::Pointer& space, Precision precision, int components);
  /// Zeros for the rows of a matrix, which lie in no space.
  static Vector bare(std::shared_ptr<const Distribution> rows, Precision precision,
                     int components) {
    return {nullptr, std::move(rows), precision, components};
  }
  /// Zeros on the same nodes.
  Vector similar(Precision precision, int components) const {
    return {space_, distribution_, precision, components};
  }

  bool has_nodes() const { return distribution_ != nullptr; }
  const Distribution& distribution() const {
    if (!distribution_) fail_without_space();
    return *distribution_;
  }
  const Space& space() const {
    if (!space_) fail_without_space();
    return *space_;
  }
  const Space::Pointer& shared_space() const { return space_; }
  Precision precision() const { return precision_; }
  int components() const { return components_; }
  /// Entries of all components, with their padding.
  std::size_t size() const { return distribution().stride() * components_; }

  void* bytes() const { return bytes_.get(); }
  template <class T = double>
  T* data() {
    return static_cast<T*>(bytes());
  }
  template <class T = double>
  const T* data() const {
    return static_cast<const T*>(bytes());
  }
  template <class T = double>
  const T* column(int component) const {
    return data<T>() + component * distribution().stride();
  }
  /// Where each component begins.
  template <class T = double>
  std::span<T* const> columns() {
    if constexpr (std::is_same_v<T, double>) {
      return double_columns_;
    } else {
      return float_columns_;
    }
  }

  /// Throws unless it lies in `space` and has this precision and number of components.
  void expect(const Space& space, Precision precision, int components) const {
    expect(space.distribution(), precision, components);
  }
  void expect(const Distribution& nodes, Precision precision, int components) const;
  void expect_like(const Vector& other) const {
    expect(other.distribution(), other.precision_, other.components_);
  }

  void set_zero();

private:
  Vector(Space::Pointer space, std::shared_ptr<const Distribution> nodes, Precision precision,
         int components);

  [[noreturn]] void fail_without_space() const;

  Space::Pointer space_;
  std::shared_ptr<const Distribution> distribution_;
  Precision precision_;
  int components_;
  std::unique_ptr<void, void (*)(void*)> bytes_{nullptr, std::free};
  std::vector<double*> double_columns_;
  std::vector<float*> float_columns_;
};

}  // namespace weald::engine
