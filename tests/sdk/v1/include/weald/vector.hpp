// Values at the unique nodes of a continuous space. abi/vector.h gives the layout.
#pragma once

#include <array>
#include <cmath>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <weald/detail/host.hpp>
#include <weald/span.hpp>

namespace weald {

enum class Precision { full = WEALD_DOUBLE, single = WEALD_SINGLE };

using Layout = weald_layout;

/// Calls `work` with a double or a float, for generic lambdas that serve both precisions.
template <class Work>
void with_precision(Precision precision, Work&& work) {
  if (precision == Precision::full) {
    work(double{});
  } else {
    work(float{});
  }
}

/// A vector's entries, all components and their padding, for as long as the view lives.
template <class T>
class View : public Span<T> {
public:
  View(const weald_vector* vector, const Layout& layout)
      : Span<T>(static_cast<T*>(detail::api().vector->open_view(vector, writing)),
                layout.components * layout.stride),
        vector_(vector),
        stride_(layout.stride) {
    if ((layout.precision == WEALD_DOUBLE) != std::is_same_v<const T, const double>) {
      detail::api().vector->close_view(vector_, writing);
      throw Error(Fault::defect, "the plugin \"", detail::plugin_name,
                  "\" viewed a vector in the wrong precision. See weald::with_precision.");
    }
  }
  View(View&& other) noexcept
      : Span<T>(other.data(), other.size()),
        vector_(std::exchange(other.vector_, nullptr)),
        stride_(other.stride_) {}
  View& operator=(View&&) = delete;
  ~View() {
    if (vector_ != nullptr) detail::api().vector->close_view(vector_, writing);
  }

  T* component(int index) const { return this->data() + index * stride_; }

private:
  static constexpr int writing = std::is_const_v<T> ? 0 : 1;

  const weald_vector* vector_;
  std::size_t stride_;
};

class Vector;

/// One term of a linear combination, as in `2.0 * x`.
struct Term {
  double factor;
  const Vector* vector;
};

inline Term operator*(double factor, const Vector& vector) { return {factor, &vector}; }

class Vector {
public:
  Vector() = default;
  static Vector adopt(weald_vector* handle) { return {handle, true}; }
  static Vector borrow(const weald_vector* handle) {
    return {const_cast<weald_vector*>(handle), false};
  }
  Vector(Vector&& other) noexcept { swap(other); }
  Vector& operator=(Vector other) noexcept {
    swap(other);
    return *this;
  }
  ~Vector() {
    if (owned_) table().destroy(handle_);
  }

  /// Zeros on the same nodes.
  Vector similar() const { return similar(precision()); }
  Vector similar(Precision precision) const {
    weald_vector* handle = nullptr;
    detail::check(table().create_like(handle_, static_cast<int>(precision), components(), &handle));
    return adopt(handle);
  }

  Layout layout() const {
    auto layout = detail::blank<Layout>();
    table().layout(handle_, &layout);
    return layout;
  }
  Precision precision() const { return static_cast<Precision>(layout().precision); }
  int components() const { return layout().components; }

  template <class T = double>
  View<const T> read() const {
    return {handle_, layout()};
  }
  /// A writer keeps the padding zero and treats the copies of a shared node alike.
  template <class T = double>
  View<T> write() {
    return {handle_, layout()};
  }

  void set_zero() { combine({}, {}); }
  /// Converts the precision if need be.
  void assign(const Vector& other) { assign({1.0 * other}); }
  /// As in `p.assign({1.0 * z, beta * p})`, in one pass. At most four terms.
  void assign(std::initializer_list<Term> terms) {
    std::array<double, 4> factors{};
    std::array<const weald_vector*, 4> vectors{};
    std::size_t count = 0;
    for (const Term& term : terms) {
      factors.at(count) = term.factor;
      vectors.at(count++) = term.vector->handle_;
    }
    combine({factors.data(), count}, {vectors.data(), count});
  }
  /// A combination of any length. This vector may be among its first four terms.
  void combine(Span<const double> factors, Span<const weald_vector* const> terms) {
    detail::check(table().combine(handle_, terms.size(), factors.data(), terms.data()));
  }
  void add(double factor, const Vector& other) { assign({1.0 * *this, factor * other}); }
  void scale(double factor) { assign({factor * *this}); }
  /// Entry by entry.
  void assign_product(const Vector& left, const Vector& right) {
    detail::check(table().multiply(handle_, left.handle_, right.handle_));
  }

  // Collective.

  double dot(const Vector& other) const {
    double product = 0;
    const weald_vector* handle = other.handle_;
    dots({&handle, 1}, &product);
    return product;
  }
  /// Many inner products for the price of one reduction.
  void dots(Span<const weald_vector* const> others, double* products) const {
    detail::check(table().dots(handle_, others.size(), others.data(), products));
  }
  double norm() const { return std::sqrt(dot(*this)); }
  /// Makes the entries of each component sum to zero.
  void remove_mean() { detail::check(table().remove_mean(handle_)); }
  /// Replaces each shared node by the sum of what the ranks hold.
  void sum_shared() { detail::check(table().sum_shared(handle_)); }
  /// After writing the owned nodes only: brings the other ranks' copies up to date.
  void share_owned() {
    const Layout shape = layout();
    with_precision(precision(), [&](auto zero) {
      const auto values = write<decltype(zero)>();
      for (int c = 0; c < shape.components; ++c) {
        for (std::size_t i = shape.owned; i < shape.nodes; ++i) values.component(c)[i] = zero;
      }
    });
    sum_shared();
  }

  weald_vector* handle() const { return handle_; }

private:
  Vector(weald_vector* handle, bool owned) : handle_(handle), owned_(owned) {}
  static const weald_vector_api& table() { return *detail::api().vector; }

  void swap(Vector& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(owned_, other.owned_);
  }

  weald_vector* handle_ = nullptr;
  bool owned_ = false;
};

}  // namespace weald
