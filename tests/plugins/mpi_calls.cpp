// For LD_PRELOAD. Counts the MPI calls that move data, whichever library makes them. Each rank
// appends to the file WEALD_MPI_CALLS lines of `phase,function,calls,bytes`.
//
// A phase is the engine's outermost timer, but "set-up" wherever that is, and "after NAME" between
// two. The bytes of a message are those sent, and those of a gather the ones received.
#include <mpi.h>

#include <cstdarg>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace {

struct Tally {
  std::int64_t calls = 0;
  std::int64_t bytes = 0;
};

std::vector<std::string> phases{"start"};
std::map<std::pair<std::string, std::string>, Tally> tallies;

void count(const char* function, std::int64_t items, MPI_Datatype type) {
  int size = 0;
  if (items > 0) PMPI_Type_size(type, &size);
  Tally& tally = tallies[{phases.back(), function}];
  ++tally.calls;
  tally.bytes += items * size;
}

int ranks(MPI_Comm communicator) {
  int size = 0;
  PMPI_Comm_size(communicator, &size);
  return size;
}

bool is(int root, MPI_Comm communicator) {
  int rank = 0;
  PMPI_Comm_rank(communicator, &rank);
  return rank == root;
}

int neighbours(MPI_Comm graph) {
  int sources = 0, targets = 0, is_weighted = 0;
  PMPI_Dist_graph_neighbors_count(graph, &sources, &targets, &is_weighted);
  return targets;
}

std::int64_t sum(const int* counts, int size) {
  return std::accumulate(counts, counts + size, std::int64_t{0});
}

using In = const void*;
using Out = void*;
using Counts = const int*;
using Type = MPI_Datatype;
using Comm = MPI_Comm;

}  // namespace

int MPI_Pcontrol(int level, ...) {  // NOLINT(cert-dcl50-cpp): the standard's signature
  std::va_list rest;
  va_start(rest, level);
  const std::string name = va_arg(rest, const char*);
  va_end(rest);
  if (level > 0) {
    phases.push_back(phases.size() == 1 || name == "set-up" ? name : phases.back());
  } else {
    phases.pop_back();
    if (phases.size() == 1) phases[0] = "after " + name;
  }
  return MPI_SUCCESS;
}

int MPI_Finalize() {
  std::ostringstream lines;
  for (const auto& [key, tally] : tallies) {
    lines << key.first << ',' << key.second << ',' << tally.calls << ',' << tally.bytes << '\n';
  }
  if (const char* path = std::getenv("WEALD_MPI_CALLS")) {
    std::ofstream(path, std::ios::app) << lines.str();
  }
  return PMPI_Finalize();
}

// clang-format off
#define COUNT(name, items, type, parameters, arguments) \
  int MPI_##name parameters { count(#name, items, type); return PMPI_##name arguments; }
#define SEND(name) \
  COUNT(name, n, t, (In a, int n, Type t, int to, int tag, Comm c), (a, n, t, to, tag, c))
#define ISEND(name) \
  COUNT(name, n, t, (In a, int n, Type t, int to, int tag, Comm c, MPI_Request* r), \
        (a, n, t, to, tag, c, r))
#define REDUCE(name) \
  COUNT(name, n, t, (In a, Out b, int n, Type t, MPI_Op op, Comm c), (a, b, n, t, op, c))

SEND(Send) SEND(Ssend) SEND(Rsend)
ISEND(Isend) ISEND(Issend) ISEND(Irsend)
REDUCE(Allreduce) REDUCE(Scan) REDUCE(Exscan)
COUNT(Sendrecv, n, t,
      (In a, int n, Type t, int to, int tag, Out b, int m, Type u, int from, int their_tag, Comm c,
       MPI_Status* s), (a, n, t, to, tag, b, m, u, from, their_tag, c, s))
COUNT(Put, n, t, (In a, int n, Type t, int to, MPI_Aint at, int m, Type u, MPI_Win w),
      (a, n, t, to, at, m, u, w))
COUNT(Ineighbor_alltoallv, sum(n, neighbours(c)), t,
      (In a, Counts n, Counts i, Type t, Out b, Counts m, Counts j, Type u, Comm c, MPI_Request* r),
      (a, n, i, t, b, m, j, u, c, r))
COUNT(Barrier, 0, MPI_BYTE, (Comm c), (c))
COUNT(Ibarrier, 0, MPI_BYTE, (Comm c, MPI_Request* r), (c, r))
COUNT(Bcast, n, t, (Out b, int n, Type t, int root, Comm c), (b, n, t, root, c))
COUNT(Reduce, n, t, (In a, Out b, int n, Type t, MPI_Op op, int root, Comm c),
      (a, b, n, t, op, root, c))
COUNT(Iallreduce, n, t, (In a, Out b, int n, Type t, MPI_Op op, Comm c, MPI_Request* r),
      (a, b, n, t, op, c, r))
COUNT(Reduce_scatter, sum(n, ranks(c)), t, (In a, Out b, Counts n, Type t, MPI_Op op, Comm c),
      (a, b, n, t, op, c))
COUNT(Gather, is(root, c) ? m * ranks(c) : 0, u,
      (In a, int n, Type t, Out b, int m, Type u, int root, Comm c), (a, n, t, b, m, u, root, c))
COUNT(Gatherv, is(root, c) ? sum(m, ranks(c)) : 0, u,
      (In a, int n, Type t, Out b, Counts m, Counts j, Type u, int root, Comm c),
      (a, n, t, b, m, j, u, root, c))
COUNT(Scatter, is(root, c) ? n * ranks(c) : 0, t,
      (In a, int n, Type t, Out b, int m, Type u, int root, Comm c), (a, n, t, b, m, u, root, c))
COUNT(Scatterv, is(root, c) ? sum(n, ranks(c)) : 0, t,
      (In a, Counts n, Counts i, Type t, Out b, int m, Type u, int root, Comm c),
      (a, n, i, t, b, m, u, root, c))
COUNT(Allgather, m * ranks(c), u, (In a, int n, Type t, Out b, int m, Type u, Comm c),
      (a, n, t, b, m, u, c))
COUNT(Allgatherv, sum(m, ranks(c)), u,
      (In a, int n, Type t, Out b, Counts m, Counts j, Type u, Comm c), (a, n, t, b, m, j, u, c))
COUNT(Alltoall, m * ranks(c), u, (In a, int n, Type t, Out b, int m, Type u, Comm c),
      (a, n, t, b, m, u, c))
COUNT(Alltoallv, sum(m, ranks(c)), u,
      (In a, Counts n, Counts i, Type t, Out b, Counts m, Counts j, Type u, Comm c),
      (a, n, i, t, b, m, j, u, c))
COUNT(Comm_split, 2 * ranks(c), MPI_INT, (Comm c, int part, int place, Comm* made),
      (c, part, place, made))
COUNT(Comm_create, 0, MPI_BYTE, (Comm c, MPI_Group group, Comm* made), (c, group, made))
COUNT(Comm_dup, 0, MPI_BYTE, (Comm c, Comm* made), (c, made))
    // clang-format on
