#include "run/world.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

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

PacerStatus World::status_since_start() const {
  PacerStatus status = pacer_.status();
  status.total_steps -= at_start_.total_steps;
  status.stepping_time -= at_start_.stepping_time;
  return status;
}

void World::reset() {
  pacer_.drain();
  at_start_ = pacer_.status();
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

std::unique_ptr<sim::Simulation> World::replace(Loader::Result next) {
  sim::Simulation& simulation = *next.simulation;
  pacer_.drain();
  std::unique_ptr<Handoff> handoff;
  if (simulation.count() != simulation_->count()) {
    handoff = interop_.make_handoff(handoff_->path(), simulation.solver().snapshot_bytes());
  }
  if (next.keeps_state) simulation.take_over(*simulation_, pacer_.status().step);
  if (!next.keeps_state) at_start_ = pacer_.status();
  pacer_.restart(workload(simulation), handoff ? handoff.get() : handoff_.get());
  pacer_.mark(next.keeps_state
                  ? "reload"
                  : fmt::format("scene {} with {} particles", simulation.scene().name, simulation.count()));
  if (handoff) handoff_ = std::move(handoff);
  return std::exchange(simulation_, std::move(next.simulation));
}

}  // namespace substep::app
