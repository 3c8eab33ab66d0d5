// Hands assembled rows and plain arrays to Tpetra.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#pragma GCC visibility push(default)
#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#pragma GCC visibility pop

#include <weald/operator.hpp>

namespace trilinos {

using Map = Tpetra::Map<>;
using Local = Map::local_ordinal_type;
using Global = Map::global_ordinal_type;
using Matrix = Tpetra::CrsMatrix<double>;
using MultiVector = Tpetra::MultiVector<double>;
using Teuchos::RCP;

using Ranks = RCP<const Teuchos::Comm<int>>;

/// Kokkos cannot start twice, so it is never finalised.
inline void start_kokkos() {
  if (!Kokkos::is_initialized()) Kokkos::initialize();
}

/// Collective.
inline Ranks ranks_of(MPI_Comm communicator) {
  start_kokkos();
  return Teuchos::rcp(new Teuchos::MpiComm<int>(communicator));
}
inline Ranks ranks_of(const weald::World& world) {
  return ranks_of(MPI_Comm_f2c(world.communicator()));
}
inline Ranks this_rank_alone() { return ranks_of(MPI_COMM_SELF); }

/// The rows of -u'' on a line, for trying parameters out before there is a mesh.
inline weald::SparseRows trial_rows(std::int64_t count) {
  weald::SparseRows rows{{0}, {}, {}};
  for (std::int64_t i = 0; i < count; ++i) {
    for (std::int64_t j = std::max<std::int64_t>(i - 1, 0); j <= i + 1 && j < count; ++j) {
      rows.columns.push_back(j);
      rows.values.push_back(i == j ? 2 : -1);
    }
    rows.starts.push_back(static_cast<std::int64_t>(rows.columns.size()));
  }
  return rows;
}

/// Collective. The owned rows, then the other columns in ascending order, which is by rank.
inline RCP<const Map> make_column_map(const weald::SparseRows& rows, const Map& owned) {
  const auto count = static_cast<std::ptrdiff_t>(rows.count());
  const Global first = count > 0 ? owned.getMinGlobalIndex() : 0;
  std::vector<Global> columns(count);
  std::iota(columns.begin(), columns.end(), first);
  for (const std::int64_t column : rows.columns) {
    if (column < first || column >= first + count) columns.push_back(column);
  }
  std::sort(columns.begin() + count, columns.end());
  columns.erase(std::unique(columns.begin() + count, columns.end()), columns.end());
  return Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                              Teuchos::ArrayView<const Global>(columns), 0, owned.getComm()));
}

/// Collective. Rows are numbered in the order of the ranks. Writes the matrix's arrays directly,
/// which spares Tpetra its search and its sort.
inline RCP<Matrix> make_matrix(const weald::SparseRows& rows, const Ranks& ranks) {
  const RCP<const Map> owned = Teuchos::rcp(
      new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(), rows.count(), 0, ranks));
  const RCP<const Map> column_map = make_column_map(rows, *owned);
  const auto count = static_cast<Local>(rows.count());
  const Global first = count > 0 ? owned->getMinGlobalIndex() : 0;

  using Arrays = Matrix::local_matrix_device_type;
  const Arrays::row_map_type::non_const_type starts("starts", count + 1);
  const Arrays::index_type::non_const_type columns("columns", rows.columns.size());
  const Arrays::values_type values("values", rows.values.size());
  std::size_t next = 0;
  for (Local i = 0; i < count; ++i) {
    for (const bool owned_first : {true, false}) {
      for (std::int64_t k = rows.starts[i]; k < rows.starts[i + 1]; ++k) {
        const std::int64_t offset = rows.columns[k] - first;
        const bool is_owned = offset >= 0 && offset < count;
        if (is_owned != owned_first) continue;
        columns(next) =
            is_owned ? static_cast<Local>(offset) : column_map->getLocalElement(rows.columns[k]);
        values(next++) = rows.values[k];
      }
    }
    starts(i + 1) = next;
  }
  const RCP<Matrix> matrix = Teuchos::rcp(new Matrix(owned, column_map, starts, columns, values));
  matrix->expertStaticFillComplete(owned, owned);
  return matrix;
}

/// `values` is [component][owned row], here and below.
inline void copy_in(const double* values, MultiVector& vector) {
  const std::size_t owned = vector.getLocalLength();
  for (std::size_t c = 0; c < vector.getNumVectors() && owned > 0; ++c) {
    std::copy_n(values + c * owned, owned, vector.getDataNonConst(c).get());
  }
}

inline void copy_out(const MultiVector& vector, double* values) {
  const std::size_t owned = vector.getLocalLength();
  for (std::size_t c = 0; c < vector.getNumVectors() && owned > 0; ++c) {
    std::copy_n(vector.getData(c).get(), owned, values + c * owned);
  }
}

}  // namespace trilinos
