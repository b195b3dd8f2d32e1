#include "base/copy_threads.hpp"

#include <algorithm>
#include <cstring>

namespace substep {
namespace {

constexpr std::size_t bytes_per_thread = 1U << 20U;  // Takes a few times as long to copy as a thread does to wake.
constexpr std::size_t most_threads = 4;              // With the caller. Eight were slower, for 8 MiB.
// Long beside the cost of taking it, and short enough that the threads end together.
constexpr std::size_t part_bytes = 256U << 10U;

}  // namespace

std::size_t spare_cores() {
  return std::thread::hardware_concurrency() / 2;
}

CopyThreads::CopyThreads(std::size_t usual_bytes, std::size_t cores) {
  while (helpers_.size() + 1 < std::min({usual_bytes / bytes_per_thread, cores, most_threads})) {
    helpers_.emplace_back([this] {
      for (std::unique_lock lock(mutex_); !stopping_; copy_parts(lock)) {
        begun_.wait(lock, [this] { return stopping_ || taken_bytes_ < copy_.bytes; });
      }
    });
  }
}

CopyThreads::~CopyThreads() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  begun_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void CopyThreads::copy(void* to, const void* from, std::size_t bytes) {
  copy(to, from, bytes, {.bytes = bytes, .pitch = bytes});
}

void CopyThreads::copy(void* to, const void* from, std::size_t bytes, Rows rows) {
  std::unique_lock lock(mutex_);
  copy_ = {static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes, rows};
  taken_bytes_ = copied_bytes_ = 0;
  begun_.notify_all();
  copy_parts(lock);
  finished_.wait(lock, [&] { return copied_bytes_ == bytes; });
}

// Takes parts until none is left. The lock is let go while each is copied.
void CopyThreads::copy_parts(std::unique_lock<std::mutex>& lock) {
  while (taken_bytes_ < copy_.bytes) {
    const auto [to, from, bytes, rows] = copy_;
    const std::size_t first = taken_bytes_;
    const std::size_t end = taken_bytes_ = std::min(first + part_bytes, bytes);
    lock.unlock();
    for (std::size_t at = first; at < end;) {
      const std::size_t length = std::min(rows.bytes - at % rows.bytes, end - at);
      std::memcpy(to + at / rows.bytes * rows.pitch + at % rows.bytes, from + at, length);
      at += length;
    }
    lock.lock();
    copied_bytes_ += end - first;
    if (copied_bytes_ == bytes) finished_.notify_one();
  }
}

}  // namespace substep
