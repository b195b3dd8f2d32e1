#pragma once

#include "compute/program.hpp"

#include <substep/units.hpp>
#include <substep/workload.hpp>

#include <vector>

namespace substep::app {

/// A kernel of a chosen length, as a workload whose snapshot is any number of bytes.
class SyntheticLoad final : public Workload {
 public:
  SyntheticLoad(const cl::CommandQueue& queue, const cl::Program& program, Milliseconds length,
                std::size_t snapshot_bytes);

  /// As measured, and always positive. It is more than was asked for where a launch alone takes longer.
  [[nodiscard]] Milliseconds length() const { return length_; }
  void run(cl_event* event = nullptr) const { launch(queue_(), spin_, shape_, event); }
  void read_with_each_snapshot(Readback& readback) { readbacks_ = {&readback}; }

  void enqueue(cl_command_queue /*queue*/, const Slice& /*slice*/) override { run(); }
  [[nodiscard]] std::size_t snapshot_bytes() const override { return snapshot_bytes_; }
  void enqueue_snapshot(cl_command_queue queue, cl_mem target) override;
  [[nodiscard]] std::vector<Readback*> observe(cl_command_queue /*queue*/) override { return readbacks_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer result_;
  cl::Kernel spin_;
  cl::Kernel paint_;
  LaunchShape shape_;
  Milliseconds length_{};
  std::size_t snapshot_bytes_;
  std::vector<Readback*> readbacks_;
};

template <typename Action>
[[nodiscard]] Milliseconds time_of(Action action) {
  const Instant begun = host_now();
  action();
  return host_now() - begun;
}

/// Launches enough work-items for `items`, in groups that any device takes.
void launch_over(const cl::CommandQueue& queue, const cl::Kernel& kernel, std::size_t items, cl_event* event = nullptr);

}  // namespace substep::app
