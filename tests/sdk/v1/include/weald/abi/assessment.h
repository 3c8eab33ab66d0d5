/* What is known of a linear system, and of a method for it, before either is built. */
#ifndef WEALD_ABI_ASSESSMENT_H
#define WEALD_ABI_ASSESSMENT_H

#include <weald/abi/handles.h>

typedef struct weald_outline {
  size_t size;
  int32_t dimension;
  int32_t degree;
  int32_t components;
  int32_t is_matrix; /* it has rows, but no elements */
  double elements;
  double most_elements; /* that adaptation may come to: possibly infinite */
  double nodes;         /* of one component, on all ranks; it may be an estimate */
  double machine_bytes; /* the memory of this rank's node, or zero if none is to be assumed */
} weald_outline;

/* Why a preconditioner lacks a property. The text lives as long as its library. */
typedef struct weald_flaw {
  const weald_options* option; /* the one to blame, or null if there is no flaw */
  const char* remedy;          /* completes "Choose gmres, or ...", or is empty */
} weald_flaw;

typedef struct weald_traits {
  size_t size;
  weald_flaw unsymmetric;
  weald_flaw nonlinear;
  int32_t needs_elements; /* so it cannot serve a matrix */
  double rows_per_rank;   /* with fewer, it gains by being gathered; zero if it never does */
  double bytes;           /* on all ranks, beyond what the physics' default solver takes */
} weald_traits;

#endif
