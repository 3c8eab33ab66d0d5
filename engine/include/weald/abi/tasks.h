/* Work for a rank's threads. An optional table: ask for WEALD_TASKS.
 *
 * Its calls are for the thread that the engine calls the plugin on, which is thread 0. A task may
 * read the mesh and blocks, but sends no message and starts no timer. */
#ifndef WEALD_ABI_TASKS_H
#define WEALD_ABI_TASKS_H

#include <weald/abi/faces.h>

#define WEALD_TASKS "weald.world.tasks/1"

typedef struct weald_traversal weald_traversal;

typedef struct weald_task_list {
  size_t size;
  size_t count;
  const int32_t* priorities; /* the highest start first; null for none */
  weald_status (*work)(void* user, size_t task, int32_t thread);
  void* user;
} weald_task_list;

enum { WEALD_ENCLAVE = 0, WEALD_LOOPS = 1 };

typedef struct weald_traversal_plan {
  size_t size;
  int32_t tasking;
  int32_t grain;         /* the most elements in one task */
  const int32_t* groups; /* of each element, or null: a task's elements are of one group */
} weald_traversal_plan;

/* One pass over the elements, and the exchanges of what it writes. */
typedef struct weald_stage {
  weald_status (*work)(void* user, const int32_t* elements, size_t count, int32_t thread);
  void* user;
  size_t exchange_count;
  weald_exchange* const* exchanges;
} weald_stage;

typedef struct weald_tasks_api {
  size_t size;
  int32_t (*thread_count)(weald_run* run);
  /* Returns when all have ended, with the failure of the first in the list that failed. */
  weald_status (*run_tasks)(weald_run* run, const weald_task_list* tasks);
  /* Collective. For use until the next rebuild. */
  weald_status (*create_traversal)(weald_run* run, const weald_traversal_plan* plan,
                                   weald_traversal** traversal);
  void (*destroy_traversal)(weald_traversal* traversal);
  /* Collective, and fails on all ranks alike. <weald/tasks.hpp> has the order of the work. */
  weald_status (*run_stages)(weald_traversal* traversal, const weald_stage* stages, size_t count);
} weald_tasks_api;

#endif
