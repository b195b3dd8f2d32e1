#pragma once

// What Substep's own window, experiments and tests need of a Simulation beyond the installed interface. It is kept out
// of that since it shows GLM, or serves only the renderer, which is not installed.

#include "core/appearance.hpp"
#include "core/mouse_force.hpp"
#include "core/mouse_state.hpp"
#include "core/saved_state.hpp"
#include "scene/obstacle.hpp"

#include <substep/sim/simulation.hpp>

namespace substep::sim {

// These two need the steps at rest.
/// Before any step, they are exactly as given.
[[nodiscard]] Particles particles_of(const Simulation& simulation);
[[nodiscard]] SavedState saved_state_of(const Simulation& simulation);

/// The particles that it started from, while no step or kernel has changed them. Otherwise null.
[[nodiscard]] SharedParticles unchanged_particles_of(const Simulation& simulation);
/// Its buffers' sizes together, less the hand-off's.
[[nodiscard]] std::size_t device_bytes_of(const Simulation& simulation);
[[nodiscard]] Appearance appearance_of(const Simulation& simulation);
/// With their centres moved by what they have been dragged by `time`.
[[nodiscard]] std::vector<Obstacle> obstacles_at(const Simulation& simulation, double time);

/// One of a particle's values, as text for the user.
struct ParticleValue {
  std::string name;
  std::string text;
};
/// A particle, as it was at the last snapshot that has reached the host.
struct ParticleReading {
  std::uint32_t particle = 0;
  glm::dvec3 position{};
  std::vector<ParticleValue> values;  ///< Its position, velocity and mass, its arrays, and the columns of its file.
};
/// Of the particle that watch_particle() named. Empty until the first reading of it has arrived.
[[nodiscard]] std::optional<ParticleReading> watched_particle(const Simulation& simulation);

// These return the change to post to the Pacer.
/// It does nothing unless a step has run since the last one.
[[nodiscard]] Change apply_mouse_force(const Simulation& simulation, const MouseForce& force);
/// Moves an obstacle's centre to `place`, at the mouse's speed.
[[nodiscard]] Change drag_obstacle(const Simulation& simulation, std::size_t obstacle, glm::dvec3 place);
/// For kernels that read the mouse.
[[nodiscard]] Change point_mouse(const Simulation& simulation, const MouseState& mouse);
/// Has the particle with that id read back with each snapshot, or with none stops that.
[[nodiscard]] Change watch_particle(const Simulation& simulation, std::optional<std::uint32_t> particle);

}  // namespace substep::sim
