// Solving a small sparse system of a plugin's own, such as a coarse problem, with any
// preconditioner that a case chooses. The rows are gathered onto a few ranks, which have a world of
// their own, so that the others take no part in its reductions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <weald/abi/matrix.h>
#include <weald/kinds/preconditioner.hpp>

namespace weald {
namespace detail {

inline const weald_matrix_api& matrix_api() {
  return extension<weald_matrix_api>(WEALD_HOST_MATRIX);
}

template <class T>
Span<char> bytes_of(T* values, std::size_t count) {
  return {const_cast<char*>(reinterpret_cast<const char*>(values)), count * sizeof(T)};
}

}  // namespace detail

/// Collective. A symmetric matrix as an operator. Rows are numbered in the order of the ranks.
/// It is singular if it maps constants to zero.
inline Operator matrix_operator(const Context& context, const SparseRows& rows, int components = 1,
                                bool is_singular = false) {
  const std::int64_t none = 0;
  const weald_rows record{sizeof record, rows.count(), rows.count() > 0 ? &rows.starts[0] : &none,
                          rows.columns.data(), rows.values.data()};
  weald_operator* handle = nullptr;
  detail::check(detail::matrix_api().create(context.handle(), &record, components,
                                            is_singular ? 1 : 0, &handle));
  return Operator::adopt(handle);
}

/// The preconditioner for a coarse matrix that a case has not chosen one for: cholesky, for as
/// long as that is quicker than loading and setting up AMG, and then muelu.
inline Options default_exact_or_amg(const Options& at, std::int64_t rows, int dimension) {
  const bool is_small = rows <= (dimension == 2 ? 10000 : 2500);
  return at.parse_plugin("preconditioner", is_small ? "cholesky" : "muelu");
}

/// How many of `ranks` a method is best run on. Gathering costs two messages, and so is done only
/// if it at least halves them.
inline int best_rank_count(const Traits& traits, double rows, int ranks) {
  if (traits.rows_per_rank == 0 || traits.needs_elements != 0) return ranks;
  const double wanted = std::max(std::ceil(rows / traits.rows_per_rank), 1.0);
  return 2 * wanted <= ranks ? static_cast<int>(wanted) : ranks;
}

/// Moves consecutive rows from groups of consecutive ranks to the first of each group, and back.
class Gathering {
public:
  /// Collective. Into `count` groups, but no more than there are ranks.
  Gathering(const Context& context, std::size_t rows, int count)
      : world_(context.world()), rows_(rows) {
    const std::int64_t size = world_.size();
    const std::int64_t groups = std::min<std::int64_t>(count, size);
    const std::int64_t group = ((world_.rank() + 1) * groups - 1) / size;
    leader_ = static_cast<int>(group * size / groups);
    weald_run* narrowed = nullptr;
    detail::check(
        detail::matrix_api().narrow(context.handle(), static_cast<int>(groups), &narrowed));
    if (narrowed != nullptr) {
      leaders_.emplace(narrowed);
      counts_.resize((group + 1) * size / groups - leader_);
    }
    counts_ = gather_one(rows_);
  }

  /// The run of the groups' first ranks, if this is one.
  const std::optional<Context>& leaders() const { return leaders_; }

  /// Collective, like the rest. The group's rows on its first rank, and none elsewhere.
  SparseRows gather(const SparseRows& rows) const {
    std::vector<std::int64_t> lengths(rows_);
    for (std::size_t i = 0; i < rows_; ++i) lengths[i] = rows.starts[i + 1] - rows.starts[i];
    const std::vector<std::size_t> entries = gather_one(rows.values.size());
    SparseRows all;
    all.starts.resize(std::accumulate(counts_.begin(), counts_.end(), std::size_t{1}));
    all.columns.resize(std::accumulate(entries.begin(), entries.end(), std::size_t{0}));
    all.values.resize(all.columns.size());
    Messages messages;
    add_gathering(messages, lengths.data(), rows_, counts_, all.starts.data() + 1);
    add_gathering(messages, rows.columns.data(), rows.columns.size(), entries, all.columns.data());
    add_gathering(messages, rows.values.data(), rows.values.size(), entries, all.values.data());
    world_.exchange(messages);
    std::partial_sum(all.starts.begin(), all.starts.end(), all.starts.begin());
    return all;
  }

