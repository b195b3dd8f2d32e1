#include "run/paced_simulation.hpp"

#include "core/snapshot_layout.hpp"
#include "simulation/inspection.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <tuple>
#include <utility>

namespace substep::app {
namespace {

// Figures that change more often cannot be read.
constexpr Seconds diagnostics_interval{0.25};

// What the user has set while `next` was being built is newer than anything in it.
void carry_over_sliders(const sim::Parameters& begun_from, const sim::Parameters& now, sim::Simulation& next) {
  for (const sim::ParameterSpec& spec : now.all()) {
    const sim::ParameterSpec* before = begun_from.find(spec.key);
    if (before == nullptr || before->value == spec.value) continue;
    try {
      next.set(spec.key, spec.value);
    } catch (const InputError&) {
      continue;  // The edit has removed the parameter, or narrowed its range.
    }
  }
}

// Whether a snapshot of one can be drawn as a snapshot of the other.
bool have_like_snapshots(const sim::Simulation& one, const sim::Simulation& other) {
  const auto form = [](const sim::Simulation& simulation) {
    const sim::Appearance appearance = sim::appearance_of(simulation);
    const sim::DrawnField field = appearance.field.value_or(sim::DrawnField{.width = 0});
    return std::tuple(sim::layout_of(appearance, simulation.count()), field.width, field.height, field.is_colour);
  };
  return form(one) == form(other);
}

}  // namespace

bool is_same_scene(const sim::Scene& one, const sim::Scene& other) {
  return one.name == other.name && one.listing == other.listing;
}

PacedSimulation::PacedSimulation(const Interop& interop, const sim::Scene& scene, HandoffPath path,
                                 PacerOptions options, WorkloadWrapper wrapper)
    : interop_(interop),
      wrapper_(std::move(wrapper)),
      simulation_(std::make_unique<sim::Simulation>(interop.compute(), scene)),
      handoff_(interop.make_handoff(path, simulation_->workload().snapshot_bytes())),
      pacer_(interop.compute().queue(), workload(*simulation_), handoff_.get(), std::move(options)) {}

Workload& PacedSimulation::workload(const sim::Simulation& simulation) const {
  return wrapper_ ? wrapper_(simulation.workload()) : simulation.workload();
}

Shown PacedSimulation::shown_by(const std::optional<Handoff::View>& view) const {
  return {*simulation_, view && view->stamp.generation >= scene_generation_ ? view : std::nullopt,
          pacer_.status().generation};
}

// A change of parameters leaves none for a few steps. The old ones stay meanwhile, so that the panel does not jump.
void PacedSimulation::read_diagnostics() {
  if (auto latest = simulation_->diagnostics(); !latest.empty()) diagnostics_ = std::move(latest);
}

void PacedSimulation::read_diagnostics_if_due() {
  if (host_now() - diagnostics_read_ <= diagnostics_interval) return;
  diagnostics_read_ = host_now();
  read_diagnostics();
}

std::optional<std::uint64_t> PacedSimulation::next_save(const SaveSeries& series) const {
  return series.next_stop(*simulation_);
}

void PacedSimulation::set_parameter(const std::string& key, double value) {
  pacer_.post(simulation_->adjust(key, value));
  pacer_.mark(fmt::format("{} {}", key, scene().parameters.at(key).text()));
}

void PacedSimulation::apply(const Gesture& gesture) {
  if (gesture.touch) pacer_.post(sim::apply_mouse_force(*simulation_, *gesture.touch));
  if (gesture.drag) pacer_.post(sim::drag_obstacle(*simulation_, gesture.drag->obstacle, gesture.drag->place));
}

void PacedSimulation::point_mouse(const sim::MouseState& mouse) {
  if (std::exchange(mouse_, mouse) != mouse) pacer_.post(sim::point_mouse(*simulation_, mouse));
}

void PacedSimulation::watch(std::optional<std::uint32_t> particle) {
  if (std::exchange(watched_, particle) != particle) pacer_.post(sim::watch_particle(*simulation_, particle));
}

Write PacedSimulation::stage_save(const std::string& path) const {
  return app::stage_save(*simulation_, path);
}

Write PacedSimulation::stage_save(SaveSeries& series) const {
  return series.stage(*simulation_);
}

Outcome PacedSimulation::outcome() const {
  return outcome_of(*simulation_, interop_.compute().device(), status_since_start());
}

PacerStatus PacedSimulation::status_since_start() const {
  PacerStatus status = pacer_.status();
  status.total_steps -= at_start_.total_steps;
  status.stepping_time -= at_start_.stepping_time;
  return status;
}

void PacedSimulation::reset() {
  pacer_.drain();
  at_start_ = pacer_.status();
  simulation_->reset();
  mouse_.reset();
  pacer_.mark("reset");
  pacer_.restart(workload(*simulation_), handoff_.get());
}

std::optional<std::string> PacedSimulation::switch_handoff(HandoffPath path) {
  pacer_.drain();
  std::unique_ptr<Handoff> handoff;
  try {
    handoff = interop_.make_handoff(path, simulation_->workload().snapshot_bytes());
  } catch (const Error& error) {
    return error.what();
  }
  pacer_.redirect(handoff.get());
  pacer_.mark(fmt::format("hand-off {}", name(path)));
  handoff_ = std::move(handoff);
  return std::nullopt;
}

std::unique_ptr<sim::Simulation> PacedSimulation::replace(Loader::Result next) {
  sim::Simulation& simulation = *next.simulation;
  pacer_.drain();
  std::unique_ptr<Handoff> handoff;
  if (simulation.workload().snapshot_bytes() != simulation_->workload().snapshot_bytes()) {
    handoff = interop_.make_handoff(handoff_->path(), simulation.workload().snapshot_bytes());
  }
  if (next.keeps_state) simulation.take_over(*simulation_);
  if (next.begun_from) carry_over_sliders(*next.begun_from, scene().parameters, simulation);
  if (!next.keeps_state) at_start_ = pacer_.status();
  pacer_.restart(workload(simulation), handoff ? handoff.get() : handoff_.get());
  pacer_.mark(next.keeps_state
                  ? "reload"
                  : fmt::format("scene {} with {} particles", simulation.scene().name, simulation.count()));
  if (handoff) handoff_ = std::move(handoff);
  if (!is_same_scene(simulation.scene(), scene()) || !have_like_snapshots(simulation, *simulation_))
    scene_generation_ = pacer_.status().generation;
  diagnostics_.clear();
  mouse_.reset();
  watched_.reset();
  return std::exchange(simulation_, std::move(next.simulation));
}

}  // namespace substep::app
