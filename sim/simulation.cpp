#include "simulation.hpp"

#include "solver/particle_store.hpp"
#include "solver/registry.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::size_t snapshot_copies = 8;  // The hand-off's slots, on both sides.

Precision precision_of(const Scene& scene) {
  return scene.parameters.word("precision") == "double" ? Precision::twice : Precision::single;
}

std::size_t checked_count(const Scene& scene, const DeviceInfo& device) {
  const RealType real(precision_of(scene));
  if (real.is_double() && !device.double_precision) {
    throw InputError(device.name + " has no double precision; use --set precision=single, or another --device");
  }
  const std::size_t limit = particle_limit(scene, device);
  const std::size_t count = scene.particles ? scene.particles->size() : scene.parameters.count("particles.count");
  if (count == 0) return std::min(find_solver(scene.solver).default_count(device, real), limit);
  if (count > limit) {
    throw InputError(fmt::format("{} particles are too many for {}: its {} MiB of memory hold at most {}",
                                 with_commas(count), device.name, with_commas(device.memory_bytes >> 20U),
                                 with_commas(limit)));
  }
  return count;
}

}  // namespace

std::size_t particle_limit(const Scene& scene, const DeviceInfo& device) {
  const RealType real(precision_of(scene));
  std::size_t bytes = ParticleStore::bytes_per_particle(real) + find_solver(scene.solver).scratch_reals * real.bytes() +
                      snapshot_copies * snapshot::bytes_per_particle;
  if (device.kind == DeviceKind::cpu) bytes += 3 * sizeof(Particle);  // The host's copies share its memory.
  // A quarter of the memory and half of the largest buffer are left for padding, fixed scratch and other programs.
  return std::min<std::size_t>(
      {device.memory_bytes / 4 * 3 / bytes, device.max_buffer_bytes / 2 / (4 * real.bytes()), most_particles});
}

Simulation::Simulation(const Compute& compute, const Scene& scene)
    : Simulation(compute, scene, find_solver(scene.solver)) {}

Simulation::Simulation(const Compute& compute, Scene scene, const SolverKind& solver) : scene_(std::move(scene)) {
  const std::size_t count = checked_count(scene_, compute.device());
  initial_ = scene_.particles ? *scene_.particles : find_source(scene_.source).make(count, scene_.parameters);
  with_cl_errors([&] {
    store_ = std::make_unique<ParticleStore>(compute, precision_of(scene_), initial_);
    solver_ = solver.make(*store_);
  });
  reset();
}

Simulation::~Simulation() = default;

void Simulation::prepare(const Parameters& parameters, std::uint64_t step, double time) {
  solver_->prepare(parameters, step);
  const std::lock_guard lock(epoch_mutex_);
  epoch_ = {.step = step, .time = time, .time_step = solver_->time_step()};
}

double Simulation::time_at(std::uint64_t step) const {
  const std::lock_guard lock(epoch_mutex_);
  return epoch_.time + static_cast<double>(step - std::min(step, epoch_.step)) * epoch_.time_step;
}

Change Simulation::adjust(std::string_view key, double value) {
  scene_.parameters.set(key, value);
  return [this, parameters = scene_.parameters](cl_command_queue, std::uint64_t step) {
    prepare(parameters, step, time_at(step));
  };
}

void Simulation::reset() {
  with_cl_errors([&] {
    store_->upload(initial_);
    prepare(scene_.parameters, 0, 0.0);
    store_->queue().finish();
  });
}

Particles Simulation::particles(std::uint64_t step) const {
  Particles result = initial_;
  if (step > 0) with_cl_errors([&] { store_->download(result); });
  return result;
}

std::string Simulation::state_hash() const {
  return fmt::format("{:016x}", with_cl_errors([&] { return store_->hash(); }));
}

}  // namespace substep::sim
