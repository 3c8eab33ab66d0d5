// The wavelet codec. docs/formats.md specifies its code.
//
// 1. Transform each element, and merge siblings for as long as that makes the code shorter.
// 2. Quantise each group of merged elements with a step of its own.
// 3. To keep a bound, transform back, and list a correction for each value that is still beyond it.
// 4. Write two codes. The first has half the resolution each way, and serves alone as a preview.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <weald/kinds/codec.hpp>

#include "tile_syntax.hpp"
#include "transform.hpp"

namespace wavelet {

/// Its calls are those of weald::Codec. It keeps only buffers between them.
class Compressor {
public:
  std::size_t encode(const weald::Patch& patch, const double* values, weald::Accuracy accuracy,
                     weald::Bytes& bytes);
  void decode(const weald::Patch& patch, weald::Code code, bool is_preview, double* values);

private:
  /// Elements that are merged up to one node of the tree.
  struct Group {
    std::size_t first;
    int depth;
    int coarseness = 0;  // of its step
  };

  struct Correction {
    std::size_t place;
    std::int64_t steps;
  };

  template <class Coder>
  struct Stream;

  void prepare(const weald::Patch& patch);
  void choose_groups(const weald::Patch& patch, const double* values);
  void quantise(Group& group, bool is_bound);
  void reconstruct(double* values);
  void find_corrections(const double* values);
  std::size_t size_of(const Group& group) const;
  double step_of(int coarseness) const;

  /// Without `fine`, its coefficients stay as they are.
  template <class Coder>
  void code(Stream<Coder>& coarse, Stream<Coder>* fine);
  template <class Coder>
  void code_node(std::int64_t* first, int depth, bool is_top, Stream<Coder>& coarse,
                 Stream<Coder>* fine);
  template <class Coder>
  void code_corrections(Stream<Coder>& fine);

  std::optional<Transform> transform_;
  TileSyntax syntax_;
  double unit_ = 0;  // the error allowed
  std::vector<Group> groups_;
  std::vector<Correction> corrections_;
  std::vector<double> coefficients_;
  std::vector<std::int64_t> quantised_, tile_;
  weald::Bytes fine_bytes_;
};

}  // namespace wavelet
