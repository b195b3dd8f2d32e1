#pragma once

// Simulations, set up and stepped in a line or two.

#include "simulation.hpp"

#include <substep/pacer.hpp>

#include <random>

namespace substep::test {

using Settings = std::vector<std::pair<std::string, std::string>>;

inline sim::Scene scene_with(const std::string& name, const Settings& settings) {
  sim::Scene scene = sim::load_scene(name);
  for (const auto& [key, value] : settings) scene.parameters.set(key, value);
  return scene;
}

/// Bodies at rest in a cube, with unequal masses that a float holds exactly.
inline sim::Particles random_bodies(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&] { return static_cast<double>(std::uniform_real_distribution<float>(-1.0F, 1.0F)(random)); };
  sim::Particles bodies(count);
  for (sim::Particle& body : bodies) body = {.position = {draw(), draw(), draw()}, .mass = std::abs(draw())};
  return bodies;
}

struct FlatOut {
  FlatOut(const Compute& compute, const sim::Scene& scene)
      : simulation(compute, scene), pacer(compute.queue(), simulation.solver(), nullptr, {.submit_thread = false}) {}

  sim::Particles to_step(std::uint64_t step) {
    pacer.run_flat_out(step);
    return simulation.particles(step);
  }

  [[nodiscard]] double diagnostic(const std::string& key) const {
    for (const sim::Diagnostic& figure : simulation.solver().diagnostics()) {
      if (figure.key == key) return figure.value;
    }
    throw std::out_of_range("no diagnostic " + key);
  }

  sim::Simulation simulation;
  Pacer pacer;
};

}  // namespace substep::test
