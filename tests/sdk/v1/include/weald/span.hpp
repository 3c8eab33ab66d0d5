// A view of consecutive values, for C++17.
#pragma once

#include <cstddef>
#include <utility>

namespace weald {

template <class T>
class Span {
public:
  Span() = default;
  Span(T* data, std::size_t size) : data_(data), size_(size) {}
  template <class Container, class = decltype(std::declval<Container&>().data())>
  Span(Container& values) : Span(values.data(), values.size()) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) const { return data_[index]; }

private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace weald
