#include "simulation.hpp"

#include "base/text.hpp"
#include "sizing/step_timing.hpp"
#include "solver/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

constexpr std::size_t snapshot_copies = 8;             // The hand-off's slots, on both sides.
constexpr const char* host_state_name = "host state";  // No array's name has a space.

// Empty if the count is left to the device.
std::optional<std::size_t> checked_count(const Scene& scene, const DeviceInfo& device) {
  const RealType real(scene.precision());
  if (real.is_double() && !device.double_precision) {
    throw InputError(device.name + " has no double precision; use --set precision=single, or another --device");
  }
  const std::size_t limit = particle_limit(scene, device);
  std::size_t count = scene.given_count().value_or(scene.parameters.count("particles.count"));
  if (const auto own_count = count == 0 ? find_source(scene.source).own_count : nullptr)
    count = own_count(scene).value_or(0);
  if (count == 0) return scene.auto_count ? std::optional(std::min(*scene.auto_count, limit)) : std::nullopt;
  if (count > limit) {
    throw InputError(fmt::format("{} particles are too many for {}: its {} MiB of memory hold at most {}",
                                 with_commas(count), device.name, with_commas(device.memory_bytes >> 20U),
                                 with_commas(limit)));
  }
  return count;
}

CountTrial run_trial(const Compute& compute, Scene scene, std::size_t count) {
  scene.auto_count = count;
  const Simulation trial(compute, scene);
  const StepTiming timing =
      with_cl_errors([&] { return time_first_steps(trial.solver(), retained<cl::CommandQueue>(compute.queue())); });
  return {
      .count = count, .step = timing.fastest, .time_step = trial.solver().time_step(), .disturbed = timing.disturbed};
}

SharedParticles initial_particles(const Scene& scene, const SolverKind& solver, std::size_t count) {
  if (scene.particles && solver.admit == nullptr) return scene.particles;
  Particles particles = scene.particles ? *scene.particles : find_source(scene.source).make(count, scene);
  if (solver.admit == nullptr) return share(std::move(particles));

  const bool weighed = scene.particles && scene.has_masses;
  if (!weighed && (scene.particles || !find_source(scene.source).masses_are_volumes)) {
    const double volume = std::pow(typical_spacing(particles), 3);
    if (volume == 0.0) throw InputError("particles that are all in one place need masses, to give them a size");
    for (Particle& particle : particles) particle.mass = volume;
  }
  solver.admit(particles, scene, weighed ? Masses::real : Masses::volumes);
  return share(std::move(particles));
}

}  // namespace

std::size_t bytes_per_particle(const Scene& scene) {
  const RealType real(scene.precision());
  return ParticleStore::bytes_per_particle(real) + find_solver(scene.solver).bytes_per_particle(scene, real);
}

std::size_t particle_limit(const Scene& scene, const DeviceInfo& device) {
  std::size_t bytes = bytes_per_particle(scene) + snapshot_copies * snapshot::bytes_per_particle;
  if (device.kind == DeviceKind::cpu) bytes += 2 * sizeof(Particle);  // The host's copies share its memory.
  // A quarter of the memory and half of the largest buffer are left for padding, fixed scratch and other programs.
  const std::size_t largest_value = find_solver(scene.solver).widest_array(scene) * RealType(scene.precision()).bytes();
  return std::min<std::size_t>(
      {device.memory_bytes / 4 * 3 / bytes, device.max_buffer_bytes / 2 / largest_value, most_particles});
}

Simulation::Simulation(const Compute& compute, const Scene& scene, const BeforeTrial& before_trial)
    : Simulation(compute, scene, find_solver(scene.solver), before_trial) {}

Simulation::Simulation(const Compute& compute, Scene scene, const SolverKind& solver, const BeforeTrial& before_trial)
    : scene_(std::move(scene)) {
  const DeviceInfo& device = compute.device();
  const std::optional<std::size_t> given = checked_count(scene_, device);
  if (!given) {
    default_ = default_count(scene_, device, particle_limit(scene_, device), [&](std::size_t count) {
      if (before_trial) before_trial();
      return run_trial(compute, scene_, count);
    });
    scene_.auto_count = default_.count;
  }
  const std::size_t count = given.value_or(default_.count);
  if (scene_.resumed && scene_.resumed->precision != scene_.precision()) {
    throw InputError("a checkpoint keeps its precision; to change it, save the particles as PLY and load those");
  }
  if (!scene_.resumed) initial_ = initial_particles(scene_, solver, count);
  const Placement placement = initial_ ? place(*initial_, RealType(scene_.precision())) : scene_.resumed->placement;
  with_cl_errors([&] {
    store_ = std::make_unique<ParticleStore>(compute, scene_.precision(), placement);
    solver_ = solver.make(*store_, scene_);
    load_start();
    if (solver_->rehearse()) load_start();
    begin();
  });
}

