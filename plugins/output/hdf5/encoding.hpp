// Encoding an array to a tolerance or a ratio, and measuring what that has lost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <weald/kinds/codec.hpp>

#include "blocks.hpp"

namespace hdf5 {

/// This rank's part of an array.
struct Encoded {
  struct Piece {
    weald::Bytes bytes;  ///< empty if it has been dropped
    std::size_t count = 0;
    std::size_t coarse_count = 0;

    weald::Code code() const { return {bytes, coarse_count}; }
  };

  stored::Array array;
  std::uint64_t offset = 0;   ///< in the code of the whole array
  std::vector<Piece> pieces;  ///< [block][component]
};

class Encoding {
public:
  /// With `is_exact`, a lossy codec that has no goal keeps all but round-off.
  Encoding(const weald::Options& choice, const weald::Context& context, bool is_exact);

  bool is_plain() const { return coder_.name() == stored::no_codec; }
  bool is_lossy() const { return coder_.is_lossy(); }

  /// Collective. A lossless codec drops the pieces that pass the share `kept` of the plain bytes.
  Encoded encode(const Source& source, Blocks& blocks, double kept = 1);
  /// Encodes again the pieces that one block has dropped.
  void restore(const Source& source, Blocks& blocks, std::size_t block,
               Encoded::Piece* pieces) const;

private:
  /// What one call of encode() works on.
  struct Task {
    const Source& source;
    Blocks& blocks;
    Encoded result;
    double kept;
  };

  /// Collective. Encodes one in `stride` of the blocks, and returns their ratio.
  double pass(Task& task, weald::Accuracy accuracy, int stride = 1) const;
  void meet_ratio(Task& task, double ratio);
  /// Collective. The least and the greatest value. Refuses one that is not finite.
  std::pair<double, double> range_of(Task& task) const;
  /// Collective. Decodes each piece. One beyond the bound is replaced by its values.
  double verify(Task& task, double bound) const;
  void add_up(Task& task) const;

  weald::Options choice_;
  weald::Context context_;
  weald::Coder coder_;
  bool has_warned_ = false;
};

}  // namespace hdf5
