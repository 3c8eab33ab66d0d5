// Memory that other ranks can reach. Freeing it is collective, so a World keeps it for all its
// carriers, which come and go with the mesh and with exceptions.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <span>
#include <vector>

namespace weald::engine {

class Window {
public:
  /// Collective. `nodes` has, for each rank of `everyone`, the lowest on its node. A window that
  /// `is_shared` spans a node, whose ranks read it directly.
  Window(MPI_Comm everyone, std::span<const int> nodes, bool is_shared);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Collective, with the same `bytes` on every rank. Returns whether each now has as many.
  bool reserve(std::size_t bytes);

  MPI_Win handle() const { return window_; }
  std::byte* own() const { return own_; }
  /// The number in this window of a rank of `everyone`, or else MPI_UNDEFINED.
  int member(int rank) const;
  const std::byte* memory_of(int member) const;

  /// This rank's memory is being read, until the reader calls give_back().
  void lend_to(int member);
  void give_back(int member) const;
  void await_readers();

private:
  bool any(bool mine) const;
  void free();

  MPI_Comm everyone_;
  bool is_shared_;
  std::size_t ranks_in_charge_;  // those of its node for the lowest rank there, or else none
  MPI_Comm members_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  std::byte* own_ = nullptr;
  std::size_t bytes_ = 0;
  bool has_failed_ = false;
  std::vector<MPI_Request> readers_;
};

}  // namespace weald::engine
