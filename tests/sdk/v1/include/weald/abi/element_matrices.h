/* An operator as the sum of its element matrices, for substructuring and static condensation.
 *
 * An element has (degree + 1)^dimension positions, at the operator's own degree and with the first
 * direction fastest. Each position has a node, which is an index into a component of a vector. On a
 * hanging face or edge these are the nodes of the coarse side's whole face or edge, and the matrix
 * includes the interpolation from them. Across a periodic boundary, two positions of one element
 * may have the same node.
 *
 * All components have the same matrices. They are symmetric to round-off, include the shift and the
 * transfer at boundaries, and keep the rows and columns of prescribed nodes. */
#ifndef WEALD_ABI_ELEMENT_MATRICES_H
#define WEALD_ABI_ELEMENT_MATRICES_H

#include <weald/abi/handles.h>

#define WEALD_OPERATOR_ELEMENT_MATRICES "weald.operator.element-matrices/1"
typedef struct weald_element_matrices_api {
  size_t size;
  int32_t (*positions)(const weald_operator* self);
  /* Collective. Writes `nodes` as [element][position], and for each node of this rank its global
   * number and whether its value is prescribed. Sliding nodes count as free. */
  weald_status (*number)(const weald_operator* self, int32_t* nodes, int64_t* global_numbers,
                         uint8_t* is_prescribed);
  /* Writes, for each position, whether it lies on a hanging face or edge. */
  void (*hanging)(const weald_operator* self, int32_t element, uint8_t* hangs);
  /* Writes [element - first][position][position], in double precision whatever the operator's.
   * Elements are computed side by side, so ask for eight or more at a time where memory allows. */
  weald_status (*compute)(const weald_operator* self, int32_t first, int32_t count,
                          double* matrices);
} weald_element_matrices_api;

#endif
