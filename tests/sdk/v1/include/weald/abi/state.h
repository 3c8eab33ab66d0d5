/* The registry of what survives adaptation, balancing and restart, and the fields that show it.
 *
 * Plugins register while they are created, alike on every rank. The engine owns what is registered
 * and keeps the handles valid for the whole run. Everything starts as zero. */
#ifndef WEALD_ABI_STATE_H
#define WEALD_ABI_STATE_H

#include <weald/abi/space.h>

/* What refining and coarsening do to an item. */
enum {
  WEALD_INTERPOLATE = 0, /* values at nodes stay the same function; scalars stay as they are */
  WEALD_CONSERVE = 1,    /* blocks only: children share their parent's amounts equally */
  WEALD_RESET = 2        /* back to zero */
};

typedef struct weald_item {
  size_t size;
  const char* name;
  size_t count; /* components of a vector, values of a block in each element, or scalars */
  int32_t transfer;
  /* Nonzero if the solution does not depend on it. It is then left out of the state's hash, and a
   * checkpoint that lacks it still serves. */
  int32_t is_observer;
} weald_item;

/* The tensor product of some places along each of an element's directions, the first fastest. The
 * third has one place in two dimensions. */
typedef struct weald_grid {
  size_t size;
  size_t counts[3];
  const double* places[3];
} weald_grid;

/* For a field that in some elements is no polynomial. */
typedef struct weald_subcells {
  size_t size;
  /* The equal parts along each direction within which it is smooth: one for a polynomial. */
  weald_status (*count)(void* user, int32_t element, int32_t* count);
  /* Writes [component][point], in an element that has several parts. */
  weald_status (*sample)(void* user, int32_t element, const weald_grid* grid, double* values);
  void* user;
} weald_subcells;

/* A quantity that outputs and indicators can read, element by element and without messages. */
typedef struct weald_field {
  size_t size;
  const char* name;
  int32_t components;
  int32_t is_derived;
  weald_element_callback* values;
  void* user;
  /* Each is null, or lives as long as `user`. */
  const char* const* suffixes; /* of the components' names */
  const weald_subcells* subcells;
} weald_field;

typedef struct weald_state_api {
  size_t size;
  weald_status (*add_vector)(weald_run* run, const weald_item* item, weald_vector** vector);
  weald_status (*add_block)(weald_run* run, const weald_item* item, weald_block** block);
  /* The plugin keeps scalars equal on every rank. */
  weald_status (*add_scalars)(weald_run* run, const weald_item* item, double** scalars);
  /* [element][value], valid until the next rebuild. */
  double* (*block_values)(weald_block* block);
  weald_status (*add_field)(weald_run* run, const weald_field* field);
  size_t (*field_count)(weald_run* run);
  /* Valid for the whole run. */
  const weald_field* (*field)(weald_run* run, size_t index);
} weald_state_api;

#endif
