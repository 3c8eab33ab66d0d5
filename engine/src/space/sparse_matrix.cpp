#include "space/sparse_matrix.hpp"

#include <algorithm>
#include <span>

#include <weald/error.hpp>

namespace weald::engine {
namespace {

/// One message for each rank that has a share of `items`, which are in the order of the ranks.
template <class T>
std::vector<weald_message> messages_of(T* items, const std::vector<int>& counts) {
  std::vector<weald_message> messages;
  for (std::size_t rank = 0; rank < counts.size(); items += counts[rank++]) {
    if (counts[rank] == 0) continue;
    messages.push_back({static_cast<std::int64_t>(rank), items, counts[rank] * sizeof(T)});
  }
  return messages;
}

}  // namespace

SparseMatrix::SparseMatrix(const World& world, const weald_rows& rows, int components,
                           bool is_singular)
    : distribution_(std::make_shared<Distribution>(world, rows.count, rows.count)),
      rows_{{rows.starts, rows.starts + rows.count + 1},
            {rows.columns, rows.columns + rows.starts[rows.count]},
            {rows.values, rows.values + rows.starts[rows.count]}},
      components_(components),
      is_singular_(is_singular) {
  const auto is_stray = [&](std::int64_t column) {
    return column < 0 || column >= distribution_->cuts.back();
  };
  if (world.any(std::ranges::any_of(rows_.columns, is_stray))) {
    throw Error(Fault::defect, "a plugin made a matrix with a column that is none of its rows.");
  }
}

void SparseMatrix::plan(Import& import) const {
  const World& world = *distribution_->world;
  const Cuts& cuts = distribution_->cuts;
  const std::int64_t first = cuts[world.rank()];
  const auto owned = static_cast<std::int64_t>(distribution_->owned);
  const auto is_foreign = [&](std::int64_t column) {
    return column < first || column >= first + owned;
  };
  std::vector<std::int64_t> foreign;
  std::ranges::copy_if(rows_.columns, std::back_inserter(foreign), is_foreign);
  std::ranges::sort(foreign);
  foreign.erase(std::unique(foreign.begin(), foreign.end()), foreign.end());
  for (const std::int64_t column : rows_.columns) {
    import.columns.push_back(static_cast<std::int32_t>(
        is_foreign(column) ? owned + (std::ranges::lower_bound(foreign, column) - foreign.begin())
                           : column - first));
  }

  std::vector<int> wanted(world.size());
  std::vector<int> owed(world.size());
  for (const std::int64_t column : foreign) {
    ++wanted[std::ranges::upper_bound(cuts, column) - cuts.begin() - 1];
  }
  MPI_Alltoall(wanted.data(), 1, MPI_INT, owed.data(), 1, MPI_INT, world.communicator());
  for (const int count : owed) import.exported.resize(import.exported.size() + count);
  world.exchange(messages_of(foreign.data(), wanted), messages_of(import.exported.data(), owed));
  for (std::int64_t& row : import.exported) row -= first;

  import.input.resize(owned + foreign.size());
  import.outbox.resize(import.exported.size());
  import.sent = messages_of(import.outbox.data(), owed);
  import.received = messages_of(import.input.data() + owned, wanted);
}

void SparseMatrix::apply(const Vector& input, Vector& output,
                         const weald_range_hooks* hooks) const {
  input.expect(*distribution_, precision(), components_);
  output.expect_like(input);
  if (!import_) plan(import_.emplace());
  Import& import = *import_;
  if (hooks != nullptr && hooks->before != nullptr) hooks->before(hooks->user, 0, input.size());
  for (int c = 0; c < components_; ++c) {
    const double* x = input.column(c);
    std::copy_n(x, distribution_->owned, import.input.begin());
    std::ranges::transform(import.exported, import.outbox.begin(),
                           [&](std::int64_t row) { return x[row]; });
    distribution_->world->exchange(import.sent, import.received);
    double* y = output.columns()[c];
    for (std::size_t row = 0; row < distribution_->owned; ++row) {
      double sum = 0;
      for (std::int64_t k = rows_.starts[row]; k < rows_.starts[row + 1]; ++k) {
        sum += rows_.values[k] * import.input[import.columns[k]];
      }
      y[row] = sum;
    }
  }
  if (hooks != nullptr && hooks->after != nullptr) hooks->after(hooks->user, 0, output.size());
}

void SparseMatrix::diagonal(Vector& result) const {
  result.expect(*distribution_, precision(), components_);
  result.set_zero();
  const std::int64_t first = distribution_->cuts[distribution_->world->rank()];
  for (std::size_t row = 0; row < distribution_->owned; ++row) {
    for (std::int64_t k = rows_.starts[row]; k < rows_.starts[row + 1]; ++k) {
      if (rows_.columns[k] - first != static_cast<std::int64_t>(row)) continue;
      for (double* column : result.columns()) column[row] = rows_.values[k];
    }
  }
}

}  // namespace weald::engine
