/* The continuous spectral element space: between vectors and elements, and its operator.
 *
 * Element values are laid out [component][node]. Those on a hanging face or edge are interpolated
 * from the coarse neighbour's nodes on the way in, and go through the transpose on the way out.
 * All vectors here are of double precision. */
#ifndef WEALD_ABI_SPACE_H
#define WEALD_ABI_SPACE_H

#include <weald/abi/handles.h>

/* Doubles between successive geometry terms of a batch, and the most lanes a kernel may have. */
enum { WEALD_BATCH_WIDTH = 16 };

/* One element in each SIMD lane. Lanes from `count` on repeat another, and are discarded. */
typedef struct weald_batch {
  size_t size;
  int32_t count;
  int32_t is_affine;
  const int32_t* elements;
  /* [node][term][WEALD_BATCH_WIDTH], with one node for an affine batch. With J the Jacobian's
   * determinant, term d * dimension + i is J d(xi_d)/d(x_i), and the last term is J. */
  const double* geometry;
  const double* const* inputs; /* each [component][node][lane] */
  double* const* outputs;      /* the same; the kernel sets every entry */
} weald_batch;

typedef struct weald_batch_loop {
  size_t size;
  int32_t lanes; /* 2, 4 or 8 */
  size_t input_count;
  const weald_vector* const* inputs;
  size_t output_count;
  weald_vector* const* outputs;
  weald_status (*kernel)(void* user, const weald_batch* batch);
  void* user;
} weald_batch_loop;

/* A node on a boundary, listed by exactly one rank. */
typedef struct weald_boundary_node {
  int32_t node;
  int32_t boundary;
  double position[3];
  double normal[3];
} weald_boundary_node;

/* What a boundary prescribes. A sliding one holds only the normal part of a field that has one
 * component for each dimension, at zero. Where it meets a fixed one, that owns the nodes. */
enum { WEALD_FREE = 0, WEALD_FIXED = 1, WEALD_SLIDING = 2 };

/* The form (diffusivity grad u, grad v) + shift (reaction u, v) + <transfer u, v> on each of
 * `components`. A null array stands for the constant beside it. */
typedef struct weald_helmholtz {
  size_t size;
  int32_t components;
  double diffusivity;
  const double* diffusivities; /* [element][node] */
  double reaction;
  const double* reactions; /* [element][node] */
  const double* transfers; /* [boundary face][face node], or null for none */
  const uint8_t* fixed;    /* for each boundary: WEALD_FREE, WEALD_FIXED or WEALD_SLIDING */
  double shift;
} weald_helmholtz;

typedef weald_status weald_element_callback(void* user, int32_t element, double* values);

typedef struct weald_space_api {
  size_t size;
  weald_status (*create_vector)(weald_run* run, int32_t components, weald_vector** vector);
  weald_status (*gather)(const weald_vector* vector, int32_t element, double* values);
  /* Adds to this rank's nodes only: begin with zeros, and end with `sum_shared`. */
  weald_status (*scatter_add)(weald_vector* vector, int32_t element, const double* values);
  /* Collective. Sets each node from one element: the coarsest there, then the first. */
  weald_status (*assign)(weald_vector* vector, weald_element_callback* source, void* user);
  /* Collective. Sets each output to the sum of what the kernel gives for every element. */
  weald_status (*for_batches)(weald_run* run, const weald_batch_loop* loop);
  /* Collective. Visits the nodes of the boundaries whose priority is not negative. Where they
   * meet, a node belongs to the one with the highest. */
  weald_status (*boundary_nodes)(weald_run* run, const int32_t* priorities,
                                 weald_status (*visit)(void* user, const weald_boundary_node* nodes,
                                                       size_t count),
                                 void* user);
  /* Collective. */
  weald_status (*create_helmholtz)(weald_run* run, const weald_helmholtz* form,
                                   weald_operator** result);
  weald_status (*set_shift)(weald_operator* helmholtz, double shift);
} weald_space_api;

#endif
