#include "run/muster.hpp"

#include <random>

#include "case/case.hpp"
#include "case/catalog.hpp"
#include "run/run_folder.hpp"
#include "state/hash.hpp"

namespace weald::engine {
namespace {

std::string random_token() {
  std::random_device device;
  return hexadecimal(std::uniform_int_distribution<std::uint64_t>()(device));
}

int ranks_of_a_team(const Request& request, const Policy& policy, int processes) {
  if (!request.ranks) {
    const int workers = processes - policy.spares;
    if (workers >= policy.teams && workers % policy.teams == 0) return workers / policy.teams;
    throw Error(Fault::bad_input, request.case_file.string(), ": resilience asks for ",
                policy.teams, " equal teams and ", policy.spares, " spares, which ", processes,
                " processes cannot form. Start teams × ranks + spares of them.");
  }
  const std::int64_t workers = std::int64_t{*request.ranks} * policy.teams;
  if (processes >= workers) return *request.ranks;
  // Under another MPI's launcher, each rank believes that it is the only one.
  throw Error(Fault::system, "the ", workers,
              " ranks did not start as one MPI world: this one has ", processes,
              ". The launcher does not match the MPI that the engine was built with. ",
              "Name one that does in WEALD_LAUNCHER, such as \"srun --mpi=pmix\", or build ",
              "against this site's MPI.");
}

}  // namespace

Policy read_policy(const Request& request) {
  const Catalog catalog(request.plugin_folders);
  Case source(request.case_file, request.overrides, catalog, [&](const auto& path) {
    return request.case_text ? *request.case_text : read_case_file(path);
  });
  if (request.is_confined) source.confine();
  return Policy::read(source.validate_resilience());
}

Policy muster(Crew& crew, Request& request) {
  const World& everyone = crew.everyone();
  ranks_of_a_team(request, Policy(), everyone.size());
  std::string text;
  everyone.on_root([&] {
    request.resumes ? expect_run(request) : expect_no_run(request);
    text = read_case_file(request.case_file);
    request.token = random_token();
  });
  everyone.broadcast(text);
  everyone.broadcast(request.token);
  request.case_text = std::move(text);
  const Policy policy = read_policy(request);
  request.ranks = ranks_of_a_team(request, policy, everyone.size());
  crew.arrange(*request.ranks, policy.teams);
  return policy;
}

}  // namespace weald::engine
