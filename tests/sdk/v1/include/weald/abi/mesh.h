/* This rank's elements.
 *
 * An element is the image of [-1, 1]^dimension. Its nodes are the tensor product of the
 * degree + 1 Gauss-Lobatto points, numbered with the first direction fastest. Face 2d lies at -1
 * in direction d, and face 2d + 1 at +1. Elements are numbered in forest order, from 0 on each
 * rank. Only the first four calls are valid before a plugin's first rebuild. */
#ifndef WEALD_ABI_MESH_H
#define WEALD_ABI_MESH_H

#include <weald/abi/handles.h>

typedef struct weald_boundary_face {
  int32_t element;
  int32_t face;
  int32_t boundary;
} weald_boundary_face;

/* An element's place in the forest. */
typedef struct weald_leaf {
  int32_t tree;
  int32_t level;
  int32_t index[3]; /* among the 2^level elements across the tree */
} weald_leaf;

typedef struct weald_mesh_api {
  size_t size;
  int32_t (*dimension)(weald_run* run);
  int32_t (*degree)(weald_run* run);
  int32_t (*boundary_count)(weald_run* run);
  const char* (*boundary_name)(weald_run* run, int32_t boundary);
  int32_t (*element_count)(weald_run* run);
  int64_t (*first_element)(weald_run* run); /* the global number of element 0 */
  int64_t (*global_element_count)(weald_run* run);
  int32_t (*level)(weald_run* run, int32_t element);
  int32_t (*is_affine)(weald_run* run, int32_t element);
  /* Writes [direction][node]. */
  weald_status (*coordinates)(weald_run* run, int32_t element, double* coordinates);
  /* Sorted by element, and valid until the next rebuild. */
  const weald_boundary_face* (*boundary_faces)(weald_run* run, size_t* count);
  /* Collective, with the same `points` ([point][3]) on every rank. Finds the first element in
   * forest order that holds each, and its place there ([point][3]). The element is -1 if it is
   * another rank's, and -2 if the point is outside the mesh. */
  weald_status (*locate)(weald_run* run, size_t count, const double* points, int32_t* elements,
                         double* places);
  /* Bit f is set if the neighbour across face f is coarser. */
  int32_t (*hanging_faces)(weald_run* run, int32_t element);
  void (*leaf)(weald_run* run, int32_t element, weald_leaf* leaf);
} weald_mesh_api;

enum { WEALD_ON_ANOTHER_RANK = -1, WEALD_OUTSIDE_THE_MESH = -2 };

#endif
