#pragma once

// Emitters and drains, and the particles that wait for them.

#include "core/box.hpp"
#include "core/particles.hpp"

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// Of each. The emitters are a kernel's argument, and a device need allow only 1,024 bytes of those.
inline constexpr std::size_t most_emitters = 8;

/// A disc that particles leave along its axis.
struct Emitter {
  std::string name;
  glm::dvec3 centre{};
  glm::dvec3 velocity{};
  double radius = 0.0;
  double start = 0.0;
  std::optional<double> stop;
};

/// The keys of [emitters.NAME], with particles.spare, and those of [drains.NAME].
[[nodiscard]] std::vector<ParameterSpec> emitter_parameters(const std::string& name);
[[nodiscard]] std::vector<ParameterSpec> drain_parameters(const std::string& name);
/// Throws InputError for one that has no speed, or is outside the tank.
[[nodiscard]] std::vector<Emitter> emitters_of(const Parameters& parameters);
[[nodiscard]] std::vector<Box> drains_of(const Parameters& parameters);

/// The share of the count that starts absent. It is 0 with no emitter.
[[nodiscard]] double spare_share(const Parameters& parameters);
/// The count of a scene that starts with `present` particles.
[[nodiscard]] std::size_t capacity_for(std::size_t present, const Scene& scene);
/// How many the scene's source makes. If all are spare, it makes them all, since that is what gives them their size.
[[nodiscard]] std::size_t count_to_make(std::size_t capacity, const Scene& scene);
/// With absent particles added, up to `capacity`.
[[nodiscard]] Particles with_spares(Particles made, std::size_t capacity, const Scene& scene);

}  // namespace substep::sim
