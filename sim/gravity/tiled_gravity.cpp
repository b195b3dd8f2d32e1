#include "gravity/stepped_gravity.hpp"
#include "gravity/tiling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

KernelFiles force_files(const Tiling& tiling) {
  KernelFiles files{"common/roots.cl", "gravity/pair.cl", "gravity/variants.cl", "gravity/tiles.cl",
                    tiling.vectorised ? "gravity/force_cpu.cl" : "gravity/one_way.cl"};
  if (!tiling.vectorised) files.emplace_back(tiling.mutual() ? "gravity/force_mutual.cl" : "gravity/force_gpu.cl");
  return files;
}

class TiledGravity final : public SteppedGravity {
 public:
  TiledGravity(ParticleStore& particles, const Tiling& tiling)
      : SteppedGravity(particles, tiling.padded_count(), tiling.lanes + tiling.reaction_lanes),
        tiling_(tiling),
        program_(particles.build(force_files(tiling),
                                 fmt::format("-DGROUP={} -DBLOCK={} -DBODIES={} -DUNROLL={}", tiling.group,
                                             tiling.block, tiling.block / tiling.group, Tiling::unroll))) {
    const auto enqueue_slice = [this](cl_command_queue queue, const Slice& slice) {
      enqueue_forces(queue, measuring(slice.step) ? kernels_.measure : kernels_.force, slice);
    };
    const auto one_tile_each = [this](cl_command_queue queue) {
      for (cl::Kernel* kernel : kernels_.both()) enqueue_forces(queue, *kernel, {});
    };
    const Phase phase{
        .name = "forces", .tiles = tiling.tiles(), .tiles_per_wave = tiling.tiles_per_wave, .scratch_only = true};
    passes.insert(passes.begin(), {phase, enqueue_slice, one_tile_each});
  }

 private:
  void prepare_forces(const Parameters& parameters) override {
    const RealType& real = store().real();
    const double softening = parameters.number("gravity.softening");
    // The faster mutual kernels need one over the distance cubed to be a normal number, even for bodies that stray far.
    const double farthest = 1e4 * std::max(store().placement().extent.radius, softening);
    const bool fast = softened(parameters) && (!tiling_.mutual() || std::pow(farthest, 3) < large_real());
    kernels_.choose(program_, fast);
    for (cl::Kernel* kernel : kernels_.both()) {
      set_arguments(*kernel, midpoint, sums, cl_uint4{{tiling_.blocks, tiling_.chunk, tiling_.lanes, tiling_.sources}});
      real.set_argument(*kernel, 3, {softening * softening});
    }
  }

  void enqueue_forces(cl_command_queue queue, cl::Kernel& kernel, const Slice& slice) const {
    const std::uint64_t end = slice.first_tile + slice.tiles;
    for (std::uint64_t tile = slice.first_tile; tile < end; tile += tiling_.tiles_per_launch()) {
      kernel.setArg(
          4, cl_uint2{{static_cast<cl_uint>(tile % tiling_.blocks), static_cast<cl_uint>(tile / tiling_.blocks)}});
      const std::uint64_t tiles = std::min(end - tile, tiling_.tiles_per_launch());
      launch(queue, kernel, {.groups = tiles, .group_size = tiling_.group},
             sample(slice.sampler, &kernel == &kernels_.measure ? "forces + energy" : "forces",
                    share_of(tiles, tiling_.tiles())));
    }
  }

  Tiling tiling_;
  cl::Program program_;
  ForceKernels kernels_;
};

}  // namespace

std::unique_ptr<Solver> make_tiled_gravity(ParticleStore& store) {
  return std::make_unique<TiledGravity>(store, choose_tiling(store.count(), store.device(), store.real().bytes()));
}

}  // namespace substep::sim
