/* Linear operators, and what they can tell a solver on request.
 *
 * An operator with prescribed boundary values writes zero at those nodes, and solvers keep their
 * vectors zero there. An operator can only be destroyed once the mesh has changed. */
#ifndef WEALD_ABI_OPERATOR_H
#define WEALD_ABI_OPERATOR_H

#include <weald/abi/assessment.h>
#include <weald/abi/handles.h>

/* Lets a caller update vectors while their entries are in cache. Each callback may be null, cannot
 * fail, and sees every entry once, in ranges of whole multiples of 16: `before` ahead of the first
 * read of the input, and `after` once the output is final and the input no longer needed. */
typedef struct weald_range_hooks {
  size_t size;
  void (*before)(void* user, size_t first, size_t last);
  void (*after)(void* user, size_t first, size_t last);
  void* user;
} weald_range_hooks;

typedef struct weald_operator_api {
  size_t size;
  void (*destroy)(weald_operator* self);
  weald_run* (*run)(const weald_operator* self);
  int32_t (*precision)(const weald_operator* self);
  weald_status (*create_vector)(const weald_operator* self, weald_vector** vector);
  /* Collective. `hooks` may be null. */
  weald_status (*apply)(const weald_operator* self, const weald_vector* input, weald_vector* output,
                        const weald_range_hooks* hooks);
  /* One of the tables below, or null if this operator cannot serve it. */
  const void* (*extension)(const weald_operator* self, const char* name);
  weald_status (*outline)(const weald_operator* self, weald_outline* outline);
} weald_operator_api;

#define WEALD_OPERATOR_DIAGONAL "weald.operator.diagonal/1"
typedef struct weald_diagonal_api {
  size_t size;
  /* Collective. One at prescribed nodes. */
  weald_status (*diagonal)(const weald_operator* self, weald_vector* diagonal);
} weald_diagonal_api;

#define WEALD_OPERATOR_NULL_SPACE "weald.operator.null-space/1"
typedef struct weald_null_space_api {
  size_t size;
  /* Does the operator map constants to zero? */
  int32_t (*is_singular)(const weald_operator* self);
  /* Sets the prescribed nodes to zero, and the normal part of sliding ones. */
  weald_status (*constrain)(const weald_operator* self, weald_vector* vector);
} weald_null_space_api;

#define WEALD_OPERATOR_COARSEN "weald.operator.coarsen/1"
typedef struct weald_coarsen_api {
  size_t size;
  int32_t (*degree)(const weald_operator* self);
  /* Collective. The same operator at this or a lower degree, in either precision. */
  weald_status (*coarsen)(const weald_operator* self, int32_t degree, int32_t precision,
                          weald_operator** result);
  /* Between two operators of one family and one precision. It must not outlive them. */
  weald_status (*create_prolongation)(const weald_operator* coarse, const weald_operator* fine,
                                      weald_prolongation** result);
  void (*destroy_prolongation)(weald_prolongation* self);
  /* Collective. fine += P coarse, and coarse = transpose(P) fine. */
  weald_status (*prolong_add)(weald_prolongation* self, const weald_vector* coarse,
                              weald_vector* fine);
  weald_status (*restrict_to)(weald_prolongation* self, const weald_vector* fine,
                              weald_vector* coarse);
} weald_coarsen_api;

/* One component's rows for the owned nodes, with sorted global columns. Prescribed nodes have the
 * identity's rows and columns, and sliding ones count as free. */
typedef struct weald_rows {
  size_t size;
  size_t count;
  const int64_t* starts; /* count + 1 */
  const int64_t* columns;
  const double* values;
} weald_rows;

#define WEALD_OPERATOR_ROWS "weald.operator.rows/1"
typedef struct weald_rows_api {
  size_t size;
  /* Collective. */
  weald_status (*assemble)(const weald_operator* self,
                           weald_status (*visit)(void* user, const weald_rows* rows), void* user);
} weald_rows_api;

/* A weald_rows_api for a matrix on the same nodes that is spectrally equivalent to the operator,
 * and about as sparse as one of degree 1. */
#define WEALD_OPERATOR_LOW_ORDER_ROWS "weald.operator.low-order-rows/1"

#endif
