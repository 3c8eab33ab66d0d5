/* Reading the validated options of a case. */
#ifndef WEALD_ABI_OPTIONS_H
#define WEALD_ABI_OPTIONS_H

#include <weald/abi/status.h>

/* One validated value: a scalar, an expression, a list or a map. The case owns it, and every
 * string and value reached from it, until the run ends. */
typedef struct weald_options weald_options;

/* No call is collective, and any thread may make them. Reading a value as a type that it was not
 * declared with gives WEALD_DEFECT. */
typedef struct weald_options_api {
  size_t size;

  /* Maps and lists. `find` gives NULL where there is no such key; the key of a list's item is "".
   */
  const weald_options* (*find)(const weald_options* map, const char* key);
  size_t (*count)(const weald_options* value);
  weald_status (*item)(const weald_options* value, size_t index, const weald_options** item,
                       const char** key);

  weald_status (*alternative)(const weald_options* value, const char** label);
  weald_status (*number)(const weald_options* value, double* number);
  weald_status (*integer)(const weald_options* value, int64_t* integer);
  weald_status (*flag)(const weald_options* value, int32_t* flag);
  weald_status (*text)(const weald_options* value, const char** text);

  /* Expressions. `inputs` holds an array of `count` numbers for each variable. */
  weald_status (*expression)(const weald_options* value, size_t* variables, int32_t* uses_time);
  weald_status (*variable)(const weald_options* value, size_t index, const char** name);
  weald_status (*evaluate)(const weald_options* value, size_t count, const double* const* inputs,
                           double time, double* out);

  /* "FILE:LINE:COLUMN", valid only until the thread calls this again. */
  weald_status (*where)(const weald_options* value, const char** where);
  /* Always fails, with WEALD_BAD_INPUT and `message` located at the value. */
  weald_status (*fail)(const weald_options* value, const char* message);

  /* Validates `yaml` as the choice of a plugin of `kind`, as if it stood where `value` does. */
  weald_status (*parse_plugin)(const weald_options* value, const char* kind, const char* yaml,
                               const weald_options** plugin);

  /* Nonzero for the declared default of a key that the case leaves out. */
  int32_t (*is_default)(const weald_options* value);
} weald_options_api;

#endif
