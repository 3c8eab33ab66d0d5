// This rank's elements, cut into the blocks of a field file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <weald/context.hpp>

#include "stored/format.hpp"

namespace hdf5 {

/// The coordinates or a field, as the run has them.
struct Source {
  stored::Array array;
  std::function<void(int element, double* values)> read;  ///< writes [component][node]
};

/// Valid until the mesh changes.
class Blocks {
public:
  /// Collective.
  explicit Blocks(const weald::Context& context);

  std::size_t count() const { return blocks_.size(); }
  std::int64_t first() const { return first_; }
  std::int64_t global_count() const { return global_count_; }
  /// Without chunks.
  const stored::Block& operator[](std::size_t block) const { return blocks_[block]; }
  weald::Patch patch(std::size_t block) const;

  /// [component][element][node], valid until the next call.
  const double* read(const Source& source, std::size_t block);

private:
  weald::Mesh mesh_;
  std::vector<weald::Leaf> leaves_;
  std::vector<stored::Block> blocks_;
  std::int64_t first_ = 0;
  std::int64_t global_count_ = 0;
  std::vector<double> element_, values_;
};

}  // namespace hdf5
