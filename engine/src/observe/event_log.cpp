#include "observe/event_log.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include <weald/error.hpp>
#include <weald/file.hpp>

#include "parallel/stopwatch.hpp"

namespace weald::engine {

namespace {

/// Whoever asks whether the run is alive takes the lock too, for an instant.
bool is_locked_by_another(int descriptor) {
  using namespace std::chrono_literals;
  for (int attempt = 0; attempt < 50; ++attempt) {
    // Some cluster file systems have no locks, and say so with another error.
    if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return false;
    std::this_thread::sleep_for(20ms);
  }
  return true;
}

struct Ending {
  std::int64_t whole_bytes = 0;  ///< without a torn last line
  std::int64_t number = 0;       ///< under the key, in the last event that has one
};

// Looks back over ever longer tails until one holds such an event.
Ending ending_of(const File& file, const char* key) {
  const auto size = static_cast<std::int64_t>(file.size());
  for (std::int64_t length = 1 << 16;; length *= 2) {
    const std::int64_t first = std::max<std::int64_t>(size - length, 0);
    std::string tail(size - first, '\0');
    file.read(first, tail);
    tail.resize(tail.rfind('\n') + 1);
    const std::int64_t whole_bytes = first + std::ssize(tail);
    while (!tail.empty()) {
      tail.pop_back();
      const std::size_t start = tail.rfind('\n') + 1;
      const Json event = Json::parse(tail.substr(start), nullptr, false);
      if (event.contains(key) && event[key].is_number_integer()) return {whole_bytes, event[key]};
      tail.resize(start);
    }
    if (first == 0) return {whole_bytes, 0};
  }
}

}  // namespace

EventLog::EventLog(std::filesystem::path path, bool is_new)
    : path_(std::move(path)),
      descriptor_(
          ::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | (is_new ? O_EXCL : 0), 0666)) {
  if (descriptor_ < 0 && errno != EEXIST) fail();
  if (descriptor_ < 0 || is_locked_by_another(descriptor_)) {
    if (descriptor_ >= 0) ::close(descriptor_);
    throw Error(Fault::bad_input, path_.parent_path().string(),
                ": a run is at work in this folder. Stop it first, or wait until it has ended.");
  }
}

EventLog::~EventLog() { ::close(descriptor_); }

void EventLog::fail() const {
  throw Error(Fault::system, "cannot write ", path_.string(), ": ",
              std::generic_category().message(errno), ".");
}

void EventLog::find_end() {
  const File file = File::open_to_read(path_);
  const Ending ending = ending_of(file, "seq");
  size_ = ending.whole_bytes;
  sequence_ = std::max<std::int64_t>(ending.number, 0);
  if (std::cmp_less(size_, file.size()) && ::ftruncate(descriptor_, size_) != 0) fail();
}

std::int64_t EventLog::latest_step(const std::filesystem::path& path) {
  return ending_of(File::open_to_read(path), "step").number;
}

void EventLog::add(std::string_view type, const Json& fields) {
  constexpr std::size_t most_unwritten = 64 << 20;
  if (unwritten_.size() > most_unwritten && type != "end") return;
  if (sequence_ < 0) find_end();
  Json event{{"v", 1}, {"seq", ++sequence_}, {"timestamp", unix_time()}, {"type", type}};
  event.update(fields);
  unwritten_ += text_of(event) + '\n';
}

void EventLog::flush() {
  while (!unwritten_.empty()) {
    const ssize_t count = ::pwrite(descriptor_, unwritten_.data(), unwritten_.size(), size_);
    if (count < 0 && errno != EINTR) fail();
    if (count <= 0) continue;
    size_ += count;
    unwritten_.erase(0, count);
  }
}

}  // namespace weald::engine
