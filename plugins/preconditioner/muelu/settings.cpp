#include "settings.hpp"

#include <array>
#include <string>

#pragma GCC visibility push(default)
#include <Ifpack2_Parameters.hpp>
#include <MueLu_MasterList.hpp>
#pragma GCC visibility pop

namespace muelu {
namespace {

/// Aggregates never span ranks, so on more than these the coarse levels must move onto fewer.
constexpr int most_ranks_without_repartitioning = 16;

/// These name files, choose the coarsest solver, or ask for what `Hierarchy` does not build.
constexpr std::array withheld = {"xml parameter file",
                                 "output filename",
                                 "aggregation: export visualization data",
                                 "aggregation: output filename",
                                 "aggregate qualities: file output",
                                 "debug: graph level",
                                 "coarse: type",
                                 "coarse: overlap",
                                 "half precision",
                                 "number of equations",
                                 "repartition: use subcommunicators",
                                 "parameterlist: syntax",
                                 "use external multigrid package"};

Teuchos::ParameterList defaults(int ranks) {
  Teuchos::ParameterList list;
  list.set("verbosity", "none");
  // Visiting the first coarse level twice costs little, since it has 10 to 30 times fewer rows.
  list.set("cycle type", "W");
  list.set("coarse: max size", 400);
  list.set("coarse: type", "none");
  list.set("smoother: type", "RELAXATION");
  list.set("transpose: use implicit", true);
  list.set("fuse prolongation and update", true);
  list.set("repartition: enable", ranks > most_ranks_without_repartitioning);
  list.set("repartition: start level", 1);
  list.set("repartition: min rows per proc", 100);
  list.set("repartition: target rows per proc", 800);
  // Every message stays on the world's communicator, where the loss of a rank is noticed.
  list.set("repartition: use subcommunicators", false);
  return list;
}

/// Gauss-Seidel within each rank. Its l1 variant converges on any partition (Baker, Falgout, Kolev
/// and Yang 2011), which keeps the cycle positive definite without an estimate of eigenvalues.
Teuchos::ParameterList default_relaxation() {
  Teuchos::ParameterList list;
  list.set("relaxation: type", "Symmetric Gauss-Seidel");
  list.set("relaxation: use l1", true);
  list.set("relaxation: sweeps", 2);
  return list;
}

}  // namespace

Teuchos::ParameterList read_settings(const weald::Options& given, int ranks) {
  Teuchos::ParameterList of_smoother;
  Ifpack2::getValidParameters(of_smoother);
  of_smoother.remove("hypre: Dump", false);
  Teuchos::ParameterList valid = *MueLu::MasterList::List();
  for (const char* name : withheld) valid.remove(name, false);
  valid.setParameters(of_smoother);

  Teuchos::ParameterList settings = defaults(ranks);
  Teuchos::ParameterList smoother;
  for (const auto& entry : trilinos::read_parameters(given, valid, "MueLu")) {
    (of_smoother.isParameter(entry.first) ? smoother : settings)
        .setEntry(entry.first, entry.second);
  }
  if (settings.get<std::string>("smoother: type") == "RELAXATION") {
    smoother.setParametersNotAlreadySet(default_relaxation());
  }
  settings.sublist("smoother: params").setParameters(smoother);
  return settings;
}

void judge_symmetry(const weald::Options& given, weald::Traits& traits) {
  const auto text = [&](const char* name) { return given.has(name) ? given.text(name) : ""; };
  const auto blame = [&](const char* name, bool is_cause) {
    if (is_cause && given.has(name)) traits.not_symmetric(given[name], "leave this parameter out");
  };
  blame("relaxation: type", trilinos::is_one_sided(text("relaxation: type")));
  blame("smoother: pre or post", text("smoother: pre or post") != "both");
  for (const char* name : {"smoother: pre type", "smoother: post type"}) {
    blame(name, text("smoother: pre type") != text("smoother: post type"));
  }
  for (const char* name : {"smoother: type", "smoother: pre type"}) {
    blame(name, weald::folded_name(text(name)) == "ilut");
  }
}

}  // namespace muelu
