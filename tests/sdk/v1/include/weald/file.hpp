// Files that are written whole and survive a crash. Every failure is a Fault::system that names the
// file. Nothing here sends messages, so call it inside World::together() or World::on_root().
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <weald/error.hpp>
#include <weald/span.hpp>

namespace weald {
namespace detail {

[[noreturn]] inline void fail_on_file(const char* action, const std::filesystem::path& path,
                                      std::error_code cause) {
  throw Error(Fault::system, "cannot ", action, " ", path.string(), ": ", cause.message(), ".");
}

}  // namespace detail

/// An open file, read and written at offsets, so that ranks can share it.
class File {
public:
  /// Empties a file that exists.
  static File create(const std::filesystem::path& path) {
    return {path, O_WRONLY | O_CREAT | O_TRUNC, "create"};
  }
  static File open_to_write(const std::filesystem::path& path) { return {path, O_WRONLY, "write"}; }
  static File open_to_read(const std::filesystem::path& path) { return {path, O_RDONLY, "read"}; }

  File(File&& other) noexcept
      : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&&) = delete;
  ~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  std::uint64_t size() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0) fail("read");
    return status.st_size;
  }

  /// Fills `bytes`, or throws.
  void read(std::uint64_t offset, Span<char> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count = ::pread(descriptor_, bytes.data() + done, bytes.size() - done,
                                    static_cast<off_t>(offset + done));
      if (count < 0 && errno != EINTR) fail("read");
      if (count == 0) {
        throw Error(Fault::system, path_.string(), " is cut short: it has ", size(),
                    " bytes, but should have at least ", offset + bytes.size(), ".");
      }
      if (count > 0) done += count;
    }
  }

  /// Writes all of `bytes`, or throws.
  void write(std::uint64_t offset, Span<const char> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count = ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                                     static_cast<off_t>(offset + done));
      if (count < 0 && errno != EINTR) fail("write");
      if (count > 0) done += count;
    }
  }

  /// Gives the file this size. With `is_reserved`, a disk that lacks the room fails here.
  void resize(std::uint64_t bytes, bool is_reserved = false) const {
    if (::ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail("write");
    if (!is_reserved) return;
    errno = ::posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));
    if (errno != 0) fail("write");
  }

  /// Sends these bytes on their way to the disk, so that sync() has less to wait for.
  void start_sync(std::uint64_t offset, std::uint64_t count) const {
    static_cast<void>(::sync_file_range(descriptor_, static_cast<off_t>(offset),
                                        static_cast<off_t>(count), SYNC_FILE_RANGE_WRITE));
  }

  /// Waits until these bytes have left the system's cache, whose pages can then serve again.
  void forget(std::uint64_t offset, std::uint64_t count) const {
    const auto first = static_cast<off_t>(offset);
    const auto length = static_cast<off_t>(count);
    // A failure that is told here is not told again by sync().
    if (::sync_file_range(descriptor_, first, length, SYNC_FILE_RANGE_WAIT_AFTER) != 0 &&
        (errno == EIO || errno == ENOSPC || errno == EDQUOT)) {
      fail("write");
    }
    static_cast<void>(::posix_fadvise(descriptor_, first, length, POSIX_FADV_DONTNEED));
  }

  /// Returns once what was written is on the disk. A network file system may report a failed write
  /// only here.
  void sync() const {
    // Some file systems cannot sync a folder, and say so with EINVAL.
    while (::fsync(descriptor_) != 0 && errno != EINVAL) {
      if (errno != EINTR) fail("write");
    }
  }

private:
  static constexpr mode_t all_that_the_umask_allows = 0666;

  File(std::filesystem::path path, int flags, const char* action)
      : path_(std::move(path)),
        descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, all_that_the_umask_allows)) {
    if (descriptor_ < 0) fail(action);
  }

  [[noreturn]] void fail(const char* action) const {
    detail::fail_on_file(action, path_, {errno, std::generic_category()});
  }

  std::filesystem::path path_;
  int descriptor_;
};

inline bool path_exists(const std::filesystem::path& path) {
  std::error_code failure;
  const bool exists = std::filesystem::exists(path, failure);
  if (failure) detail::fail_on_file("read", path, failure);
  return exists;
}

/// Makes the names in a folder survive a crash.
inline void sync_folder(const std::filesystem::path& folder) {
  File::open_to_read(folder.empty() ? "." : folder).sync();
}

/// With its parents. It may exist already.
inline void create_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  const bool is_new = std::filesystem::create_directories(folder, failure);
  if (failure) detail::fail_on_file("create", folder, failure);
  if (is_new) sync_folder(folder.parent_path());
}

/// In no particular order. A folder that does not exist has none.
inline std::vector<std::string> names_in_folder(const std::filesystem::path& folder) {
  if (!path_exists(folder)) return {};
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure); !failure && entry != end(entry);
       entry.increment(failure)) {
    names.push_back(entry->path().filename());
  }
  if (failure) detail::fail_on_file("list", folder, failure);
  return names;
}

/// Removes a file, or a folder with all that it holds. It need not exist.
inline void remove_path(const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::remove_all(path, failure);
  if (failure) detail::fail_on_file("remove", path, failure);
}

/// Gives a synced file or folder its final name, atomically and for good. It replaces a file.
inline void publish(const std::filesystem::path& draft, const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::rename(draft, path, failure);
  if (failure) detail::fail_on_file("create", path, failure);
  sync_folder(path.parent_path());
}

/// A hidden name beside `path`, under which to write it until it is whole.
inline std::filesystem::path draft_of(const std::filesystem::path& path) {
  return path.parent_path() / concat('.', path.filename().string(), ".draft");
}

inline std::string read_file(const std::filesystem::path& path) {
  const File file = File::open_to_read(path);
  std::string text(file.size(), '\0');
  file.read(0, text);
  return text;
}

/// A reader sees the old text or the new one, never a part.
inline void replace_file(const std::filesystem::path& path, const std::string& text) {
  const std::filesystem::path draft = draft_of(path);
  try {
    const File file = File::create(draft);
    file.write(0, text);
    file.sync();
    publish(draft, path);
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
}

}  // namespace weald
