#include "compressor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace wavelet {
namespace {

constexpr int coarsest = 15;
/// Below one half, it widens the interval that becomes zero, which saves more than it loses.
constexpr double rounding = 0.36;
/// The root mean square error to aim at, in units. Beyond it, corrections cost more than they save.
constexpr double usual_error = 0.46;
/// Of the largest value. Another machine's decoder differs from this one's by far less.
constexpr double round_off = 0x1p-46;
/// Beyond this, or its inverse, the arithmetic could overflow.
constexpr double extreme = 1e280;

/// Roughly the bits that these coefficients take: the sum of log2(1 + (2 c / step)^2).
double cost_of(const double* coefficients, std::size_t count, double step) {
  const double scale = 2 / step;
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double grown = 1 + coefficients[i] * scale * coefficients[i] * scale;
    std::int64_t bits = 0;
    std::memcpy(&bits, &grown, sizeof bits);
    sum += (bits >> 42) - (1023 << 10);
  }
  return static_cast<double>(sum) / 1024;
}

double in_steps(double coefficient, double inverse_step) {
  return std::copysign(__builtin_trunc(std::abs(coefficient) * inverse_step + rounding),
                       coefficient);
}

/// In steps.
double mean_square_error(const double* coefficients, std::size_t count, double step) {
  constexpr std::size_t together = 16;
  const double inverse = 1 / step;
  std::array<double, together> sums{};
  const auto add = [&](std::size_t i, std::size_t lane) {
    const double error = coefficients[i] * inverse - in_steps(coefficients[i], inverse);
    sums[lane] += error * error;
  };
  std::size_t i = 0;
  for (; i + together <= count; i += together) {
    for (std::size_t lane = 0; lane < together; ++lane) add(i + lane, lane);
  }
  for (; i < count; ++i) add(i, 0);
  double sum = 0;
  for (const double part : sums) sum += part;
  return sum / static_cast<double>(count);
}

double largest_of(const double* values, std::size_t count) {
  std::int64_t largest = 0;  // the bits of numbers without a sign are in their order
  for (std::size_t i = 0; i < count; ++i) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &values[i], sizeof bits);
    largest = std::max(largest, bits & INT64_MAX);
  }
  double number = 0;
  std::memcpy(&number, &largest, sizeof number);
  return number;
}

/// Are these the first and the last element of a node, whose elements are all of one level?
bool span_a_node(const weald::Leaf& first, const weald::Leaf& last, int dimension, int depth) {
  if (first.tree != last.tree || first.level != last.level || first.level < depth) return false;
  const int mask = (1 << depth) - 1;
  for (int d = 0; d < dimension; ++d) {
    if ((first.index[d] & mask) != 0 || last.index[d] != first.index[d] + mask) return false;
  }
  return true;
}

}  // namespace

template <class Coder>
struct Compressor::Stream {
  Coder coder;
  TileModels tiles{};
  NumberModels depths{}, coarsenesses{}, gaps{}, steps{};
};

std::size_t Compressor::encode(const weald::Patch& patch, const double* values,
                               weald::Accuracy accuracy, weald::Bytes& bytes) {
  const double largest = largest_of(values, patch.value_count);
  unit_ = std::min(accuracy.tolerance, extreme) - round_off * largest;
  if (patch.degree == 0 || !(largest < extreme) ||
      unit_ < std::max(round_off * largest, 1 / extreme))
    return 0;
  prepare(patch);
  choose_groups(patch, values);
  for (Group& group : groups_) quantise(group, accuracy.is_bound);
  if (accuracy.is_bound) find_corrections(values);

  bytes.resize(sizeof unit_);
  std::memcpy(bytes.data(), &unit_, sizeof unit_);
  fine_bytes_.clear();
  Stream<Writer> coarse{Writer(bytes)};
  Stream<Writer> fine{Writer(fine_bytes_)};
  code(coarse, &fine);
  const std::size_t coarse_count = bytes.size();
  bytes.insert(bytes.end(), fine_bytes_.begin(), fine_bytes_.end());
  return coarse_count;
}

void Compressor::decode(const weald::Patch& patch, weald::Code given, bool is_preview,
                        double* values) {
  const std::size_t split = given.coarse_count;
  if (patch.degree == 0 || split <= sizeof unit_ || split > given.bytes.size()) refuse_code();
  prepare(patch);
  std::memcpy(&unit_, given.bytes.data(), sizeof unit_);
  std::fill(quantised_.begin(), quantised_.end(), 0);
  Stream<Reader> coarse{Reader({given.bytes.data() + sizeof unit_, split - sizeof unit_})};
  Stream<Reader> fine{Reader({given.bytes.data() + split, given.bytes.size() - split})};
  code(coarse, is_preview ? nullptr : &fine);
  reconstruct(values);
  for (const auto& [place, steps] : corrections_) values[place] += 2 * unit_ * steps;
}

void Compressor::prepare(const weald::Patch& patch) {
  if (!transform_ || transform_->dimension() != patch.dimension ||
      transform_->degree() != patch.degree) {
    transform_.emplace(patch.dimension, patch.degree);
  }
  quantised_.resize(patch.value_count);
  tile_.resize(transform_->slot() * transform_->siblings());
  groups_.clear();
  corrections_.clear();
}

std::size_t Compressor::size_of(const Group& group) const {
  return transform_->elements(group.depth) * transform_->slot();
}

double Compressor::step_of(int coarseness) const {
  return unit_ * std::ldexp(coarseness % 2 == 0 ? 1 : 1.5, coarseness / 2);
}

