/* How a call across the plugin boundary ends. */
#ifndef WEALD_ABI_STATUS_H
#define WEALD_ABI_STATUS_H

#include <stddef.h>
#include <stdint.h>

/* Zero on success. A callee that fails first leaves its message with `weald_host_api.set_error`.
 * The other values are the exit codes of a run that ends with that error. */
typedef int32_t weald_status;

enum {
  WEALD_OK = 0,
  WEALD_DEFECT = 1,
  WEALD_BAD_INPUT = 2,
  WEALD_NUMERICS_FAILED = 3,
  WEALD_SYSTEM_FAILED = 4
};

#endif
