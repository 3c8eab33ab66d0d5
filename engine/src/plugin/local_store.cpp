#include "plugin/local_store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <span>
#include <string_view>
#include <system_error>

#include <weald/file.hpp>

#include "state/hash.hpp"

namespace weald::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view default_place = "/dev/shm";
constexpr std::string_view prefix = "weald-";
constexpr std::time_t seconds_until_abandoned = 24 * 3600;

/// Its descriptor, or -1. Others can write to the place, so the name alone proves nothing.
int open_own_store(const fs::path& store) {
  const std::string name = store.filename();
  if (!name.starts_with(prefix) || name.size() != prefix.size() + hexadecimal(0).size() ||
      name.find_first_not_of("0123456789abcdef", prefix.size()) != std::string::npos) {
    return -1;
  }
  const int descriptor = ::open(store.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct stat status{};
  if (descriptor < 0 || (::fstat(descriptor, &status) == 0 && status.st_uid == ::geteuid())) {
    return descriptor;
  }
  ::close(descriptor);
  return -1;
}

/// A job that was killed together with its supervisor leaves its store behind.
void remove_abandoned_stores(const fs::path& place) {
  std::error_code failure;
  for (fs::directory_iterator entry(place, failure); !failure && entry != end(entry);
       entry.increment(failure)) {
    const int descriptor = open_own_store(entry->path());
    if (descriptor < 0) continue;
    struct stat status{};
    if (::fstat(descriptor, &status) == 0 &&
        std::time(nullptr) - status.st_mtime > seconds_until_abandoned &&
        ::flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
      remove_store(entry->path());
    }
    ::close(descriptor);
  }
}

/// Returns whether it is new.
bool make_private_folder(const fs::path& folder) {
  if (::mkdir(folder.c_str(), S_IRWXU) == 0) return true;
  if (errno == EEXIST) return false;
  detail::fail_on_file("create", folder, {errno, std::generic_category()});
}

}  // namespace

void remove_store(const fs::path& store) {
  const int descriptor = open_own_store(store);
  if (descriptor < 0) return;
  ::close(descriptor);
  // The node's other ranks remove it too, which can interrupt a walk through it.
  for (int attempt = 0; attempt < 100; ++attempt) {
    std::error_code failure;
    fs::remove_all(store, failure);
    if (!failure) return;
  }
}

LocalStore::~LocalStore() {
  for (const auto& [store, descriptor] : locks_) ::close(descriptor);
}

void LocalStore::name_after(const fs::path& run_folder, const std::string& run_id) {
  const std::string text = concat(run_id, ' ', ::geteuid(), ' ', run_folder.string());
  name_ = concat(prefix, hexadecimal(hash_bytes(std::as_bytes(std::span(text)), 0)));
}

void LocalStore::reserve(const Value& place) {
  const fs::path path = place.text();
  if (!path.is_absolute()) {
    place.fail("this names a folder on every node, so it must be absolute, like ", default_place,
               ".");
  }
  if (is_confined && path != default_place) {
    place.fail("a submitted case can store only in ", default_place, ". Remove this option.");
  }
  std::error_code ignored;
  if (checks_places && world_->any(!fs::is_directory(path, ignored))) {
    place.fail("there is no folder ", path.string(), world_->size() > 1 ? " on every node" : "",
               ". Create it, or name another.");
  }
  places_.insert(path);
}

fs::path LocalStore::own_folder(const fs::path& place) const {
  std::string node = node_name();
  std::ranges::replace(node, '/', '_');
  return place / name_ / ("node-" + node) / concat("rank-", world_->rank());
}

void LocalStore::claim(const fs::path& store) {
  if (!locks_.contains(store)) {
    if (world_->node_of(world_->rank()) == world_->rank()) {
      remove_abandoned_stores(store.parent_path());
    }
    if (world_->is_root()) console_->notice({{"store", store.string()}});
  }
  has_created_ |= make_private_folder(store);
  const int descriptor = open_own_store(store);
  if (descriptor < 0) throw Error(Fault::system, store.string(), " is not a folder of this user.");
  // The lock and the time tell other runs that it is in use.
  ::flock(descriptor, LOCK_SH | LOCK_NB);
  ::futimens(descriptor, nullptr);
  if (locks_.contains(store)) ::close(locks_[store]);
  locks_[store] = descriptor;
}

const std::string& LocalStore::open(const Value& place) {
  if (name_.empty() || !places_.contains(place.text())) {
    throw Error(Fault::defect, "a plugin opened its local folder before the run had begun.");
  }
  const fs::path folder = own_folder(place.text());
  claim(folder.parent_path().parent_path());
  make_private_folder(folder.parent_path());
  make_private_folder(folder);
  return lent_path_ = folder;
}

void LocalStore::erase_own() const {
  for (const fs::path& place : places_) {
    if (!name_.empty()) remove_path(own_folder(place));
  }
}

void LocalStore::remove_all() const {
  for (const fs::path& place : places_) remove_store(place / name_);
}

}  // namespace weald::engine
