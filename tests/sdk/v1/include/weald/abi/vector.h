/* Values at the unique nodes of a continuous space.
 *
 * A rank holds every node that its elements touch: first those it owns, then copies of other
 * ranks'. Between calls, copies equal their originals. A vector that is not in the state registry
 * can only be destroyed once the mesh has changed. */
#ifndef WEALD_ABI_VECTOR_H
#define WEALD_ABI_VECTOR_H

#include <weald/abi/handles.h>

enum { WEALD_DOUBLE = 0, WEALD_SINGLE = 1 };

/* Component c of node i is entry c * stride + i. Entries from `nodes` to `stride` are zero. */
typedef struct weald_layout {
  size_t size;
  int32_t precision;
  int32_t components;
  size_t owned;
  size_t nodes;
  size_t stride;
  int64_t first_node; /* owned node i has the global number first_node + i */
  int64_t global_nodes;
} weald_layout;

typedef struct weald_vector_api {
  size_t size;
  /* A vector of zeros on the nodes of `model`. */
  weald_status (*create_like)(const weald_vector* model, int32_t precision, int32_t components,
                              weald_vector** vector);
  void (*destroy)(weald_vector* vector);
  void (*layout)(const weald_vector* vector, weald_layout* layout);
  /* The entries in this process's memory, aligned to 64 bytes, until the view is closed. */
  void* (*open_view)(const weald_vector* vector, int32_t writing);
  void (*close_view)(const weald_vector* vector, int32_t writing);
  /* result = sum of factors[i] * terms[i], where `result` may be one of the first four terms.
   * Only a single term may differ from the result in precision. */
  weald_status (*combine)(weald_vector* result, size_t count, const double* factors,
                          const weald_vector* const* terms);
  /* Entry by entry. */
  weald_status (*multiply)(weald_vector* result, const weald_vector* left,
                           const weald_vector* right);
  /* Collective. The inner product of `vector` with each of `others`, in one reduction. */
  weald_status (*dots)(const weald_vector* vector, size_t count, const weald_vector* const* others,
                       double* products);
  /* Collective. Makes the entries of each component sum to zero. */
  weald_status (*remove_mean)(weald_vector* vector);
  /* Collective. Replaces each shared node by the sum of what the ranks hold, in rank order. */
  weald_status (*sum_shared)(weald_vector* vector);
} weald_vector_api;

#endif
