#include "run/world.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>

namespace substep::app {

World::World(const Interop& interop, const sim::Scene& scene, HandoffPath path, PacerOptions options, Wrapper wrapper)
    : interop_(interop),
      wrapper_(std::move(wrapper)),
      simulation_(std::make_unique<sim::Simulation>(interop.compute(), scene)),
      handoff_(interop.make_handoff(path, simulation_->solver().snapshot_bytes())),
      pacer_(interop.compute().queue(), workload(*simulation_), handoff_.get(), std::move(options)) {}

Workload& World::workload(const sim::Simulation& simulation) const {
  return wrapper_ ? wrapper_(simulation.solver()) : simulation.solver();
}

void World::reset() {
  pacer_.drain();
  simulation_->reset();
  pacer_.mark("reset");
  pacer_.restart(workload(*simulation_), handoff_.get());
}

void World::switch_handoff(HandoffPath path, Notices& notices) {
  pacer_.drain();
  std::unique_ptr<Handoff> handoff;
  try {
    handoff = interop_.make_handoff(path, simulation_->solver().snapshot_bytes());
  } catch (const Error& error) {
    notices.announce(error.what());
    return;
  }
  pacer_.redirect(handoff.get());
  pacer_.mark(fmt::format("hand-off {}", name(path)));
  handoff_ = std::move(handoff);
}

void World::load(sim::Scene scene) {
  if (loading()) return;
  next_ = std::async(std::launch::async, [compute = interop_.compute(), scene = std::move(scene)] {
    return std::make_unique<sim::Simulation>(compute, scene);
  });
}

bool World::finish_loading(Notices& notices) {
  if (!loading() || next_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  pacer_.drain();
  std::unique_ptr<sim::Simulation> simulation;
  std::unique_ptr<Handoff> handoff;
  try {
    simulation = next_.get();
    handoff = interop_.make_handoff(handoff_->path(), simulation->solver().snapshot_bytes());
  } catch (const std::exception& error) {
    notices.announce(error.what());
    return false;
  }
  pacer_.restart(workload(*simulation), handoff.get());
  pacer_.mark(fmt::format("scene {} with {} particles", simulation->scene().name, simulation->count()));
  simulation_ = std::move(simulation);
  handoff_ = std::move(handoff);
  return true;
}

}  // namespace substep::app
