#include "run/provenance.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include <p4est_base.h>

#include <weald/abi/api.h>
#include <weald/simd.hpp>

#include "run/machine.hpp"

namespace weald::engine {

Json versions() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string mpi = text.data();
  return {{"weald", WEALD_VERSION},         {"abi", WEALD_ABI_VERSION},
          {"compiler", __VERSION__},        {"architecture", WEALD_ARCHITECTURE},
          {"simd_bits", 8 * simd_bytes},    {"mpi", mpi.substr(0, mpi.find_first_of(",\n"))},
          {"p4est", P4EST_PACKAGE_VERSION}, {"processor", processor_name()}};
}

Json processes(const Crew& crew) {
  std::vector<Crew::Process> all = crew.processes();
  // A spare's seat is -1, and so sorts last.
  std::ranges::stable_sort(all, {}, [](const auto& it) { return static_cast<unsigned>(it.seat); });
  Json list = Json::array();
  int next_spare = crew.ranks();
  for (const Crew::Process& process : all) {
    const bool is_spare = process.seat == Seating::spare;
    list.push_back({{"rank", is_spare ? next_spare++ : process.seat % crew.ranks()},
                    {"team", is_spare ? 0 : process.seat / crew.ranks()},
                    {"role", is_spare ? "spare" : "worker"},
                    {"host", process.host.data()},
                    {"pid", process.pid},
                    {"process", process.number}});
  }
  return list;
}

Json job_id() {
  for (const char* name : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"}) {
    if (const char* id = std::getenv(name)) return id;
  }
  return nullptr;
}

}  // namespace weald::engine
