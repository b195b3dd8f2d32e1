#pragma once

// Simulations, set up and stepped in a line or two.

#include "scene/sources/source.hpp"
#include "simulation/inspection.hpp"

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
inline sim::Scene scene_holding(const std::string& name, const sim::Particles& particles,
                                const Settings& settings = {}) {
  sim::Scene scene = scene_with(name, settings);
  scene.particles = sim::share(particles);
  return scene;
}

inline sim::Particles random_bodies(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&] { return static_cast<double>(std::uniform_real_distribution<float>(-1.0F, 1.0F)(random)); };
  sim::Particles bodies(count);
  for (sim::Particle& body : bodies) body = {.position = {draw(), draw(), draw()}, .mass = std::abs(draw())};
  return bodies;
}

inline void step_in_random_slices(const sim::Simulation& simulation, const Compute& compute, std::uint64_t steps) {
  std::mt19937_64 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  const std::vector<Phase> phases = simulation.workload().phases();
  for (Slice slice; slice.step < steps; ++slice.step) {
    for (slice.phase = 0; slice.phase < phases.size(); ++slice.phase) {
      const std::uint64_t tiles = phases[slice.phase].tiles;
      for (slice.first_tile = 0; slice.first_tile < tiles; slice.first_tile += slice.tiles) {
        slice.tiles = random() % (tiles - slice.first_tile) / 2 + 1;
        simulation.workload().enqueue(compute.queue(), slice);
      }
    }
  }
}

struct FlatOut {
  FlatOut(const Compute& compute, const sim::Scene& scene) : FlatOut(compute, scene, sim::find_solver(scene.solver)) {}
  FlatOut(const Compute& compute, const sim::Scene& scene, const sim::SolverKind& solver)
      : simulation(compute, scene, solver),
        pacer(compute.queue(), simulation.workload(), nullptr, {.submit_thread = false}) {}

  sim::Particles to_step(std::uint64_t step) {
    pacer.run_flat_out(step);
    return sim::particles_of(simulation);
  }

  [[nodiscard]] double diagnostic(const std::string& key) const {
    for (const sim::Diagnostic& figure : simulation.diagnostics()) {
      if (figure.key == key) return figure.value;
    }
    throw std::out_of_range("no diagnostic " + key);
  }

  sim::Simulation simulation;
  Pacer pacer;
};

}  // namespace substep::test