void Compressor::choose_groups(const weald::Patch& patch, const double* values) {
  const std::size_t slot = transform_->slot();
  const std::size_t siblings = transform_->siblings();
  coefficients_.resize(patch.value_count);
  const auto merge_last = [&](std::size_t element) {
    if (groups_.size() < siblings || groups_.back().depth == deepest) return false;
    const auto children = groups_.end() - static_cast<std::ptrdiff_t>(siblings);
    const Group parent{children->first, groups_.back().depth + 1};
    const auto is_child = [&](const Group& it) { return it.depth == parent.depth - 1; };
    if (!std::all_of(children, groups_.end(), is_child) ||
        !span_a_node(patch.leaves[parent.first], patch.leaves[element], patch.dimension,
                     parent.depth)) {
      return false;
    }
    double apart = 0;
    for (auto child = children; child != groups_.end(); ++child) {
      apart += cost_of(&coefficients_[child->first * slot], slot, unit_);
    }
    double* first = &coefficients_[parent.first * slot];
    const double* tile = transform_->analyse(parent.depth, first);
    if (cost_of(tile, siblings * slot, unit_) > apart) return false;
    transform_->scatter(parent.depth, tile, first);
    groups_.erase(children, groups_.end());
    groups_.push_back(parent);
    return true;
  };
  for (std::size_t element = 0; element < patch.elements(); ++element) {
    std::copy_n(transform_->analyse(0, values + element * slot), slot,
                &coefficients_[element * slot]);
    groups_.push_back({element, 0});
    while (merge_last(element)) {
    }
  }
}

// Where most coefficients become zero, the error is far below the step, and the step can grow. For
// a ratio all groups keep the same step, which gives the least error in all.
void Compressor::quantise(Group& group, bool is_bound) {
  const std::size_t count = size_of(group);
  const double* coefficients = &coefficients_[group.first * transform_->slot()];
  for (int leap = (coarsest + 1) / 2; is_bound && leap > 0; leap /= 2) {
    const double step = step_of(group.coarseness + leap);
    const double error = std::sqrt(mean_square_error(coefficients, count, step)) * step;
    if (error <= usual_error * unit_) group.coarseness += leap;
  }
  const double inverse = 1 / step_of(group.coarseness);
  std::int64_t* quantised = &quantised_[group.first * transform_->slot()];
  for (std::size_t i = 0; i < count; ++i) {
    quantised[i] = static_cast<std::int64_t>(coefficients[i] * inverse +
                                             std::copysign(rounding, coefficients[i]));
  }
}

void Compressor::reconstruct(double* values) {
  for (const Group& group : groups_) {
    const std::size_t first = group.first * transform_->slot();
    const std::size_t end = first + size_of(group);
    const double step = step_of(group.coarseness);
    for (std::size_t i = first; i < end; ++i) values[i] = step * static_cast<double>(quantised_[i]);
    transform_->synthesise(group.depth, values + first);
  }
}

void Compressor::find_corrections(const double* values) {
  reconstruct(coefficients_.data());
  for (std::size_t i = 0; i < coefficients_.size(); ++i) {
    const double error = values[i] - coefficients_[i];
    if (std::abs(error) > unit_) corrections_.push_back({i, std::llround(error / (2 * unit_))});
  }
}

template <class Coder>
void Compressor::code(Stream<Coder>& coarse, Stream<Coder>* fine) {
  const std::size_t slot = transform_->slot();
  const std::size_t elements = quantised_.size() / slot;
  for (std::size_t index = 0, element = 0; element < elements; ++index) {
    if constexpr (!Coder::writes) groups_.push_back({element, 0});
    Group& group = groups_[index];
    const std::uint64_t depth = code_number(coarse.coder, coarse.depths, group.depth);
    const std::uint64_t coarseness =
        code_number(coarse.coder, coarse.coarsenesses, group.coarseness);
    if (depth > deepest || coarseness > coarsest) refuse_code();
    group = {element, static_cast<int>(depth), static_cast<int>(coarseness)};
    element += transform_->elements(group.depth);
    if (element > elements) refuse_code();
    code_node(&quantised_[group.first * slot], group.depth, true, coarse, fine);
  }
  coarse.coder.close();
  if (fine == nullptr) return;
  code_corrections(*fine);
  fine->coder.close();
}

template <class Coder>
void Compressor::code_node(std::int64_t* first, int depth, bool is_top, Stream<Coder>& coarse,
                           Stream<Coder>* fine) {
  Stream<Coder>* of_the_rest = depth > 1 ? &coarse : fine;
  if (!is_top && of_the_rest == nullptr) return;
  transform_->gather(depth, first, tile_.data());
  syntax_.begin(transform_->dimension(), transform_->side(depth), tile_.data());
  if (is_top) syntax_.code_corner(coarse.coder, coarse.tiles);
  if (of_the_rest != nullptr) syntax_.code_rest(of_the_rest->coder, of_the_rest->tiles);
  if constexpr (!Coder::writes) transform_->scatter(depth, tile_.data(), first);
  for (std::size_t child = 0; depth > 1 && child < transform_->siblings(); ++child) {
    code_node(first + child * transform_->elements(depth - 1) * transform_->slot(), depth - 1,
              false, coarse, fine);
  }
}

template <class Coder>
void Compressor::code_corrections(Stream<Coder>& fine) {
  const std::uint64_t count = code_number(fine.coder, fine.depths, corrections_.size());
  if (count > quantised_.size()) refuse_code();
  corrections_.resize(count);
  std::size_t next = 0;
  for (auto& [place, steps] : corrections_) {
    place = next + code_number(fine.coder, fine.gaps, place - next);
    if (place >= quantised_.size()) refuse_code();
    next = place + 1;
    const auto size =
        static_cast<std::int64_t>(code_number(fine.coder, fine.steps, std::abs(steps) - 1)) + 1;
    steps = code_plain(fine.coder, steps < 0) ? -size : size;
  }
}

}  // namespace wavelet
