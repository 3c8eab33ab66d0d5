/* The work of a plugin's own kernels, by which a report places them on the roofline. */
#ifndef WEALD_ABI_KERNELS_H
#define WEALD_ABI_KERNELS_H

#include <weald/abi/handles.h>

#define WEALD_KERNELS "weald.kernels/1"
typedef struct weald_kernels_api {
  size_t size;
  /* A clock in seconds, which stands still while this rank waits for others. */
  double (*busy_clock)(weald_run* run);
  /* One call on this rank, in double precision. The seconds are summed over its threads. */
  weald_status (*count)(weald_run* run, const char* name, double flops, double bytes,
                        double seconds);
} weald_kernels_api;

#endif
