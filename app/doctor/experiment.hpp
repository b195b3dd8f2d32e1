#pragma once

#include "commands.hpp"
#include "common/table.hpp"
#include "compute/program.hpp"
#include "doctor/synthetic_load.hpp"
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

[[nodiscard]] cl::Program build_doctors_kernels(const cl::CommandQueue& queue);

/// What the experiments share: a device, with OpenGL beside it if there is any.
class ExperimentContext {
 public:
  /// Throws Error if there is no OpenCL device. Without OpenGL it goes on.
  ExperimentContext(DoctorCommand command, bool wants_gl);

  [[nodiscard]] const DeviceInfo& device() const { return compute_.device(); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
  [[nodiscard]] const cl::Program& program() const { return program_; }
  /// Null without OpenGL, in which case no_graphics() says why.
  [[nodiscard]] const Graphics* graphics() const { return graphics_.get(); }
  [[nodiscard]] const std::string& no_graphics() const { return no_graphics_; }

  [[nodiscard]] const std::optional<std::string>& wanted_device() const { return command_.device; }
  /// About how long each experiment should take.
  [[nodiscard]] Milliseconds duration() const { return command_.seconds; }
  [[nodiscard]] std::optional<std::size_t> bytes() const { return command_.bytes; }
  [[nodiscard]] SyntheticLoad load(Milliseconds length, std::size_t snapshot_bytes = 0) const {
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

Finding examine_backlog(const ExperimentContext& context);
Finding examine_start_lag(const ExperimentContext& context);
Finding examine_tiny_copy(const ExperimentContext& context);
Finding examine_flush(const ExperimentContext& context);
Finding examine_readback(const ExperimentContext& context);
Finding examine_driver(const ExperimentContext& context);

}  // namespace substep::app
