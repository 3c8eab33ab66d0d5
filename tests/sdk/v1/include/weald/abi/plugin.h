/* What a plugin offers: a few calls common to all, and a table for its kind.
 * Every call but `describe`, `assess` and `destroy` is collective. Only those that say so may be
 * null. */
#ifndef WEALD_ABI_PLUGIN_H
#define WEALD_ABI_PLUGIN_H

#include <weald/abi/assessment.h>
#include <weald/abi/handles.h>
#include <weald/abi/mesh.h>

/* Its first three members stand where they do in every version. */
struct weald_plugin {
  size_t size;
  int32_t abi_version;  /* WEALD_ABI_VERSION */
  int32_t abi_revision; /* WEALD_ABI_REVISION */
  const char* kind;
  const char* name;
  /* The summary and options as JSON that lives as long as the library, or null on failure. */
  const char* (*describe)(void);
  /* Solvers and preconditioners get the operator that they serve, which outlives them, and are
   * created anew when it changes. The other kinds get null, and are created once, before there
   * are any elements. A function, a codec and a reader may get no run either. */
  weald_status (*create)(weald_run* run, const weald_options* options, weald_operator* served,
                         void** self);
  /* The elements have changed: derive again all that is not in the state registry. */
  weald_status (*rebuild)(void* self);
  void (*destroy)(void* self);
  const void* calls; /* weald_KIND_calls */
  /* Null, or how a solver or preconditioner with these options would do on such a system. It fails
   * if it could not work. `traits` comes as zeros, and there may be no elements yet. */
  weald_status (*assess)(weald_run* run, const weald_options* options, const weald_outline* system,
                         weald_traits* traits);
};

/* Two faces that are one. Corner k of the first is corner corners[k] of the second. */
typedef struct weald_periodic_pair {
  int32_t trees[2];
  int32_t faces[2];
  int32_t corners[4];
} weald_periodic_pair;

/* The whole coarse mesh, the same on every rank. Corners and nodes are numbered with the first
 * direction fastest, and trees are right-handed. Trees that share vertices are neighbours. */
typedef struct weald_trees {
  size_t size;
  int32_t dimension;
  int32_t count;
  const int64_t* vertices;   /* [tree][corner] */
  int32_t order;             /* of the shape: it has order + 1 equally spaced nodes each way */
  const double* nodes;       /* [tree][node][3] */
  const int32_t* boundaries; /* [tree][face]: an index into the names, or -1 */
  int32_t boundary_count;
  const char* const* boundary_names;
  size_t periodic_count;
  const weald_periodic_pair* periodic;
} weald_trees;

typedef struct weald_mesh_calls {
  size_t size;
  /* The arrays live as long as the plugin. */
  weald_status (*build)(void* self, weald_trees* trees);
} weald_mesh_calls;

/* What limits the time step. */
typedef struct weald_pace {
  size_t size;
  double rate;         /* the CFL number of a step of length one */
  double stable_cfl;   /* for a case that gives none */
  double resting_step; /* the longest next step, as for a start from rest; zero for no limit */
  double largest_cfl;  /* a longer step is refused; zero for no limit */
  double position[3];  /* where the rate is largest, if there is such a limit */
} weald_pace;

typedef struct weald_physics_calls {
  size_t size;
  int32_t is_steady; /* if so, all but `initialise` and `bytes_per_node` may be null */
  /* Sets the state at time zero on the present mesh, or solves a steady problem. */
  weald_status (*initialise)(void* self);
  weald_status (*pace)(void* self, weald_pace* pace);
  weald_status (*advance)(void* self, double time, double step);
  /* Memory for each node, state and solvers included. Valid before the first rebuild. */
  weald_status (*bytes_per_node)(void* self, double* bytes);
  /* The rate that the case will impose at `time`, as by a boundary that speeds up. */
  weald_status (*imposed_rate)(void* self, double time, double* rate);
  /* The largest change of the solution in the latest step, over that step's length. */
  weald_status (*change)(void* self, double* change);
  /* The clock has reached the end of a step: record what belongs to it. */
  weald_status (*report)(void* self);
} weald_physics_calls;

typedef struct weald_forcing_calls {
  size_t size;
  /* Adds the force for each unit of mass at `time` to `forces`, which has `width` values for each
   * element: [component][node]. */
  weald_status (*add)(void* self, double time, const weald_vector* velocity, double* forces,
                      size_t width);
  /* The fastest rate at which the force damps the velocity, the same on every rank. */
  weald_status (*damping_rate)(void* self, double* rate);
} weald_forcing_calls;

/* Neither call is collective, and any thread may make them. */
typedef struct weald_function_calls {
  size_t size;
  weald_status (*argument_count)(void* self, size_t* count);
  /* `arguments` is [point][argument]. */
  weald_status (*evaluate)(void* self, size_t count, const double* arguments, double* values);
} weald_function_calls;

/* A solver stops at the first of these that it reaches, and reports where it got. */
typedef struct weald_progress {
  size_t size;
  int64_t iterations;
  double residual; /* its 2-norm */
} weald_progress;

/* Hears the residual's 2-norm after each iteration, unless `hear` is null. It cannot fail. */
typedef struct weald_listener {
  void (*hear)(void* user, double residual);
  void* user;
} weald_listener;

typedef struct weald_solver_calls {
  size_t size;
  /* `system` is close to the operator that the solver was created for. `solution` is zero. */
  weald_status (*solve)(void* self, weald_operator* system, const weald_vector* right_side,
                        weald_vector* solution, const weald_progress* goal, weald_listener listener,
                        weald_progress* reached);
} weald_solver_calls;

typedef struct weald_preconditioner_calls {
  size_t size;
  weald_status (*apply)(void* self, const weald_vector* residual, weald_vector* correction);
} weald_preconditioner_calls;

