#pragma once

#include "core/kernel_device.hpp"

namespace substep::sim {

/// Turns counts into the sums of those before each, and leaves the counts as zeros.
class Scan {
 public:
  /// Both buffers hold uints, with room for a multiple of four.
  Scan(KernelDevice& device, cl_mem counts, cl_mem sums);

  void enqueue(cl_command_queue queue, std::size_t length, Sampler* sampler = nullptr) const;

 private:
  WorkGroups widest_;
  Program program_;
  Kernel sum_;
  Kernel scan_;
};

}  // namespace substep::sim