  /// `mine` is [component][row]. On the first ranks, `all` has components `stride` apart.
  void gather(const double* mine, int components, double* all, std::size_t stride) const {
    Messages messages;
    for (int c = 0; c < components; ++c) {
      add_gathering(messages, mine + c * rows_, rows_, counts_, all + c * stride);
    }
    world_.exchange(messages);
  }

  void scatter(const double* all, std::size_t stride, int components, double* mine) const {
    Messages messages;
    for (int c = 0; c < components; ++c) {
      messages.receive(leader_, detail::bytes_of(mine + c * rows_, rows_));
      const double* next = all + c * stride;
      for (std::size_t m = 0; m < counts_.size(); next += counts_[m++]) {
        const Span<char> bytes = detail::bytes_of(next, counts_[m]);
        messages.send(leader_ + static_cast<int>(m), bytes);
      }
    }
    world_.exchange(messages);
  }

private:
  template <class T>
  void add_gathering(Messages& messages, const T* mine, std::size_t count,
                     const std::vector<std::size_t>& counts, T* all) const {
    const Span<char> bytes = detail::bytes_of(mine, count);
    messages.send(leader_, bytes);
    for (std::size_t m = 0; m < counts.size(); all += counts[m++]) {
      messages.receive(leader_ + static_cast<int>(m), detail::bytes_of(all, counts[m]));
    }
  }

  std::vector<std::size_t> gather_one(std::size_t mine) const {
    std::vector<std::size_t> all(counts_.size());
    Messages messages;
    add_gathering(messages, &mine, 1, std::vector<std::size_t>(all.size(), 1), all.data());
    world_.exchange(messages);
    return all;
  }

  World world_;
  std::size_t rows_;
  int leader_ = 0;
  std::optional<Context> leaders_;
  std::vector<std::size_t> counts_;  // the rows of each member, on the first rank of a group
};

struct MatrixShape {
  int components = 1;
  bool is_singular = false;  ///< does it map constants to zero?
  int ranks = 0;             ///< to gather onto, or zero to choose
};

/// Every call is collective. Each rank gives its own consecutive rows, which may be none, and
/// values as [component][row] for those.
class MatrixSolver {
public:
  /// `choice` is a preconditioner.
  MatrixSolver(const Context& context, const Options& choice, const SparseRows& rows,
               const MatrixShape& shape = {})
      : components_(shape.components),
        gathering_(context, rows.count(), rank_count(context, choice, rows, shape)) {
    SparseRows gathered = gathering_.gather(rows);
    // The messages within are among the leaders, which fail together or not at all.
    context.world().together([&] {
      if (!gathering_.leaders()) return;
      matrix_ = matrix_operator(*gathering_.leaders(), std::exchange(gathered, {}), components_,
                                shape.is_singular);
      b_ = matrix_->vector();
      x_ = matrix_->vector();
      preconditioner_ = make_preconditioner(choice, *matrix_);
    });
  }

  /// Applies the preconditioner.
  void apply(Span<const double> right_side, Span<double> solution) {
    if (!matrix_) {
      gathering_.gather(right_side.data(), components_, nullptr, 0);
      gathering_.scatter(nullptr, 0, components_, solution.data());
      return;
    }
    const std::size_t stride = b_.layout().stride;
    gathering_.gather(right_side.data(), components_, b_.write().data(), stride);
    preconditioner_->apply(b_, x_);
    gathering_.scatter(x_.read().data(), stride, components_, solution.data());
  }

private:
  static int rank_count(const Context& context, const Options& choice, const SparseRows& rows,
                        const MatrixShape& shape) {
    if (shape.ranks > 0) return shape.ranks;
    Outline system(context.handle(), detail::blank<weald_outline>());
    system.dimension = context.mesh().dimension();
    system.most_elements = HUGE_VAL;
    system.components = shape.components;
    system = system.as_matrix(context.world().sum(static_cast<double>(rows.count())));
    return best_rank_count(system.assess(choice), system.nodes, context.world().size());
  }

  int components_;
  Gathering gathering_;
  // On the leaders:
  std::optional<Operator> matrix_;
  Vector b_, x_;
  std::unique_ptr<Preconditioner> preconditioner_;
};

}  // namespace weald
