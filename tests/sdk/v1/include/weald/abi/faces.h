/* How this rank's elements meet each other and those of other ranks, and the exchange of values
 * with the latter. An optional table: ask for WEALD_FACES.
 *
 * A ghost is another rank's element that shares a face with one of this rank's. Ghosts are numbered
 * on from the rank's own elements. A side is a face as one element sees it: side 2 * dimension * e
 * + f is face f of the rank's element e, and the ghosts' sides that touch this rank follow. A face
 * has its element's other directions, in their order, the first fastest. */
#ifndef WEALD_ABI_FACES_H
#define WEALD_ABI_FACES_H

#include <weald/abi/handles.h>

#define WEALD_FACES "weald.mesh.faces/1"

typedef struct weald_exchange weald_exchange;

/* What lies across a face. */
enum { WEALD_BOUNDARY = 0, WEALD_CONFORMING = 1, WEALD_FINER = 2, WEALD_COARSER = 3 };

/* The bits of an orientation. To take a place on a face to the same place on the neighbour's, first
 * swap its two coordinates if asked, and then negate those that are reversed. */
enum { WEALD_REVERSES_FIRST = 1, WEALD_REVERSES_SECOND = 2, WEALD_SWAPS = 4 };

/* Bit k of a part of a face is set if it is the upper half in the face's direction k. */
typedef struct weald_neighbour {
  int8_t across;
  int8_t face; /* of the neighbours */
  int8_t orientation;
  int8_t part;      /* of a coarser neighbour's face that this is, in this face's own directions */
  int32_t boundary; /* or -1 */
  /* One of each, or the finer ones by the part of this face that they cover. The rest are -1. */
  int32_t elements[4];
  int32_t sides[4];
} weald_neighbour;

typedef struct weald_faces {
  size_t size;
  const weald_neighbour* neighbours; /* of each of this rank's own sides */
  int32_t ghost_count;
  int32_t ghost_side_count;
} weald_faces;

enum { WEALD_PER_SIDE = 0, WEALD_PER_ELEMENT = 1 };
enum { WEALD_AGGREGATE = 0, WEALD_IMMEDIATE = 1, WEALD_SYMMETRIC = 2 };

/* The two arrays are the caller's, and outlive the exchange. */
typedef struct weald_exchange_plan {
  size_t size;
  int32_t per;
  int32_t exchanger;
  size_t width;      /* values of each side or element */
  const double* own; /* of this rank's, `stride` values apart */
  size_t stride;
  double* ghosts; /* [ghost, or ghost's side][value] */
  /* If `own` is null: writes the values of one that another rank needs, on the engine's thread. */
  weald_status (*pack)(void* user, int32_t index, double* values);
  void* user;
} weald_exchange_plan;

/* For the thread that the engine calls the plugin on. */
typedef struct weald_faces_api {
  size_t size;
  /* Collective the first time after a rebuild, and valid until the next. */
  weald_status (*faces)(weald_run* run, weald_faces* faces);
  /* Collective. For use until the next rebuild. */
  weald_status (*create_exchange)(weald_run* run, const weald_exchange_plan* plan,
                                  weald_exchange** exchange);
  void (*destroy_exchange)(weald_exchange* exchange);
  /* Every rank starts and finishes, but only neighbours wait for each other. The rank's own values
   * are copied by `start`. The ghosts' are undefined from then until `finish`, or until `test`,
   * which keeps the messages moving, sets `has_arrived`. */
  weald_status (*start)(weald_exchange* exchange);
  weald_status (*test)(weald_exchange* exchange, int32_t* has_arrived);
  weald_status (*finish)(weald_exchange* exchange);
} weald_faces_api;

#endif
