// Every pair, in tiles. tiling.hpp says how they are cut.

#include "core/shared_types.hpp"
#include "solvers/gravity/force_kernels.hpp"
#include "solvers/gravity/leapfrog.hpp"
#include "solvers/gravity/methods.hpp"
#include "solvers/gravity/tiling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace shared {
#include "gravity/tile_layout.cl"
}  // namespace shared

namespace {

constexpr double farthest_stray =
    1e4;  // In radii of the initial bodies. One that escapes takes very long to get there.

Program build_forces(const KernelDevice& device, const Tiling& tiling) {
  KernelFiles files{"common/roots.cl", "gravity/pair.cl", "gravity/variants.cl", "gravity/tile_layout.cl",
                    "gravity/tiles.cl"};
  if (tiling.vectorised) files.emplace_back("gravity/wide.cl");
  files.emplace_back(tiling.vectorised ? "gravity/one_way_cpu.cl" : "gravity/one_way_gpu.cl");
  if (tiling.mutual()) files.emplace_back(tiling.vectorised ? "gravity/both_ways_cpu.cl" : "gravity/both_ways_gpu.cl");
  files.emplace_back(tiling.mutual() ? "gravity/force_mutual.cl" : "gravity/force_one_way.cl");
  return device.build(files, fmt::format("-DGROUP={} -DBLOCK={} -DBODIES={} -DUNROLL={}", tiling.group, tiling.block,
                                         tiling.block / tiling.group, Tiling::unroll));
}

class TiledGravity final : public Solver {
 public:
  explicit TiledGravity(SimulationCore& core)
      : core_(core),
        tiling_(choose_tiling(core.count(), core.device.info(), core.device.real_bytes())),
        leapfrog_(core, tiling_.padded_count()),
        forces_(core.device.allocate_reals(4 * std::size_t{tiling_.padded_count()} * tiling_.all_lanes())),
        program_(build_forces(core.device, tiling_)),
        kernels_(program_, true) {}

  [[nodiscard]] Passes step() override {
    return {force_pass(), leapfrog_.integration_pass(forces_, tiling_.all_lanes())};
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto newton = parameters.as<NewtonSettings>();
    leapfrog_.configure(newton, at);
    // The faster mutual kernels need one over the distance cubed to be a normal number, even for bodies that stray far.
    const double farthest = farthest_stray * std::max(core_.placement().extent.radius, newton.softening);
    const bool in_range = !tiling_.mutual() || std::pow(farthest, 3) < large_real(core_.device.precision());
    kernels_ = {program_, is_softened(core_, newton.softening) && in_range};
    const shared::TileLayout layout{
        .blocks = tiling_.blocks, .chunk_length = tiling_.chunk, .lanes = tiling_.lanes, .sources = tiling_.sources};
    kernels_.set({{"bodies", leapfrog_.midpoints()},
                  {"partial", forces_},
                  {"layout", unconverted(layout)},
                  {"softening2", newton.softening * newton.softening}});
  }

  void velocities_changed(cl_command_queue queue) override { leapfrog_.enqueue_midpoints(queue); }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override {
    return leapfrog_.enqueue_diagnostics(queue);
  }
  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return leapfrog_.diagnostics(); }
  [[nodiscard]] std::string likely_cause(FaultKind /*kind*/, const Parameters& parameters) const override {
    return likely_gravity_fault(parameters);
  }

 private:
  [[nodiscard]] Pass force_pass() const {
    const auto enqueue = [this](cl_command_queue queue, const Slice& slice) {
      enqueue_forces(queue, slice, leapfrog_.measuring(slice.step));
    };
    const auto one_tile_each = [this](cl_command_queue queue) {
      for (const bool measuring : {false, true}) enqueue_forces(queue, {}, measuring);
    };
    return {.phase = {.name = "forces",
                      .tiles = tiling_.tiles(),
                      .tiles_per_wave = tiling_.tiles_per_wave,
                      .scratch_only = true},
            .enqueue = enqueue,
            .warm_up = one_tile_each};
  }

  void enqueue_forces(cl_command_queue queue, const Slice& slice, bool measuring) const {
    const Kernel& kernel = measuring ? kernels_.measure : kernels_.force;
    const std::uint64_t end = slice.first_tile + slice.tiles;
    for (std::uint64_t tile = slice.first_tile; tile < end; tile += tiling_.tiles_per_launch()) {
      const shared::TileIndex first{.block = static_cast<cl_uint>(tile % tiling_.blocks),
                                    .chunk = static_cast<cl_uint>(tile / tiling_.blocks)};
      kernel.set({{"first", unconverted(first)}});
      const std::uint64_t tiles = std::min(end - tile, tiling_.tiles_per_launch());
      kernel.launch(queue, {.count = tiles, .size = tiling_.group},
                    sample(slice.sampler, measuring ? "forces + energy" : "forces", share_of(tiles, tiling_.tiles())));
    }
  }

  const SimulationCore& core_;
  Tiling tiling_;
  Leapfrog leapfrog_;
  cl_mem forces_;
  Program program_;
  ForceKernels kernels_;
};

}  // namespace

std::unique_ptr<Solver> make_tiled_gravity(SimulationCore& core) {
  return std::make_unique<TiledGravity>(core);
}

}  // namespace substep::sim
