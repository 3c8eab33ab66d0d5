#include "parallel/window.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <exception>

#include "parallel/world.hpp"

namespace weald::engine {
namespace {

/// MPI keeps its windows in files there. If it lacks the room, it may hang or crash.
bool has_shared_memory_for(std::size_t bytes) {
  const int file = ::open("/dev/shm", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (file < 0) return false;
  const bool has_room = ::posix_fallocate(file, 0, static_cast<off_t>(bytes)) == 0;
  ::close(file);
  return has_room;
}

}  // namespace

Window::Window(const World& world, bool is_shared) : world_(world), is_shared_(is_shared) {
  MPI_Comm near = world.communicator();
  if (is_shared) MPI_Comm_split_type(near, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near);
  MPI_Comm_split(near, is_shared ? world.node_of(world.rank()) : 0, 0, &communicator_);
  if (is_shared) MPI_Comm_free(&near);
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_RETURN);
}

// While an exception passes, this rank may be alone.
Window::~Window() {
  if (std::uncaught_exceptions() > 0) return;
  free();
  MPI_Comm_free(&communicator_);
}

void Window::free() {
  if (window_ == MPI_WIN_NULL) return;
  await_readers();
  if (is_shared_) MPI_Win_unlock_all(window_);
  MPI_Win_free(&window_);
  bytes_ = 0;
}

bool Window::reserve(std::size_t bytes) {
  constexpr std::size_t least = 1 << 16;
  if (window_ != MPI_WIN_NULL && bytes <= bytes_) return true;
  if (has_failed_) return false;
  bytes = std::max(2 * bytes, least);
  std::size_t neighbours = 0;
  for (int rank = 0; rank < world_.size(); ++rank)
    neighbours += world_.node_of(rank) == world_.rank();
  has_failed_ = world_.any(neighbours > 0 && !has_shared_memory_for(2 * neighbours * bytes));
  if (has_failed_) return false;
  free();
  const auto allocate = is_shared_ ? MPI_Win_allocate_shared : MPI_Win_allocate;
  const int status = allocate(static_cast<MPI_Aint>(bytes), 1, MPI_INFO_NULL, communicator_,
                              static_cast<void*>(&own_), &window_);
  has_failed_ = world_.any(status != MPI_SUCCESS);
  if (has_failed_) {
    window_ = MPI_WIN_NULL;  // Those ranks that have one cannot free it alone.
    return false;
  }
  if (is_shared_) MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
  bytes_ = bytes;
  return true;
}

int Window::member(int rank) const {
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Group members = MPI_GROUP_NULL;
  MPI_Comm_group(world_.communicator(), &all);
  MPI_Comm_group(communicator_, &members);
  int number = MPI_UNDEFINED;
  MPI_Group_translate_ranks(all, 1, &rank, members, &number);
  MPI_Group_free(&all);
  MPI_Group_free(&members);
  return number;
}

const std::byte* Window::memory_of(int member) const {
  MPI_Aint bytes = 0;
  int unit = 0;
  std::byte* memory = nullptr;
  MPI_Win_shared_query(window_, member, &bytes, &unit, static_cast<void*>(&memory));
  return memory;
}

void Window::lend_to(int rank) {
  MPI_Irecv(nullptr, 0, MPI_BYTE, rank, read_tag, world_.communicator(), &readers_.emplace_back());
}

void Window::await_readers() {
  MPI_Waitall(static_cast<int>(readers_.size()), readers_.data(), MPI_STATUSES_IGNORE);
  readers_.clear();
}

}  // namespace weald::engine
