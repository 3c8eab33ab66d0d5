/* The engine's objects, as plugins see them. */
#ifndef WEALD_ABI_HANDLES_H
#define WEALD_ABI_HANDLES_H

#include <weald/abi/options.h>
#include <weald/abi/status.h>

typedef struct weald_run weald_run;
typedef struct weald_vector weald_vector;
typedef struct weald_block weald_block;
typedef struct weald_operator weald_operator;
typedef struct weald_prolongation weald_prolongation;
typedef struct weald_plugin weald_plugin;

#endif
