#include "encoding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iomanip>
#include <numeric>
#include <utility>

#include <weald/simd.hpp>

#include "tolerance_search.hpp"

namespace hdf5 {
namespace {

using weald::Patch;

constexpr double unbounded = stored::Box::far;
/// Of the largest coordinate. Much less, and round-off would have to be stored.
constexpr double exact_share = 0x1p-44;
/// The search for a tolerance begins on one in this many blocks. It shares no factor with the
/// octants, so that a symmetric flow does not mislead it.
constexpr int sample_stride = 7;

Encoded::Piece piece_of(weald::Code code) {
  return {{code.bytes.begin(), code.bytes.end()}, code.bytes.size(), code.coarse_count};
}

struct Extremes {
  double least = unbounded;
  double most = -unbounded;
  bool are_finite = true;

  /// Of `value(i)`, which gives a pack or a number by the type of its second argument.
  template <class Value>
  void include(std::size_t count, Value value) {
    using V = weald::Pack<double>;
    constexpr std::size_t lanes = weald::lanes_of<V>;
    V lows = V{} + least;
    V highs = V{} + most;
    V zeros{};
    std::size_t i = 0;
    for (; i + lanes <= count; i += lanes) {
      const V pack = value(i, V{});
      lows = pack < lows ? pack : lows;
      highs = weald::lane_max(pack, highs);
      zeros += 0 * pack;
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      least = std::min(least, lows[lane]);
      most = std::max(most, highs[lane]);
      are_finite = are_finite && zeros[lane] == 0;
    }
    for (; i < count; ++i) {
      const double number = value(i, 0.0);
      least = std::min(least, number);
      most = std::max(most, number);
      are_finite = are_finite && std::isfinite(number);
    }
  }
};

template <class T>
T load_as(const double* source, T loaded) {
  std::memcpy(&loaded, source, sizeof loaded);
  return loaded;
}

}  // namespace

Encoding::Encoding(const weald::Options& choice, const weald::Context& context, bool is_exact)
    : choice_(choice), context_(context), coder_(choice, context) {
  if (!is_lossy()) return;
  if (choice.has("tolerance") && choice.has("ratio")) {
    choice["ratio"].fail("a codec can keep a tolerance or a ratio, but not both. Leave one out.");
  }
  if (!is_exact && !choice.has("tolerance") && !choice.has("ratio")) {
    choice.fail(coder_.name(),
                " is lossy, and needs \"tolerance\" or \"ratio\", as in {type: ", coder_.name(),
                ", tolerance: 1e-5}.");
  }
}

Encoded Encoding::encode(const Source& source, Blocks& blocks, double kept) {
  Task task{source, blocks, {source.array, 0, {}}, is_lossy() ? 1 : kept};
  task.result.array.codec = coder_.name();
  task.result.pieces.resize(blocks.count() * source.array.width());
  if (!is_lossy()) {
    pass(task, {});
  } else if (choice_.has("ratio")) {
    meet_ratio(task, choice_.number("ratio"));
  } else {
    const auto [least, most] = range_of(task);
    const double bound = choice_.has("tolerance") ? choice_.number("tolerance")
                                                  : exact_share * std::max(most, -least);
    pass(task, {bound, true});
    task.result.array.error = verify(task, bound);
  }
  add_up(task);
  return std::move(task.result);
}

void Encoding::restore(const Source& source, Blocks& blocks, std::size_t block,
                       Encoded::Piece* pieces) const {
  const Patch patch = blocks.patch(block);
  const double* values = nullptr;
  for (int c = 0; c < source.array.width(); ++c) {
    if (!pieces[c].bytes.empty()) continue;
    if (values == nullptr) values = blocks.read(source, block);
    const weald::Code code = coder_.encode(patch, values + c * patch.value_count);
    if (code.bytes.size() != pieces[c].count) {
      throw weald::Error(weald::Fault::defect, "the codec \"", coder_.name(),
                         "\" has given two codes for the same values.");
    }
    pieces[c] = piece_of(code);
  }
}

double Encoding::pass(Task& task, weald::Accuracy accuracy, int stride) const {
  const int width = task.source.array.width();
  std::array<double, 2> bytes{};
  double held = 0;
  context_.world().together([&] {
    for (std::size_t b = 0; b < task.blocks.count(); ++b) {
      if ((task.blocks.first() + b) % stride != 0) continue;
      const Patch patch = task.blocks.patch(b);
      const double* values = task.blocks.read(task.source, b);
      for (int c = 0; c < width; ++c, values += patch.value_count) {
        const weald::Code code = coder_.encode(patch, values, accuracy);
        bytes[0] += static_cast<double>(patch.bytes());
        const bool is_kept = held + static_cast<double>(code.bytes.size()) <= task.kept * bytes[0];
        held += is_kept ? static_cast<double>(code.bytes.size()) : 0;
        task.result.pieces[b * width + c] =
            is_kept ? piece_of(code) : Encoded::Piece{{}, code.bytes.size(), code.coarse_count};
        bytes[1] += static_cast<double>(code.bytes.size() + sizeof(stored::Chunk));
      }
    }
  });
  context_.world().sum_each(bytes);
  return bytes[0] / bytes[1];
}

// It starts anew for each sample, so that a resumed run writes the same files.
void Encoding::meet_ratio(Task& task, double ratio) {
  const auto [least, most] = range_of(task);
  const auto reach = [&, least = least, most = most](double wanted) {
    ToleranceSearch search(std::clamp(std::max(most, -least), 1e-250, 1e250), most - least);
    double reached = 0;
    for (const int stride : {sample_stride, 1}) {
      if (stride > 1 && task.blocks.global_count() <= stride) continue;
      search.run([&](double tolerance) {
        reached = pass(task, {tolerance, false}, stride);
        return wanted / reached;
      });
    }
    return reached;
  };
  // What is within reach depends on the mesh and the ranks, so it must not end a run.
  if (const double utmost = reach(ratio); utmost < ratio) {
    const double instead = reach(utmost / 4);
    if (!std::exchange(has_warned_, true)) {
      context_.warn(weald::concat(choice_["ratio"].where(), ": even with nothing left of ",
                                  task.source.array.name, ", the ratio on this mesh would be only ",
                                  std::setprecision(3), utmost, ". It is stored at ", instead,
                                  " instead."));
    }
  }
  task.result.array.error = verify(task, unbounded);
}

std::pair<double, double> Encoding::range_of(Task& task) const {
  Extremes found;
  context_.world().together([&] {
    for (std::size_t b = 0; b < task.blocks.count(); ++b) {
      const double* values = task.blocks.read(task.source, b);
      found.include(task.blocks.patch(b).value_count * task.source.array.width(),
                    [&](std::size_t i, auto type) { return load_as(values + i, type); });
      if (found.are_finite) continue;
      choice_.fail(task.source.array.name, " has a NaN or an infinity, which the lossy codec ",
                   coder_.name(), " cannot store. Choose zstd or none.");
    }
  });
  return {context_.world().min(found.least), context_.world().max(found.most)};
}

double Encoding::verify(Task& task, double bound) const {
  const int width = task.source.array.width();
  double largest = 0;
  context_.world().together([&] {
    std::vector<double> decoded;
    for (std::size_t b = 0; b < task.blocks.count(); ++b) {
      const Patch patch = task.blocks.patch(b);
      const double* values = task.blocks.read(task.source, b);
      decoded.resize(patch.value_count);
      for (int c = 0; c < width; ++c, values += patch.value_count) {
        Encoded::Piece& piece = task.result.pieces[b * width + c];
        coder_.decode(patch, piece.code(), false, decoded.data());
        Extremes errors;
        errors.include(patch.value_count, [&](std::size_t i, auto type) {
          return load_as(values + i, type) - load_as(&decoded[i], type);
        });
        const double error = std::max(errors.most, -errors.least);
        if (errors.are_finite && error <= bound) {
          largest = std::max(largest, error);
        } else {
          piece = piece_of(weald::Coder::copy_of(patch, values));
        }
      }
    }
  });
  return context_.world().max(largest);
}

void Encoding::add_up(Task& task) const {
  const weald::World world = context_.world();
  const weald::Mesh mesh = context_.mesh();
  stored::Array& array = task.result.array;
  std::uint64_t mine = 0;
  for (const Encoded::Piece& piece : task.result.pieces) mine += piece.count;
  const std::vector<std::uint64_t> all = world.gather_all(std::vector{mine});
  task.result.offset = std::accumulate(all.begin(), all.begin() + world.rank(), std::uint64_t{0});
  array.bytes = std::accumulate(all.begin(), all.end(), std::uint64_t{0});
  const Patch whole(mesh.dimension(), mesh.degree(), mesh.global_element_count() * array.width());
  const std::uint64_t index = task.blocks.global_count() * array.width() * sizeof(stored::Chunk);
  array.ratio = static_cast<double>(whole.bytes()) / static_cast<double>(array.bytes + index);
}

}  // namespace hdf5