typedef struct weald_indicator_calls {
  size_t size;
  weald_status (*estimate)(void* self, double time, double* each_element);
} weald_indicator_calls;

/* The cost of this rank's stretch of the space-filling curve. It may describe a forest that has
 * just been adapted, so a balancer does not ask the mesh. */
typedef struct weald_load {
  size_t size;
  int64_t first;
  int64_t global_count;
  size_t count;
  const double* costs;
  double slowness; /* this rank's time for a cost of one */
} weald_load;

typedef struct weald_balancer_calls {
  size_t size;
  /* Writes, on every rank, the first element of each rank, and then `global_count`. The engine
   * moves a cut that would part siblings. */
  weald_status (*cut)(void* self, const weald_load* load, size_t cut_count, int64_t* cuts);
  /* Nonzero to have the load measured. Otherwise each cost and each slowness is one. */
  int32_t is_timed;
} weald_balancer_calls;

typedef struct weald_piece {
  size_t size;
  uint64_t offset;
  uint64_t count;
  const void* bytes;
} weald_piece;

/* The state of a run: a short text, and one array of bytes that does not depend on the number of
 * ranks. The engine puts checksums in the text and verifies both when it reads them back. */
typedef struct weald_snapshot {
  size_t size;
  int64_t step;
  uint64_t byte_count;
  size_t piece_count; /* the same on every rank; a piece may be empty */
  /* This rank's part of the array, packed on demand and valid until the next call. */
  weald_status (*piece)(void* engine, size_t index, weald_piece* piece);
  /* Collective, and cheapest after the pieces. JSON, valid as long as the snapshot. */
  weald_status (*manifest)(void* engine, const char** text);
  void* engine;
} weald_snapshot;

typedef struct weald_checkpoint_calls {
  size_t size;
  weald_status (*save)(void* self, const weald_snapshot* snapshot);
  /* The steps in store, the same on every rank. This array, like the manifest, is valid until the
   * next call. */
  weald_status (*steps)(void* self, const int64_t** steps, size_t* count);
  weald_status (*manifest)(void* self, int64_t step, const char** text);
  /* Each rank asks for its own range, which need not be one that was saved. */
  weald_status (*read)(void* self, int64_t step, uint64_t offset, uint64_t count, void* bytes);
  /* The run has gone back to `step`, which is -1 before the start: forget what is newer. */
  weald_status (*rewind)(void* self, int64_t step);
  /* Nonzero if what it stores goes with a node, and with the end of the run. It is then given the
   * state again after each recovery, and never the last one. */
  int32_t is_volatile;
  /* Null, or as for an output. The snapshot comes into store only within this call, and no other
   * but `rebuild` is made until then. */
  weald_status (*finish)(void* self, int32_t waits, int32_t* is_finished);
} weald_checkpoint_calls;

typedef struct weald_output_calls {
  size_t size;
  /* Without `finish`, the sample is in the file system once this returns on every rank. */
  weald_status (*sample)(void* self, int64_t step, double time);
  /* The run has gone back to `step`: forget what is newer. The engine rewinds the series. */
  weald_status (*rewind)(void* self, int64_t step);
  /* Null, or called ahead of every step with the state at `time`. It writes no file. */
  weald_status (*observe)(void* self, double time, double step);
  /* Null, or moves on the latest sample, which is written while the run steps. It is called until
   * it fails or says on every rank that it is finished, and `sample` and `rewind` wait for that. */
  weald_status (*finish)(void* self, int32_t waits, int32_t* is_finished);
  /* Nonzero if a failure of the system ends the run. Otherwise the sample is skipped. */
  int32_t is_vital;
} weald_output_calls;

/* Numbers that are encoded together: one component of a field, as [element][node]. */
typedef struct weald_patch {
  size_t size;
  size_t value_count;
  int32_t dimension;
  int32_t degree; /* zero for any bits, without elements */
  /* Of its elements, which follow each other in forest order. Null for `decode`. */
  const weald_leaf* leaves;
} weald_patch;

typedef struct weald_code {
  size_t size;
  const void* bytes;
  size_t count;
  size_t coarse_count; /* this many at the start give a preview; zero if there is none */
} weald_code;

/* Neither call is collective, and no call depends on an earlier one. */
typedef struct weald_codec_calls {
  size_t size;
  /* If so, it has the optional numbers `tolerance` and `ratio`, which its user reads. */
  int32_t is_lossy;
  /* `tolerance` bounds the error of each value if `is_bound`, and otherwise only grows with it.
   * The bytes are valid until the next call. With none, the values are stored as they are. */
  weald_status (*encode)(void* self, const weald_patch* patch, const double* values,
                         double tolerance, int32_t is_bound, weald_code* code);
  /* With any options. Bytes that `encode` cannot have written give an error or any values. */
  weald_status (*decode)(void* self, const weald_patch* patch, const weald_code* code,
                         int32_t is_preview, double* values);
} weald_codec_calls;

typedef struct weald_contents {
  size_t size;
  int32_t dimension;
  size_t component_count;
  const char* const* components; /* such as "velocity_x"; they live as long as the plugin */
} weald_contents;

/* Stored fields, at any points. No call is collective. */
typedef struct weald_reader_calls {
  size_t size;
  weald_status (*open)(void* self, const char* path, weald_contents* contents);
  /* `points` is [point][3]. Gives the first that lies outside the stored mesh, or else `count`. */
  weald_status (*locate)(void* self, size_t count, const double* points, size_t* outside);
  /* At those points or, if `is_nearest`, at the stored node that is nearest to each. */
  weald_status (*read)(void* self, size_t component, int32_t is_nearest, double* values);
} weald_reader_calls;

#endif
