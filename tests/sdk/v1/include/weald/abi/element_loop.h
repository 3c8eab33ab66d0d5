/* A loop over an operator's elements, at its own degree and precision, one element in each SIMD
 * lane. It is what a preconditioner needs to work element by element. */
#ifndef WEALD_ABI_ELEMENT_LOOP_H
#define WEALD_ABI_ELEMENT_LOOP_H

#include <weald/abi/handles.h>

/* What stands at an element's nodes on a hanging face or edge. The output takes the transposed
 * way back. */
enum {
  WEALD_HANGING_INTERPOLATED = 0, /* the element's own values, as in the operator */
  WEALD_HANGING_ZERO = 1,
  WEALD_HANGING_COARSE = 2 /* the values at the coarse neighbour's nodes */
};

/* Arrays are of the operator's precision, with the lane as their last index, and aligned to whole
 * rows of lanes. Lanes from `count` on hold nothing of use, and are discarded. */
typedef struct weald_element_group {
  size_t size;
  int32_t index; /* the same elements have the same index in every loop */
  int32_t count;
  int32_t component;
  int32_t is_uniform;
  const int32_t* elements;
  /* [point][term][lane]. The terms are those of the symmetric matrix that turns the gradient into
   * the flux in the element's own coordinates (its diagonal, then 01, 02, 12), and last the mass,
   * which counts `shift` times. They include the weights of the quadrature, whose points are the
   * nodes or, at degree 1, Gauss's. A uniform group has one set of terms, without the weights. */
  const void* terms;
  double shift;
  const void* transfer; /* [node][lane]: the diagonal matrix of the boundary integrals, or null */
  void* values;         /* [node][lane]: the kernel finds the input here, and leaves the output */
} weald_element_group;

typedef struct weald_element_loop {
  size_t size;
  int32_t hanging;
  const weald_vector* input; /* or null */
  weald_vector* output;      /* or null; never the input */
  weald_status (*kernel)(void* user, const weald_element_group* group);
  void* user;
} weald_element_loop;

#define WEALD_OPERATOR_ELEMENT_LOOP "weald.operator.element-loop/1"
typedef struct weald_element_loop_api {
  size_t size;
  int32_t (*lanes)(const weald_operator* self);
  /* Every group's index is below this. */
  int32_t (*group_count)(const weald_operator* self);
  /* WEALD_FREE, WEALD_FIXED or WEALD_SLIDING. */
  int32_t (*condition)(const weald_operator* self, int32_t boundary);
  /* Collective. Calls the kernel for each group and each component of the vectors, or for one
   * component if there are none, and sets the output to the sum over the elements. It treats
   * prescribed and sliding nodes as any others. */
  weald_status (*run)(const weald_operator* self, const weald_element_loop* loop);
} weald_element_loop_api;

#endif
