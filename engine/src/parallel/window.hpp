// Memory that other ranks can reach. Freeing it is collective, so a World keeps it for all its
// carriers, which come and go with the mesh and with exceptions.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

namespace weald::engine {

class World;

class Window {
public:
  /// Collective. One that `is_shared` spans a node, whose ranks read it directly.
  Window(const World& world, bool is_shared);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Collective, with the same `bytes` on every rank. Returns whether each now has as many.
  bool reserve(std::size_t bytes);

  MPI_Win handle() const { return window_; }
  std::byte* own() const { return own_; }
  /// The number in this window of a rank of the world, or else MPI_UNDEFINED.
  int member(int rank) const;
  const std::byte* memory_of(int member) const;

  /// This rank's memory is being read, and the reader will say when it has done.
  void lend_to(int rank);
  void await_readers();

private:
  void free();

  const World& world_;
  bool is_shared_;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  std::byte* own_ = nullptr;
  std::size_t bytes_ = 0;
  bool has_failed_ = false;
  std::vector<MPI_Request> readers_;
};

}  // namespace weald::engine
