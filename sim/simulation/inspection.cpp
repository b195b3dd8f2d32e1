#include "simulation/inspection.hpp"

#include "core/store_reader.hpp"
#include "parts/tank.hpp"
#include "scene/common_settings.hpp"
#include "simulation/simulation_state.hpp"

#include <utility>

namespace substep::sim {

SharedParticles unchanged_particles_of(const Simulation& simulation) {
  const Simulation::State& state = simulation.state();
  const bool started_by_kernel =
      state.scene.solver == "custom" && state.scene.kernel && !state.scene.kernel->start.empty();
  return simulation.overall_step(simulation.step()) == 0 && !started_by_kernel ? state.initial : nullptr;
}

Particles particles_of(const Simulation& simulation) {
  const SimulationCore& core = *simulation.state().core;
  const SharedParticles unchanged = unchanged_particles_of(simulation);
  return unchanged ? *unchanged : StoreReader::in_place(core.device, core.store).particles();
}

std::size_t device_bytes_of(const Simulation& simulation) {
  return simulation.state().core->device.allocated_bytes();
}

SavedState saved_state_of(const Simulation& simulation) {
  const Simulation::State& state = simulation.state();
  SavedState saved = state.core->store.save();
  saved.clock = state.core->clock().from(simulation.step());
  const Tank* tank = state.solver->tank();
  if (std::string drags = tank != nullptr ? tank->save_drags() : ""; !drags.empty()) {
    saved.arrays[SavedState::drags_name] = std::move(drags);
  }
  return saved;
}

Appearance appearance_of(const Simulation& simulation) {
  return simulation.state().appearance(simulation.scene().parameters);
}

std::vector<Obstacle> obstacles_at(const Simulation& simulation, double time) {
  const Tank* tank = simulation.state().solver->tank();
  return tank != nullptr ? tank->obstacles_at(time) : std::vector<Obstacle>();
}

std::optional<ParticleReading> watched_particle(const Simulation& simulation) {
  return simulation.state().observers->probe().latest();
}

Change watch_particle(const Simulation& simulation, std::optional<std::uint32_t> particle) {
  return [&simulation, particle](cl_command_queue /*queue*/, std::uint64_t /*step*/) {
    simulation.state().observers->probe().watch(particle);
  };
}

Change point_mouse(const Simulation& simulation, const MouseState& mouse) {
  return [&simulation, mouse](cl_command_queue /*queue*/, std::uint64_t /*step*/) {
    simulation.state().core->mouse_state = mouse;
  };
}

Change apply_mouse_force(const Simulation& simulation, const MouseForce& force) {
  return [&simulation, force, parameters = simulation.scene().parameters](cl_command_queue queue, std::uint64_t step) {
    Simulation::State& state = simulation.state();
    const std::uint64_t overall = simulation.overall_step(step);
    if (std::exchange(state.mouse_step, overall) == overall) return;
    const auto settings = parameters.as<CommonSettings>();
    state.core->mouse.enqueue(queue, force, settings.mouse_speed(), settings.mouse.moves);
    state.configure(parameters, queue, step);
  };
}

Change drag_obstacle(const Simulation& simulation, std::size_t obstacle, glm::dvec3 place) {
  const double speed = simulation.scene().parameters.as<CommonSettings>().mouse_speed();
  return [&simulation, obstacle, place, speed](cl_command_queue /*queue*/, std::uint64_t step) {
    if (Tank* tank = simulation.state().solver->tank()) tank->drag(obstacle, place, speed, simulation.time_at(step));
  };
}

}  // namespace substep::sim
