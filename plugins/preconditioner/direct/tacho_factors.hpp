// Amesos2's supernodal Cholesky solver, Tacho. It is called directly, because Amesos2 in Trilinos
// 13.2 leaves out its initialize(), and crashes from 1024 rows on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "../../trilinos/tpetra.hpp"

#pragma GCC visibility push(default)
#include <Tacho_Driver.hpp>
#pragma GCC visibility pop

#include "factors.hpp"

namespace direct {

class TachoFactors final : public Factors {
public:
  TachoFactors(const weald::SparseRows& rows, int components) {
    trilinos::start_kokkos();
    const auto count = static_cast<int>(rows.count());
    copy_mirrored(rows);
    b_ = Driver::value_type_matrix("b", count, components);
    x_ = Driver::value_type_matrix("x", count, components);
    room_ = Driver::value_type_matrix("room", count, components);
    driver_.setSmallProblemThresholdsize(64);  // Below it, the matrix is taken as dense.
    driver_.analyze(count, starts_, columns_);
    driver_.initialize();
    driver_.factorize(values_);
  }
  ~TachoFactors() override { driver_.release(); }

  void solve(double* values) override {
    std::copy_n(values, b_.size(), b_.data());
    driver_.solve(x_, b_, room_);
    std::copy_n(x_.data(), x_.size(), values);
  }

private:
  using Driver =
      Tacho::Driver<double, Kokkos::Device<Kokkos::DefaultHostExecutionSpace, Kokkos::HostSpace>>;

  /// The upper triangle and its transpose. Tacho needs a symmetric pattern, and round-off may have
  /// cancelled an entry on one side only.
  void copy_mirrored(const weald::SparseRows& rows) {
    const auto count = static_cast<std::int64_t>(rows.count());
    const auto for_entries = [&](auto visit) {
      for (std::int64_t i = 0; i < count; ++i) {
        for (std::int64_t k = rows.starts[i]; k < rows.starts[i + 1]; ++k) {
          const std::int64_t j = rows.columns[k];
          if (j >= i) visit(i, j, rows.values[k]);
          if (j > i) visit(j, i, rows.values[k]);
        }
      }
    };
    starts_ = Driver::size_type_array("starts", count + 1);
    for_entries([&](std::int64_t i, std::int64_t, double) { ++starts_(i + 1); });
    for (std::int64_t i = 0; i < count; ++i) starts_(i + 1) += starts_(i);
    columns_ = Driver::ordinal_type_array("columns", starts_(count));
    values_ = Driver::value_type_array("values", starts_(count));
    std::vector<Tacho::size_type> next(starts_.data(), starts_.data() + count);
    for_entries([&](std::int64_t i, std::int64_t j, double value) {
      columns_(next[i]) = static_cast<Tacho::ordinal_type>(j);
      values_(next[i]++) = value;
    });
  }

  Driver::size_type_array starts_;
  Driver::ordinal_type_array columns_;
  Driver::value_type_array values_;
  Driver::value_type_matrix b_, x_, room_;
  Driver driver_;
};

}  // namespace direct
