#include "space/vector.hpp"

#include <cstring>
#include <utility>

#include <weald/error.hpp>

#include "space/large_array.hpp"

namespace weald::engine {
namespace {

std::size_t bytes_per_entry(Precision precision) {
  return with_precision(precision, [](auto zero) { return sizeof zero; });
}

}  // namespace

Vector::Vector(const Space::Pointer& space, Precision precision, int components)
    : Vector(space, {space, space ? &space->distribution() : nullptr}, precision, components) {}

Vector::Vector(Space::Pointer space, std::shared_ptr<const Distribution> nodes, Precision precision,
               int components)
    : space_(std::move(space)),
      distribution_(std::move(nodes)),
      precision_(precision),
      components_(components) {
  if (components < 1) throw Error(Fault::defect, "a plugin asked for a vector with no components.");
  if (!distribution_) return;
  bytes_.reset(allocate_large(size() * bytes_per_entry(precision)));
  set_zero();
  for (int c = 0; c < components; ++c) {
    if (precision == Precision::full) {
      double_columns_.push_back(data<double>() + c * distribution_->stride());
    } else {
      float_columns_.push_back(data<float>() + c * distribution_->stride());
    }
  }
}

void Vector::fail_without_space() const {
  if (distribution_) {
    throw Error(Fault::bad_input,
                "a plugin that works on elements was chosen for a problem that is only a matrix. "
                "Choose another, or leave coarse_ranks out.");
  }
  throw Error(Fault::defect, "a plugin used a vector before its first rebuild().");
}

void Vector::expect(const Distribution& nodes, Precision precision, int components) const {
  if (&distribution() != &nodes) {
    throw Error(Fault::defect,
                "a plugin mixed vectors of different meshes or degrees. Those that "
                "are not in the state registry must be made anew in rebuild().");
  }
  if (precision_ != precision || components_ != components) {
    throw Error(Fault::defect, "a plugin mixed vectors that differ in precision or components.");
  }
}

void Vector::set_zero() { std::memset(bytes(), 0, size() * bytes_per_entry(precision_)); }

}  // namespace weald::engine
