// How a scene becomes particles on a device, with a solver that is ready to step them.

#include "simulation/simulation_state.hpp"

#include "base/text.hpp"
#include "compute/cl.hpp"
#include "io/column_arrays.hpp"
#include "parts/tank.hpp"
#include "parts/tank_checks.hpp"
#include "scene/colouring.hpp"
#include "scene/common_settings.hpp"
#include "scene/flow_settings.hpp"
#include "scene/sources/source.hpp"
#include "simulation/group_tuning.hpp"
#include "simulation/step_timing.hpp"
#include "solvers/custom/added_kernels.hpp"
#include "solvers/custom/user_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace substep::sim {
namespace {

constexpr const char* file_colours = "file colours";

// Empty if the count is left to the device.
std::optional<std::size_t> checked_count(const Scene& scene, const DeviceInfo& device) {
  if (scene.precision() == Precision::float64 && !device.double_precision) {
    throw InputError(device.name + " has no double precision; use --set precision=single, or another --device");
  }
  const std::size_t limit = particle_limit(scene, device);
  if (!scene.has_particles()) return 0;
  std::size_t count = scene.given_count().value_or(scene.parameters.as<RunSettings>().count);
  if (const auto own_count = count == 0 ? find_source(scene.source).own_count : nullptr)
    count = own_count(scene).value_or(0);
  const bool asked_for = !scene.particles && count == scene.parameters.as<RunSettings>().count;
  if (!scene.resumed && !asked_for) count = capacity_for(count, scene);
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
  const Simulation::State trial(compute, scene, find_solver(scene.solver), nullptr);
  const StepTiming timing = time_first_steps(*trial.stepper, trial.core->device.setup_queue());
  return {
      .count = count, .step = timing.fastest, .time_step = trial.stepper->time_step(), .disturbed = timing.disturbed};
}

SharedParticles initial_particles(const Scene& scene, const SolverKind& solver, std::size_t count) {
  if (!scene.has_particles()) return share({});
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

// Unless the scene has an array of colours, which then starts from the file's.
void add_file_colours(SimulationCore& core, const Scene& scene) {
  if (!scene.carried || scene.carried->colours.empty() || (scene.kernel && !scene.kernel->colour_array.empty())) return;
  const ValueType type{ValueType::Scalar::float32, 3};
  core.store.add_array({.spec = ArraySpec{.name = file_colours, .type = type},
                        .keeping = ParticleStore::Keeping::constant,
                        .by_id = true,
                        .initial = bytes_from_colours(*scene.carried, core.count(), type, scene.precision())});
}

// Without the solver's own start, and without waiting.
void load_arrays(const Simulation::State& state) {
  const SavedState* saved = state.initial ? nullptr : state.scene.resumed.get();
  saved != nullptr ? state.core->store.restore(*saved) : state.core->store.upload(*state.initial);
  if (Tank* tank = state.solver->tank()) {
    const bool dragged = saved != nullptr && saved->arrays.contains(SavedState::drags_name);
    tank->restore_drags(dragged ? saved->arrays.at(SavedState::drags_name) : "");
  }
  state.core->watchdog.clear();
  state.stepper->start_from(saved != nullptr ? saved->clock : StepClock{});
  state.configure(state.scene.parameters, state.core->device.setup_queue(), 0, saved);
}

void start_solver(const Simulation::State& state) {
  if (state.initial) state.solver->start(state.core->device.setup_queue());
  finish(state.core->device.setup_queue());
}

}  // namespace

std::size_t bytes_per_particle(const Scene& scene) {
  const bool coloured = scene.carried && !scene.carried->colours.empty();
  return ParticleStore::bytes_per_particle(scene.precision()) + (coloured ? sizeof(cl_float3) : 0) +
         (scene.kernel ? user_bytes_per_particle(*scene.kernel, scene.precision()) : 0) +
         find_solver(scene.solver).memory(scene).bytes_per_particle;
}

std::size_t particle_limit(const Scene& scene, const DeviceInfo& device) {
  std::size_t bytes = bytes_per_particle(scene) + snapshot_copies * snapshot::bytes_per_particle;
  if (device.kind == DeviceKind::cpu) bytes += 2 * sizeof(Particle);  // The host's copies share its memory.
  // Half of the largest buffer is left for padding.
  const std::size_t largest_value =
      find_solver(scene.solver).memory(scene).widest_array * bytes_per_real(scene.precision());
  return std::min<std::size_t>({(usable_bytes(device) - checked_field_bytes(scene, device)) / bytes,
                                device.max_buffer_bytes / 2 / largest_value, most_particles});
}

Simulation::State::State(const Compute& compute, Scene given, const SolverKind& kind, const BeforeTrial& before_trial)
    : scene(std::move(given)) {
  const DeviceInfo& device = compute.device();
  const std::optional<std::size_t> count = checked_count(scene, device);
  if (!count) {
    default_count = find_default_count(scene, device, particle_limit(scene, device), [&](std::size_t tried) {
      if (before_trial) before_trial();
      return run_trial(compute, scene, tried);
    });
    scene.auto_count = default_count.count;
  }
  if (scene.resumed && scene.resumed->precision != scene.precision()) {
    throw InputError("a checkpoint keeps its precision; to change it, save the particles as PLY and load those");
  }
  const std::size_t capacity = count.value_or(default_count.count);
  if (!scene.resumed) initial = initial_particles(scene, kind, count_to_make(capacity, scene));
  if (initial && scene.particles && kind.doubts != nullptr) warnings = kind.doubts(*initial, scene);
  if (!scene.has_particles() && scene.parameters.as<RunSettings>().count != 0) {
    warnings.emplace_back(
        "this scene has only fields, so the count of particles is not used; a particles.source would add some");
  }
  for (std::string& doubt : doubts_about_meshes(scene)) warnings.push_back(std::move(doubt));
  Placement placement = initial ? place(*initial, scene.precision()) : scene.resumed->placement;
  if (initial && spare_share(scene.parameters) > 0.0) {
    initial = share(with_spares(*initial, capacity, scene));
    placement.count = initial->size();
  }
  with_cl_errors([&] {
    core = std::make_unique<SimulationCore>(compute, scene.precision(), placement);
    solver = kind.make(context.emplace(*core), scene);
    if (scene.kernel && scene.solver != "custom")
      solver = with_added_kernels(std::move(solver), kind.force_timing, *core, scene);
    add_file_colours(*core, scene);
    observers = std::make_unique<Observers>(*core, *solver, scene, appearance(scene.parameters).has_absent);
    stepper = std::make_unique<Stepper>(*core, *solver, *observers);
    load_arrays(*this);
    if (stepper->warm_up(core->device.setup_queue())) load_arrays(*this);
    start_solver(*this);
  });
}

// The subject leaves out a kernel's text and the scene's numbers, so that editing them never measures again.
void Simulation::State::choose_work_groups(const BeforeTrial& before_trial) {
  std::string subject =
      fmt::format("{} {} {} {}", scene.name, scene.solver, core->device.real_bytes(), std::bit_width(core->count()));
  for (const FieldSpec& field : scene.fields()) subject += fmt::format(" {}={}", field.type.name(), field.size.cells());
  const TimePass timer = [&, time_pass = pass_timer(*stepper, core->device.setup_queue())](std::size_t index) {
    if (index == 0 && before_trial) before_trial();
    return time_pass(index);
  };
  if (with_cl_errors([&] { return choose_shapes(stepper->passes(), core->device.info(), subject, timer); }))
    load_start();
}

void Simulation::State::load_start() {
  mouse_step.reset();
  with_cl_errors([&] {
    load_arrays(*this);
    start_solver(*this);
  });
}

void Simulation::State::configure(const Parameters& parameters, cl_command_queue queue, std::uint64_t step,
                                  const SavedState* resumed) const {
  const StepClock before = core->clock();
  const StepBoundary at{
      .queue = queue, .step = before.first_step + step, .time_step = solver->time_step(parameters), .resumed = resumed};
  if (at.time_step != before.time_step) {
    core->set_clock({.first_step = before.first_step,
                     .epoch_step = at.step,
                     .epoch_time = before.time_at(at.step),
                     .time_step = at.time_step});
  }
  configure_snapshots(parameters);
  solver->configure(parameters, at);
}

void Simulation::State::configure_snapshots(const Parameters& parameters) const {
  const Appearance described = appearance(parameters);
  core->packer.configure(described, chosen_scale(described, parameters), parameters.as<LookSettings>().top_speed);
  observers->configure(parameters);
}

Appearance Simulation::State::appearance(const Parameters& parameters) const {
  const std::optional<FieldView> view = field_view(scene.fields(), parameters);
  const Box box = view ? solver_box(parameters).value().checked() : Box{};
  Placement placement = core->placement();
  // Whatever the particles start as, it is the field that is framed.
  if (view)
    placement.extent = {.centre = (box.low + box.high) / 2.0, .radius = std::hypot(box.size().x, box.size().y) / 2.0};
  Appearance described = plain_appearance(placement, parameters);
  if (core->store.find(file_colours) != nullptr) described.colour_array = file_colours;
  solver->describe(described, parameters);
  if (view) described.field = describe_plane(*view, box);
  described.shows_particles = core->count() > 0 && (!view || view->shows_particles);
  return described;
}

}  // namespace substep::sim
