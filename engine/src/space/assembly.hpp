// The Helmholtz operator as a sparse matrix, for algebraic solvers.
#pragma once

#include <cstdint>
#include <vector>

#include "space/helmholtz.hpp"

namespace weald::engine {

/// One component's rows for the owned nodes, with sorted global columns.
struct SparseRows {
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> columns;
  std::vector<double> values;
};

/// Sums what elements give to a matrix. Prescribed nodes get the identity's rows and columns.
class Assembly {
public:
  /// Collective.
  explicit Assembly(const Helmholtz& helmholtz);

  /// Between two of this rank's nodes. Entries of one place are summed in the order of the calls.
  void add(std::int32_t row, std::int32_t column, double value) {
    if (value == 0 || is_fixed_[row] || is_fixed_[column]) return;
    add_to(rows_[row], {numbers_[column], value});
  }

  /// Collective, and the last call.
  SparseRows finish();

private:
  struct Entry {
    std::int64_t column;
    double value;
  };
  using Row = std::vector<Entry>;  // sorted by column

  static void add_to(Row& row, const Entry& entry);
  void add_remote_rows();

  const Space& space_;
  std::vector<std::int64_t> numbers_;
  std::vector<bool> is_fixed_;
  std::vector<Row> rows_;
};

/// Collective.
SparseRows assemble(const Helmholtz& helmholtz);

}  // namespace weald::engine
