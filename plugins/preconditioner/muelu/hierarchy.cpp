#include "hierarchy.hpp"

#include <cstdlib>
#include <numeric>

#include "coarsest_solver.hpp"
#include "xpetra.hpp"

namespace muelu {
namespace {

using Levels = Instance<MueLu::Hierarchy>;

/// Coordinates to repartition by. Nodes are numbered along the mesh's space-filling curve, so
/// cutting the line of their numbers gives compact parts.
RCP<MultiVector> positions_on_curve(const RCP<const Map>& owned) {
  const RCP<MultiVector> positions = MultiVectorFactory::Build(owned, 1);
  const auto values = positions->getDataNonConst(0);
  std::iota(values.begin(), values.end(), static_cast<double>(owned->getMinGlobalIndex()));
  return positions;
}

/// Collective. All but the coarsest level's solver.
RCP<Levels> build_levels(const RCP<trilinos::Matrix>& finest, Teuchos::ParameterList settings) {
  const RCP<Instance<Xpetra::CrsMatrix>> rows =
      Teuchos::rcp(new Instance<Xpetra::TpetraCrsMatrix>(finest));
  const RCP<Matrix> matrix = Teuchos::rcp(new Instance<Xpetra::CrsMatrixWrap>(rows));
  const Instance<MueLu::ParameterListInterpreter> builder(settings, finest->getComm());
  RCP<Levels> levels = builder.CreateHierarchy();
  levels->setlib(Xpetra::UseTpetra);
  levels->SetProcRankVerbose(finest->getComm()->getRank());
  levels->GetLevel(0)->Set("A", matrix);
  if (settings.get<bool>("repartition: enable")) {
    levels->GetLevel(0)->Set("Coordinates", positions_on_curve(matrix->getRowMap()));
  }
  std::srand(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): eigenvalue estimates must repeat
  builder.SetupHierarchy(*levels);
  return levels;
}

}  // namespace

struct Hierarchy::Parts {
  RCP<Levels> levels;
  RCP<trilinos::MultiVector> right_side;
  RCP<trilinos::MultiVector> solution;
};

Hierarchy::Hierarchy(weald::SparseRows rows, int components, const weald::World& world,
                     const Teuchos::ParameterList& settings)
    : parts_(std::make_unique<Parts>()) {
  auto& [levels, right_side, solution] = *parts_;
  const RCP<trilinos::Matrix> matrix = trilinos::make_matrix(rows, trilinos::ranks_of(world));
  rows = {};
  levels = build_levels(matrix, settings);
  MueLu::Level& coarsest = *levels->GetLevel(levels->GetNumLevels() - 1);
  const RCP<Smoother> solver =
      Teuchos::rcp(new CoarsestSolver(*coarsest.Get<RCP<Matrix>>("A"), world));
  coarsest.Set("PreSmoother", solver);
  right_side = Teuchos::rcp(new trilinos::MultiVector(matrix->getRowMap(), components));
  solution = Teuchos::rcp(new trilinos::MultiVector(matrix->getRowMap(), components));
}

Hierarchy::~Hierarchy() = default;

void Hierarchy::try_out(Teuchos::ParameterList settings) {
  settings.set("verbosity", "none");
  settings.set("coarse: max size", 10);
  build_levels(trilinos::make_matrix(trilinos::trial_rows(60), trilinos::this_rank_alone()),
               settings);
}

void Hierarchy::cycle(const double* right_side, double* solution) {
  trilinos::copy_in(right_side, *parts_->right_side);
  const Instance<Xpetra::TpetraMultiVector> b(parts_->right_side);
  Instance<Xpetra::TpetraMultiVector> x(parts_->solution);
  x.putScalar(0);
  parts_->levels->Iterate(b, x, 1, /*InitialGuessIsZero=*/true);
  trilinos::copy_out(*parts_->solution, solution);
}

}  // namespace muelu
