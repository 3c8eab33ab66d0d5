// How the process gets its memory from the system. Both calls do nothing without glibc.
#pragma once

namespace weald::engine {

/// Makes freed memory stay with the process. Set-up and adaptation free and allocate large arrays
/// in turn, and the kernel takes as long to clear fresh pages as they take for their own work.
void keep_freed_memory();

/// Gives it back if it is more than what is in use, as after a mesh has shrunk.
void return_idle_memory();

}  // namespace weald::engine
