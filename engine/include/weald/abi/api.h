/* The C boundary between the engine and its plugins.
 *
 * It consists of opaque handles, tables of functions, and records. Strings are UTF-8. Unless a
 * contract says otherwise, a pointer is valid only for the call that passes it. A call marked
 * "collective" is made by every rank, in the same order.
 *
 * Version 1 is frozen, and only grows:
 *
 * - A table or record that begins with `size` may gain members beyond its present sizeof, for which
 *   zero means what was done before. Whoever makes one sets `size` to its own sizeof. The other
 *   side reads and writes only that far, and never passes on a size larger than its own copy.
 * - Whoever makes a record for the other side to fill sets the rest of it to zero.
 * - One without `size` stands in arrays or within others, and never changes.
 * - New tables are asked for by name, and new constants take new values.
 *
 * Each growth raises the revision. An engine loads the plugins of its own revision and of every
 * earlier one. */
#ifndef WEALD_ABI_API_H
#define WEALD_ABI_API_H

#include <weald/abi/host.h>
#include <weald/abi/mesh.h>
#include <weald/abi/operator.h>
#include <weald/abi/options.h>
#include <weald/abi/plugin.h>
#include <weald/abi/space.h>
#include <weald/abi/state.h>
#include <weald/abi/vector.h>
#include <weald/abi/world.h>

#define WEALD_ABI_VERSION 1
#define WEALD_ABI_REVISION 0

/* All that the engine offers. It lives as long as the process. */
typedef struct weald_api {
  size_t size;
  const weald_host_api* host;
  const weald_options_api* options;
  const weald_world_api* world;
  const weald_mesh_api* mesh;
  const weald_vector_api* vector;
  const weald_space_api* space;
  const weald_state_api* state;
  const weald_operator_api* linear_operator;
} weald_api;

/* The one symbol that a plugin's library exports. `api` is null when the library is only asked to
 * describe itself. It must not call the engine, whose version may be another. */
#define WEALD_ENTRY_NAME "weald_plugin_entry"
typedef const weald_plugin* weald_entry(const weald_api* api);

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((visibility("default"))) const weald_plugin* weald_plugin_entry(const weald_api* api);
#ifdef __cplusplus
}
#endif

#endif
