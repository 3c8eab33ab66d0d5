#include "parallel/window.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <exception>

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

Window::Window(MPI_Comm everyone, std::span<const int> nodes, bool is_shared)
    : everyone_(everyone), is_shared_(is_shared) {
  int rank = 0;
  MPI_Comm_rank(everyone, &rank);
  ranks_in_charge_ = std::ranges::count(nodes, rank);
  MPI_Comm near = everyone;
  if (is_shared) MPI_Comm_split_type(everyone, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near);
  MPI_Comm_split(near, is_shared ? nodes[rank] : 0, 0, &members_);
  if (is_shared) MPI_Comm_free(&near);
}

// While an exception passes, this rank may be alone.
Window::~Window() {
  if (std::uncaught_exceptions() > 0) return;
  free();
  MPI_Comm_free(&members_);
}

bool Window::any(bool mine) const {
  MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_CXX_BOOL, MPI_LOR, everyone_);
  return mine;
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
  has_failed_ = any(ranks_in_charge_ > 0 && !has_shared_memory_for(2 * ranks_in_charge_ * bytes));
  if (has_failed_) return false;
  free();
  const auto allocate = is_shared_ ? MPI_Win_allocate_shared : MPI_Win_allocate;
  MPI_Comm_set_errhandler(members_, MPI_ERRORS_RETURN);
  const int status = allocate(static_cast<MPI_Aint>(bytes), 1, MPI_INFO_NULL, members_,
                              static_cast<void*>(&own_), &window_);
  MPI_Comm_set_errhandler(members_, MPI_ERRORS_ARE_FATAL);
  has_failed_ = any(status != MPI_SUCCESS);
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
  MPI_Comm_group(everyone_, &all);
  MPI_Comm_group(members_, &members);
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

void Window::lend_to(int member) {
  MPI_Irecv(nullptr, 0, MPI_BYTE, member, 0, members_, &readers_.emplace_back());
}

void Window::give_back(int member) const {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(nullptr, 0, MPI_BYTE, member, 0, members_, &request);
  MPI_Request_free(&request);
}

void Window::await_readers() {
  MPI_Waitall(static_cast<int>(readers_.size()), readers_.data(), MPI_STATUSES_IGNORE);
  readers_.clear();
}

}  // namespace weald::engine
