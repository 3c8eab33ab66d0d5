// Classical algebraic multigrid: hypre's BoomerAMG (Henson and Yang 2002).
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <numeric>
#include <type_traits>
#include <vector>

#include <weald/algebraic_preconditioner.hpp>

#include "settings.hpp"

namespace {

template <class Handle, HYPRE_Int (*destroy)(Handle)>
struct Destroyer {
  void operator()(Handle handle) const { destroy(handle); }
};

template <class Handle, HYPRE_Int (*destroy)(Handle)>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, destroy>>;

using OwnedMatrix = Owner<HYPRE_IJMatrix, HYPRE_IJMatrixDestroy>;
using OwnedVector = Owner<HYPRE_IJVector, HYPRE_IJVectorDestroy>;
using OwnedSolver = Owner<HYPRE_Solver, HYPRE_BoomerAMGDestroy>;

/// A rank's rows, which may be none. Calls are collective.
struct Rows {
  OwnedMatrix matrix(const weald::SparseRows& rows) const {
    HYPRE_IJMatrix handle = nullptr;
    HYPRE_IJMatrixCreate(communicator, first, last, first, last, &handle);
    HYPRE_IJMatrixSetObjectType(handle, HYPRE_PARCSR);
    std::vector<HYPRE_Int> own(rows.count() + 1), foreign(rows.count() + 1);
    for (std::size_t i = 0; i < rows.count(); ++i) {
      for (std::int64_t k = rows.starts[i]; k < rows.starts[i + 1]; ++k) {
        ++(rows.columns[k] >= first && rows.columns[k] <= last ? own : foreign)[i];
      }
    }
    HYPRE_IJMatrixSetDiagOffdSizes(handle, own.data(), foreign.data());
    HYPRE_IJMatrixInitialize(handle);
    std::vector<HYPRE_BigInt> columns;
    for (HYPRE_BigInt row = first; row <= last; ++row) {
      const std::int64_t start = rows.starts[row - first];
      columns.assign(rows.columns.begin() + start,
                     rows.columns.begin() + rows.starts[row - first + 1]);
      auto count = static_cast<HYPRE_Int>(columns.size());
      HYPRE_IJMatrixSetValues(handle, 1, &count, &row, columns.data(), &rows.values[start]);
    }
    HYPRE_IJMatrixAssemble(handle);
    return OwnedMatrix(handle);
  }

  OwnedVector vector() const {
    HYPRE_IJVector handle = nullptr;
    HYPRE_IJVectorCreate(communicator, first, last, &handle);
    HYPRE_IJVectorSetObjectType(handle, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(handle);
    HYPRE_IJVectorAssemble(handle);
    return OwnedVector(handle);
  }

  MPI_Comm communicator;
  HYPRE_BigInt first;
  HYPRE_BigInt last;
};

HYPRE_ParCSRMatrix object_of(const OwnedMatrix& matrix) {
  void* object = nullptr;
  HYPRE_IJMatrixGetObject(matrix.get(), &object);
  return static_cast<HYPRE_ParCSRMatrix>(object);
}

HYPRE_ParVector object_of(const OwnedVector& vector) {
  void* object = nullptr;
  HYPRE_IJVectorGetObject(vector.get(), &object);
  return static_cast<HYPRE_ParVector>(object);
}

class BoomerAmg final : public weald::AlgebraicPreconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("One V-cycle of BoomerAMG, hypre's classical algebraic multigrid.");
    describe_matrix(schema, "low-order");
    schema
        .number(
            "parameters",
            "BoomerAMG's parameters, named as its functions HYPRE_BoomerAMGSet..., as in "
            "{StrongThreshold: 0.5, NumSweeps: 2}. The defaults are HMIS coarsening, extended+i "
            "interpolation and a sweep of l1 Gauss-Seidel each way, which is symmetric.")
        .named()
        .otherwise("{}");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    expect_countable(options, system.nodes);
    weald::Traits traits;
    hypre::Settings(options["parameters"]).judge_symmetry(traits);
    traits.rows_per_rank = 1000;
    traits.bytes = 50 * entries_of(options, system);
    return traits;
  }

  BoomerAmg(const weald::Options& options, const weald::Operator& op)
      : AlgebraicPreconditioner(op) {
    expect_countable(options, static_cast<double>(layout().global_nodes));
    const hypre::Settings settings(options["parameters"]);
    // hypre lives as long as the process, like this library.
    [[maybe_unused]] static const HYPRE_Int started = HYPRE_Init();
    HYPRE_ClearAllErrors();
    const auto first = static_cast<HYPRE_BigInt>(layout().first_node);
    const Rows mine{MPI_Comm_f2c(world().communicator()), first,
                    first + static_cast<HYPRE_BigInt>(layout().owned) - 1};
    matrix_ = mine.matrix(rows_of(options, op));
    b_ = mine.vector();
    x_ = mine.vector();

    // If a rank is lost midway, the exception leaves levels that hypre could not destroy.
    HYPRE_Solver unfinished = nullptr;
    HYPRE_BoomerAMGCreate(&unfinished);
    settings.apply_to(unfinished);
    HYPRE_BoomerAMGSetup(unfinished, object_of(matrix_), object_of(b_), object_of(x_));
    solver_.reset(unfinished);
    if (world().any(HYPRE_GetError() != 0)) {
      throw weald::Error(weald::Fault::numerics, options.where(),
                         ": BoomerAMG could not be set up. Check its parameters and the signs of "
                         "the coefficients, or choose muelu.");
    }
  }

private:
  static void expect_countable(const weald::Options& options, double unknowns) {
    constexpr auto most = std::numeric_limits<HYPRE_BigInt>::max();
    if (unknowns < static_cast<double>(most)) return;
    options.fail(
        "this hypre counts at most ", most,
        " unknowns. Choose multigrid or muelu, or build weald with a hypre of 64-bit indices.");
  }

  void solve(weald::Span<const double> right_side, weald::Span<double> solution) override {
    const auto owned = static_cast<HYPRE_Int>(layout().owned);
    for (int c = 0; c < layout().components; ++c) {
      HYPRE_IJVectorSetValues(b_.get(), owned, nullptr, right_side.data() + c * layout().owned);
      HYPRE_ParVectorSetConstantValues(object_of(x_), 0);
      HYPRE_BoomerAMGSolve(solver_.get(), object_of(matrix_), object_of(b_), object_of(x_));
      HYPRE_IJVectorGetValues(x_.get(), owned, nullptr, solution.data() + c * layout().owned);
    }
  }

  OwnedMatrix matrix_;
  OwnedVector b_, x_;
  OwnedSolver solver_;
};

}  // namespace

WEALD_PLUGIN(BoomerAmg, "hypre")
