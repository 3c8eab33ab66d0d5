/* Operators that a plugin makes from rows of its own, on all ranks or on a few. */
#ifndef WEALD_ABI_MATRIX_H
#define WEALD_ABI_MATRIX_H

#include <weald/abi/operator.h>

#define WEALD_HOST_MATRIX "weald.host.matrix/1"
typedef struct weald_matrix_api {
  size_t size;
  /* Collective. The run as seen by `count` of its ranks alone, which are i * ranks / count for each
   * i below `count`. The others get null. Only its world differs, and it has no use for the mesh.
   * It lives as long as `run`. */
  weald_status (*narrow)(weald_run* run, int32_t count, weald_run** narrowed);
  /* Collective. Copies the rows of a symmetric matrix, numbered in the order of the ranks. The
   * operator has double precision, a diagonal, a null space and rows, and applies the matrix to
   * each component. Its vectors hold no copies of other ranks' entries. */
  weald_status (*create)(weald_run* run, const weald_rows* rows, int32_t components,
                         int32_t is_singular, weald_operator** result);
} weald_matrix_api;

#endif
