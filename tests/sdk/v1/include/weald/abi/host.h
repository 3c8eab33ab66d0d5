/* Errors, nested plugins, and what a plugin reports about the run. */
#ifndef WEALD_ABI_HOST_H
#define WEALD_ABI_HOST_H

#include <weald/abi/assessment.h>
#include <weald/abi/handles.h>

/* The cost of one linear solve. */
typedef struct weald_solve_report {
  size_t size;
  const char* name;
  int64_t iterations;
  double residual; /* relative to the right-hand side */
  double seconds;
  double setup_seconds;
  /* Relative residuals, if asked for: the first, one for every `history_stride` iterations, and
   * the last. */
  const double* history;
  size_t history_count;
  int64_t history_stride;
} weald_solve_report;

/* Rows for series/NAME.csv, to which the engine adds the step and the time. The newest sample is
 * also the run's result of that name: one number a key or, with labels, one list a key. */
typedef struct weald_sample {
  size_t size;
  const char* name;
  size_t key_count;
  const char* const* keys;
  size_t label_count; /* leading columns that tell rows apart; if none, there is one row */
  size_t row_count;
  const double* values; /* [row][key] */
} weald_sample;

typedef struct weald_host_api {
  size_t size;
  /* Leaves the message of a failure of the plugin with this name, and returns `status`. */
  weald_status (*set_error)(const char* plugin, weald_status status, const char* message);
  /* That of this thread's latest failure. */
  const char* (*error_message)(void);
  /* An optional table by name and revision, or null if this engine lacks it. */
  const void* (*extension)(const char* name);
  /* Loads the plugin that an option chooses. Its tables live as long as the process, and have
   * the engine's own sizes, with zeros for what the plugin is too old to know. */
  weald_status (*load_plugin)(weald_run* run, const weald_options* choice,
                              const weald_plugin** plugin);
  /* Timers nest: each stop ends the latest start. */
  void (*start_timer)(weald_run* run, const char* name);
  void (*stop_timer)(weald_run* run);
  /* These three take what rank 0 says, and ignore the other ranks. */
  weald_status (*warn)(weald_run* run, const char* message);
  weald_status (*report_solve)(weald_run* run, const weald_solve_report* report);
  weald_status (*record)(weald_run* run, const weald_sample* sample);
  /* The run folder. It may not exist until after the first rebuild. */
  const char* (*folder)(weald_run* run);
  /* Collective, from a constructor. Accepts a text option that names a folder on every node. */
  weald_status (*reserve_local)(weald_run* run, const weald_options* place);
  /* Creates this rank's private folder there. The path is valid until the next call. */
  weald_status (*open_local)(weald_run* run, const weald_options* place, const char** path);
  /* From a physics' constructor: it will use this solver, which the engine is to assess. */
  weald_status (*declare_solve)(weald_run* run, const weald_options* choice, int32_t components);
  /* The traits of the solver or preconditioner that an option chooses. Sends no messages. */
  weald_status (*assess)(weald_run* run, const weald_options* choice, const weald_outline* system,
                         weald_traits* traits);
} weald_host_api;

#endif
