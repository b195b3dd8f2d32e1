#pragma once

#include "compute/cl.hpp"

#include <cstddef>

namespace substep {

/// Host memory that the driver allocated and that stays mapped. Drivers usually pin it, so a read into it is several
/// times faster than one into ordinary memory, and does not block.
class StagingBuffer {
 public:
  StagingBuffer(cl::CommandQueue queue, std::size_t bytes);
  StagingBuffer(const StagingBuffer&) = delete;
  StagingBuffer& operator=(const StagingBuffer&) = delete;
  /// Waits for the queue, since a read may still be writing here.
  ~StagingBuffer();

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::byte* data_;
};

}  // namespace substep
