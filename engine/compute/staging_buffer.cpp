#include "compute/staging_buffer.hpp"

namespace substep {

StagingBuffer::StagingBuffer(cl::CommandQueue queue, std::size_t bytes)
    : queue_(std::move(queue)),
      buffer_(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
      data_(static_cast<std::byte*>(queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes))) {}

StagingBuffer::~StagingBuffer() {
  // Both fail on a lost device, where there is nothing left to wait for.
  clEnqueueUnmapMemObject(queue_(), buffer_(), data_, 0, nullptr, nullptr);
  clFinish(queue_());
}

}  // namespace substep
