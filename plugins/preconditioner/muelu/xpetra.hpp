// Xpetra's types, as the installed Trilinos instantiates them.
#pragma once

#pragma GCC visibility push(default)
#include <MueLu_Hierarchy.hpp>
#include <MueLu_ParameterListInterpreter.hpp>
#include <MueLu_SmootherBase.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_MultiVectorFactory.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>
#include <Xpetra_TpetraMultiVector.hpp>
#pragma GCC visibility pop

#include "../../trilinos/tpetra.hpp"

namespace muelu {

using trilinos::Global;
using trilinos::Local;
using Node = trilinos::Map::node_type;

template <template <class...> class Template>
using Instance = Template<double, Local, Global, Node>;

using Map = Xpetra::Map<Local, Global, Node>;
using Matrix = Instance<Xpetra::Matrix>;
using MultiVector = Instance<Xpetra::MultiVector>;
using MultiVectorFactory = Instance<Xpetra::MultiVectorFactory>;
using Smoother = Instance<MueLu::SmootherBase>;

using Teuchos::RCP;

}  // namespace muelu