Simulation::~Simulation() = default;

void Simulation::load_start() {
  initial_ ? store_->upload(*initial_) : store_->restore(*scene_.resumed);
  const bool kept = !initial_ && scene_.resumed->arrays.contains(host_state_name);
  solver_->take_up(kept ? scene_.resumed->arrays.at(host_state_name) : "");
  solver_->watchdog().clear();
  solver_->set_clock(initial_ ? StepClock{} : scene_.resumed->clock);
  solver_->prepare(scene_.parameters, 0);
}

void Simulation::begin() {
  if (initial_) solver_->start();
  store_->queue().finish();
}

void Simulation::reset() {
  with_cl_errors([&] {
    load_start();
    begin();
  });
}

void Simulation::take_over(const Simulation& earlier, std::uint64_t step) {
  with_cl_errors([&] {
    store_->enqueue_copy_of(*earlier.store_);
    solver_->take_up(earlier.solver_->host_state());
    solver_->set_clock(earlier.solver_->clock().from(step));
    solver_->prepare(scene_.parameters, 0);
    store_->queue().flush();
  });
}

std::uint64_t Simulation::steps_run(std::uint64_t step) const {
  return overall_step(step) - (scene_.resumed ? scene_.resumed->clock.first_step : 0);
}

Change Simulation::adjust(std::string_view key, double value) {
  if (const ParameterSpec* spec = scene_.parameters.find(key); spec != nullptr && spec->is_choice()) {
    scene_.parameters.set(key, spec->words.at(static_cast<std::size_t>(value)));
  } else {
    scene_.parameters.set(key, value);
  }
  const bool physical = !key.starts_with("look.") && !key.starts_with("hand.");
  return [this, physical, parameters = scene_.parameters](cl_command_queue, std::uint64_t step) {
    physical ? solver_->prepare(parameters, step) : solver_->restyle(parameters);
  };
}

Change Simulation::touch(const Touch& touch) const {
  return [this, touch, parameters = scene_.parameters](cl_command_queue, std::uint64_t step) {
    solver_->touch(touch, parameters, step);
  };
}

Change Simulation::drag(std::size_t obstacle, glm::dvec3 place) const {
  return [this, obstacle, place, speed = hand_speed(scene_.parameters)](cl_command_queue, std::uint64_t step) {
    solver_->drag(obstacle, place, speed, step);
  };
}

Particles Simulation::particles(std::uint64_t step) const {
  const bool as_given = initial_ && overall_step(step) == 0 && !(scene_.kernel && !scene_.kernel->start.empty());
  return as_given ? *initial_ : with_cl_errors([&] { return store_->download(); });
}

std::vector<Column> Simulation::columns() const {
  return with_cl_errors([&] { return store_->download_columns(); });
}

SavedState Simulation::state(std::uint64_t step) const {
  SavedState state = with_cl_errors([&] { return store_->save(); });
  state.clock = solver_->clock().from(step);
  if (std::string host = solver_->host_state(); !host.empty()) state.arrays[host_state_name] = std::move(host);
  return state;
}

std::string Simulation::state_hash() const {
  return fmt::format("{:016x}", with_cl_errors([&] { return store_->hash(); }));
}

std::optional<std::string> Simulation::check(std::uint64_t step) const {
  return describe(with_cl_errors([&] { return solver_->watchdog().check(step); }));
}

std::optional<std::string> Simulation::describe(const std::optional<Fault>& fault) const {
  if (!fault) return std::nullopt;
  constexpr std::array<const char*, 4> symptoms{
      "had a position or a velocity that is not finite", "was moving too far in a step to meet its neighbours",
      "had more neighbours than can be searched", "had more contacts than can be remembered"};
  return fmt::format("by step {}, particle {} {}: {}", with_commas(overall_step(fault->step)),
                     with_commas(fault->particle + 1U), symptoms.at(static_cast<std::size_t>(fault->kind)),
                     solver_->likely_cause(fault->kind, scene_.parameters));
}

}  // namespace substep::sim
