#include "gravity/conservation.hpp"
#include "gravity/gravity.hpp"
#include "gravity/tiling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

constexpr std::size_t force_phase = 0;

cl::Program build(const ParticleStore& store, const Tiling& tiling) {
  return store.build(
      {"gravity/pair.cl", "gravity/tiles.cl", tiling.vectorised ? "gravity/force_cpu.cl" : "gravity/force_gpu.cl",
       "gravity/leapfrog.cl", "gravity/integrate.cl"},
      fmt::format("-DGROUP={} -DBLOCK={} -DBODIES={} -DUNROLL={}", tiling.group, tiling.block,
                  tiling.block / tiling.group, Tiling::unroll));
}

class TiledGravity final : public GravitySolver {
 public:
  explicit TiledGravity(ParticleStore& particles)
      : GravitySolver(particles),
        tiling_(choose_tiling(particles.count(), particles.device(), particles.real().bytes())),
        bodies_(particles.covering(particles.count())),
        measure_every_(particles.count() > 200'000 ? 16 : 32),
        conservation_(particles),
        midpoint_(particles.allocate(4 * std::size_t{tiling_.padded_count()})),
        partial_(particles.allocate(4 * std::size_t{tiling_.padded_count()} * tiling_.lanes)),
        program_(build(particles, tiling_)),
        find_midpoints_(program_, "find_midpoints"),
        integrate_(program_, "integrate") {
    set_arguments(find_midpoints_, particles.position(), particles.velocity(), midpoint_, particles.count(),
                  tiling_.padded_count());
    set_arguments(integrate_, particles.position(), particles.velocity(), midpoint_, partial_, conservation_.samples(),
                  cl_uint4{{particles.count(), tiling_.padded_count(), tiling_.lanes, 0}});
  }

  [[nodiscard]] std::vector<Phase> phases() const override {
    const std::uint64_t bodies_per_wave = std::uint64_t{store().device().compute_units} * 16'384 / tiling_.lanes;
    return {
        {.name = "forces", .tiles = tiling_.tiles(), .tiles_per_wave = tiling_.tiles_per_wave, .scratch_only = true},
        {.name = "integrate", .tiles = bodies_.groups, .tiles_per_wave = bodies_per_wave / bodies_.group_size + 1}};
  }

  void enqueue(cl_command_queue queue, const Slice& slice) override {
    // The potential costs a few more instructions a pair, so only some steps sum it.
    const bool measuring = (slice.step - baseline_step_) % measure_every_ == 0;
    if (slice.phase == force_phase) {
      enqueue_forces(queue, measuring ? measure_ : force_, slice);
      return;
    }
    integrate_.setArg(8, static_cast<cl_uint>(slice.first_tile * bodies_.group_size));
    integrate_.setArg(9, static_cast<cl_uint>(measuring));
    launch(queue, integrate_, {.groups = slice.tiles, .group_size = bodies_.group_size},
           sample(slice.sampler, "integrate", share_of(slice.tiles, bodies_.groups)));
    if (measuring && slice.first_tile + slice.tiles == bodies_.groups) {
      if (slice.step == baseline_step_) conservation_.enqueue_baseline();
      unsummed_ = true;
    }
  }

  [[nodiscard]] Readback* measure(cl_command_queue /*queue*/) override {
    if (std::exchange(unsummed_, false)) conservation_.enqueue_latest();
    return conservation_.readback();
  }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return conservation_.diagnostics(); }

 private:
  void on_prepare(const Parameters& parameters, std::uint64_t step) override {
    const RealType& real = store().real();
    const double constant = parameters.number("gravity.constant");
    const double softening = parameters.number("gravity.softening");
    // A body's pull on itself is zero times mass over softening cubed. The faster kernels need that to be finite.
    const double largest = real.is_double() ? 1e300 : 1e37;
    const bool softened = std::max(store().placement().largest_mass, 1.0) < largest * std::pow(softening, 3);
    force_ = cl::Kernel(program_, softened ? "force_softened" : "force_bare");
    measure_ = cl::Kernel(program_, softened ? "measure_softened" : "measure_bare");
    for (cl::Kernel* kernel : {&force_, &measure_}) {
      set_arguments(*kernel, midpoint_, partial_,
                    cl_uint4{{tiling_.blocks, tiling_.chunk, tiling_.lanes, tiling_.sources}});
      real.set_argument(*kernel, 3, {softening * softening});
    }
    real.set_argument(integrate_, 6, {time_step()});
    real.set_argument(integrate_, 7, {constant * time_step()});
    real.set_argument(find_midpoints_, 5, {time_step()});
    launch(store().queue()(), find_midpoints_, store().covering(tiling_.padded_count()));

    if (!std::exchange(warm_, true)) warm_up();
    conservation_.restart(constant);
    baseline_step_ = step;
    unsummed_ = false;
  }

  // Some drivers compile a kernel at its first launch. These launches touch only scratch memory.
  void warm_up() {
    cl_command_queue queue = store().queue()();
    for (cl::Kernel* kernel : {&force_, &measure_}) enqueue_forces(queue, *kernel, {});
    integrate_.setArg(8, store().count());
    integrate_.setArg(9, cl_uint{0});
    launch(queue, integrate_, bodies_);
    conservation_.enqueue_baseline();
  }

  void enqueue_forces(cl_command_queue queue, cl::Kernel& kernel, const Slice& slice) const {
    const std::uint64_t end = slice.first_tile + slice.tiles;
    for (std::uint64_t tile = slice.first_tile; tile < end; tile += tiling_.tiles_per_launch()) {
      kernel.setArg(
          4, cl_uint2{{static_cast<cl_uint>(tile % tiling_.blocks), static_cast<cl_uint>(tile / tiling_.blocks)}});
      const std::uint64_t tiles = std::min(end - tile, tiling_.tiles_per_launch());
      launch(
          queue, kernel, {.groups = tiles, .group_size = tiling_.group},
          sample(slice.sampler, &kernel == &measure_ ? "forces + energy" : "forces", share_of(tiles, tiling_.tiles())));
    }
  }

  Tiling tiling_;
  LaunchShape bodies_;
  std::uint64_t measure_every_;
  Conservation conservation_;
  cl::Buffer midpoint_;
  cl::Buffer partial_;
  cl::Program program_;
  cl::Kernel find_midpoints_;
  cl::Kernel integrate_;
  cl::Kernel force_;
  cl::Kernel measure_;
  std::uint64_t baseline_step_ = 0;
  bool unsummed_ = false;
  bool warm_ = false;
};

}  // namespace

std::unique_ptr<Solver> make_tiled_gravity(ParticleStore& store) {
  return std::make_unique<TiledGravity>(store);
}

}  // namespace substep::sim
