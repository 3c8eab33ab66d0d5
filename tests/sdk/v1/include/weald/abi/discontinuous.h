/* State that jumps between elements. An optional table: ask for WEALD_DISCONTINUOUS.
 *
 * An element's record holds [component][node] at the tensor product of the degree + 1 Gauss points,
 * and then the plugin's extra values. Apart from it, an element may have a tail: more values, which
 * take no room in the elements that do without. */
#ifndef WEALD_ABI_DISCONTINUOUS_H
#define WEALD_ABI_DISCONTINUOUS_H

#include <weald/abi/handles.h>

#define WEALD_DISCONTINUOUS "weald.state.discontinuous/1"

/* One element, or 2^dimension siblings. Bit d of a sibling's index is set if it is the upper half
 * in direction d. */
typedef struct weald_generation {
  size_t size;
  int32_t count;
  int32_t degree;
  size_t width;              /* of a record */
  double* records;           /* [element][value] */
  const double* volumes;     /* [element][Gauss node]: its weight times the Jacobian */
  const double* coordinates; /* [element][direction][Gauss-Lobatto node] */
  size_t tail_width;
  double* tails;      /* [element][value] */
  uint8_t* has_tails; /* of each element */
} weald_generation;

typedef struct weald_discontinuous_item {
  size_t size;
  const char* name;
  int32_t components;
  size_t extra_count;
  size_t tail_width;
  /* Null, or called for each split, each merge, and each element that is resumed at another degree.
   * The new records have their values at the nodes, and zeros after, and no tails.
   * It may change them. */
  weald_status (*amend)(void* user, const weald_generation* before, const weald_generation* after);
  void* user;
} weald_discontinuous_item;

typedef struct weald_discontinuous_api {
  size_t size;
  /* As weald_state_api.add_block. */
  weald_status (*add)(weald_run* run, const weald_discontinuous_item* item, weald_block** block);
  /* Null if the element has none. Any thread may call these two, for different elements. */
  double* (*tail)(weald_block* block, int32_t element);
  /* A tail that is new holds zeros. */
  weald_status (*set_has_tail)(weald_block* block, int32_t element, int32_t has_tail);
} weald_discontinuous_api;

#endif
