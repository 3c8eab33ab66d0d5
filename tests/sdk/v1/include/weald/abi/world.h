/* The ranks that share the mesh. */
#ifndef WEALD_ABI_WORLD_H
#define WEALD_ABI_WORLD_H

#include <weald/abi/handles.h>

enum { WEALD_SUM = 0, WEALD_MIN = 1, WEALD_MAX = 2 };

/* Bytes on their way to or from another rank. */
typedef struct weald_message {
  int64_t rank;
  void* bytes;
  uint64_t count;
} weald_message;

typedef struct weald_world_api {
  size_t size;
  int32_t (*rank)(weald_run* run);
  int32_t (*rank_count)(weald_run* run);
  /* An MPI_Fint for MPI_Comm_f2c, valid until the next rebuild. */
  int64_t (*communicator)(weald_run* run);
  /* Collective, in place. The order of operations depends on the number of ranks alone, and every
   * rank gets the same bits. */
  weald_status (*reduce)(weald_run* run, int32_t operation, double* values, size_t count);
  /* Collective. Every rank gets the bytes of rank 0. */
  weald_status (*broadcast)(weald_run* run, void* bytes, size_t count);
  /* Collective. `counts` is the number of bytes of each rank; `all` takes them in rank order. */
  weald_status (*gather_all)(weald_run* run, const void* mine, const uint64_t* counts, void* all);
  /* Collective. Turns the failure of any rank into that of all: the lowest failed rank's. */
  weald_status (*agree)(weald_run* run, weald_status mine);
  /* Returns once all of these messages have left or arrived. Only the ranks that they name take
   * part. Messages between two ranks match in the order of their lists, and agree in length. */
  weald_status (*exchange)(weald_run* run, const weald_message* sent, size_t sent_count,
                           const weald_message* received, size_t received_count);
  /* The lowest rank that shares a node with `rank`. */
  int32_t (*node)(weald_run* run, int32_t rank);
  /* The ranks that the user asked for, to hold options against. It is zero if a case is checked
   * without a count, and in a recovery, which must make do with the ranks that are left. */
  int32_t (*planned_rank_count)(weald_run* run);
} weald_world_api;

#endif
