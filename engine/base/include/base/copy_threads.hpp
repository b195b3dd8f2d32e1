#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace substep {

/// Half of the cores, which leaves some for the frame thread, the drivers and everything else.
[[nodiscard]] std::size_t spare_cores();

/// Threads that wait to help with large copies, since one core moves far less than memory can. The caller copies too,
/// and never waits for a thread to wake. One copy is made at a time.
class CopyThreads {
 public:
  /// Starts as many as pay for copies of `usual_bytes`, which may be none.
  explicit CopyThreads(std::size_t usual_bytes, std::size_t cores = spare_cores());
  CopyThreads(const CopyThreads&) = delete;
  CopyThreads& operator=(const CopyThreads&) = delete;
  ~CopyThreads();

  /// Rows follow each other in the source, and start `pitch` bytes apart in the target.
  struct Rows {
    std::size_t bytes;
    std::size_t pitch;
  };
  /// As std::memcpy.
  void copy(void* to, const void* from, std::size_t bytes);
  /// `bytes` are counted in the source, and may end within a row.
  void copy(void* to, const void* from, std::size_t bytes, Rows rows);

 private:
  struct Copy {
    std::byte* to = nullptr;
    const std::byte* from = nullptr;
    std::size_t bytes = 0;
    Rows rows{};
  };

  void copy_parts(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable begun_;
  std::condition_variable finished_;
  Copy copy_;
  std::size_t taken_bytes_ = 0;
  std::size_t copied_bytes_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace substep
