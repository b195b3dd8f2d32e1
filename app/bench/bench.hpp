#pragma once

#include "commands.hpp"
#include "common/table.hpp"
#include "run/graphics.hpp"

#include <functional>

namespace substep::app {

/// What the groups of a benchmark share.
class Bench {
 public:
  explicit Bench(BenchCommand command) : command_(std::move(command)) {}

  [[nodiscard]] const BenchCommand& command() const { return command_; }
  /// The options of a run at the size that figures are taken at.
  [[nodiscard]] RunCommand run_command() const;
  /// Made on first use, so that the groups without drawing work where there is no OpenGL.
  [[nodiscard]] Graphics& graphics();
  [[nodiscard]] DeviceInfo device() const { return choose_device(list_devices(), command_.device); }

 private:
  BenchCommand command_;
  std::optional<Graphics> graphics_;
};

/// What a plain copy moves in a second, read and written, in gigabytes.
[[nodiscard]] double memory_ceiling(const Compute& compute);

/// Takes each row as it is measured.
using Report = std::function<void(const Row&)>;

void bench_ceilings(Bench& bench, const Report& report);
void bench_all_pairs(Bench& bench, const Report& report);
void bench_solvers(Bench& bench, const Report& report);
void bench_scaling(Bench& bench, const Report& report);
void bench_work_groups(Bench& bench, const Report& report);
void bench_liquid(Bench& bench, const Report& report);
void bench_liquid_kernels(Bench& bench, const Report& report);
void bench_stencil(Bench& bench, const Report& report);
void bench_filter(Bench& bench, const Report& report);
void bench_handoff(Bench& bench, const Report& report);
void bench_drawing(Bench& bench, const Report& report);
void bench_pacing(Bench& bench, const Report& report);
void bench_scenes(Bench& bench, const Report& report);
void bench_vsync(Bench& bench, const Report& report);
void bench_motion(Bench& bench, const Report& report);
void bench_smoothing_cost(Bench& bench, const Report& report);
void bench_loops(Bench& bench, const Report& report);
void bench_fixed(Bench& bench, const Report& report);
void bench_cost_jump(Bench& bench, const Report& report);
void bench_reload(Bench& bench, const Report& report);
void bench_load(Bench& bench, const Report& report);
void bench_overhead(Bench& bench, const Report& report);
void bench_layer(Bench& bench, const Report& report);

}  // namespace substep::app
