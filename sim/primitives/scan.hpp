#pragma once

#include "primitives/passes.hpp"

namespace substep::sim {

/// Turns counts into the sums of those before each, and leaves the counts as zeros.
class Scan {
 public:
  /// Both buffers hold uints, with room for a multiple of four.
  Scan(const Workbench& bench, const cl::Buffer& counts, const cl::Buffer& sums);

  void enqueue(cl_command_queue queue, std::size_t length, Sampler* sampler = nullptr);

 private:
  LaunchShape widest_;
  cl::Buffer block_sums_;
  cl::Kernel sum_;
  cl::Kernel scan_;
};

}  // namespace substep::sim
