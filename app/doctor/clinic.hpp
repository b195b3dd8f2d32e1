#pragma once

#include "commands.hpp"
#include "common/table.hpp"
#include "compute/program.hpp"
#include "run/graphics.hpp"

namespace substep::app {

/// The result of one experiment.
struct Finding {
  enum class Status { reproduced, not_reproduced, skipped, measured };

  Status status = Status::measured;
  std::vector<std::pair<std::string, std::vector<Row>>> tables;
  std::string verdict;  ///< With the numbers.
  std::string advice;

  [[nodiscard]] static Status reproduced_if(bool seen) { return seen ? Status::reproduced : Status::not_reproduced; }
};

/// A kernel of a chosen length, as a workload whose snapshot is any number of bytes.
class Load final : public Workload {
 public:
  Load(const cl::CommandQueue& queue, const cl::Program& program, Milliseconds length, std::size_t snapshot_bytes);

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

/// What the experiments share: a device, with OpenGL beside it if there is any.
class Clinic {
 public:
  /// Throws Error if there is no OpenCL device. Without OpenGL it goes on.
  Clinic(DoctorCommand command, bool wants_gl);

  [[nodiscard]] const DeviceInfo& device() const { return compute_.device(); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
  [[nodiscard]] const cl::Program& program() const { return program_; }
  /// Null without OpenGL, in which case no_graphics() says why.
  [[nodiscard]] const Graphics* graphics() const { return graphics_.get(); }
  [[nodiscard]] const std::string& no_graphics() const { return no_graphics_; }

  [[nodiscard]] Milliseconds time() const { return command_.seconds; }
  [[nodiscard]] std::optional<std::size_t> bytes() const { return command_.bytes; }
  [[nodiscard]] Load load(Milliseconds length, std::size_t snapshot_bytes = 0) const {
    return {queue_, program_, length, snapshot_bytes};
  }
  /// Filled with zeros.
  [[nodiscard]] cl::Buffer buffer(std::size_t bytes) const;

 private:
  [[nodiscard]] std::unique_ptr<Graphics> open_graphics();

  DoctorCommand command_;
  std::string no_graphics_;
  std::unique_ptr<Graphics> graphics_;
  Compute compute_;
  cl::CommandQueue queue_;
  cl::Program program_;
};

template <typename Action>
[[nodiscard]] Milliseconds time_of(Action action) {
  const Instant begun = host_now();
  action();
  return host_now() - begun;
}

/// Launches enough work-items for `items`, in groups that any device takes.
void launch_over(const cl::CommandQueue& queue, const cl::Kernel& kernel, std::size_t items, cl_event* event = nullptr);

Finding examine_backlog(const Clinic& clinic);
Finding examine_start_lag(const Clinic& clinic);
Finding examine_tiny_copy(const Clinic& clinic);
Finding examine_flush(const Clinic& clinic);
Finding examine_readback(const Clinic& clinic);
Finding examine_driver(const Clinic& clinic);

}  // namespace substep::app
