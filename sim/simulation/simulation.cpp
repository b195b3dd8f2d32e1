#include <substep/sim/simulation.hpp>

#include "base/text.hpp"
#include "compute/cl.hpp"
#include "core/spelling.hpp"
#include "core/store_reader.hpp"
#include "io/checkpoint.hpp"
#include "io/column_arrays.hpp"
#include "io/field_file.hpp"
#include "io/particle_file.hpp"
#include "parts/tank.hpp"
#include "simulation/inspection.hpp"
#include "simulation/save_formats.hpp"
#include "simulation/simulation_state.hpp"

#include <fmt/format.h>

#include <array>

namespace substep::sim {
namespace {

// run() waits after batches of about this long: short enough to notice a fault soon, and long beside the cost of a
// wait.
constexpr Milliseconds unpaced_batch{50.0};

std::optional<std::string> describe_fault(const Simulation& simulation, const std::optional<Fault>& fault) {
  if (!fault) return std::nullopt;
  constexpr std::array<const char*, 4> symptoms{
      "had a position or a velocity that is not finite", "was moving too far in a step to meet its neighbours",
      "had more neighbours than can be searched", "had more contacts than can be remembered"};
  return fmt::format("by step {}, particle {} {}: {}", with_commas(simulation.overall_step(fault->step)),
                     with_commas(fault->particle + 1U), symptoms.at(static_cast<std::size_t>(fault->kind)),
                     simulation.state().solver->likely_cause(fault->kind, simulation.scene().parameters));
}

void refresh(Readback* readback, std::uint64_t step) {
  if (readback != nullptr) static_cast<void>(cl::Event(readback->request(step)));
}

FieldImage image_of(const FieldView& view) {
  constexpr std::array channels{FieldImage::Channels::x, FieldImage::Channels::y, FieldImage::Channels::z,
                                FieldImage::Channels::w, FieldImage::Channels::length};
  return {.channels =
              view.component ? channels.at(static_cast<std::size_t>(*view.component)) : FieldImage::Channels::colour,
          .low = view.low,
          .high = view.high,
          .slice = view.slice};
}

std::function<void()> prepare_field_save(const Simulation& simulation, const std::filesystem::path& path) {
  const SimulationCore& core = *simulation.state().core;
  const FieldView view = field_view(simulation.scene().fields(), simulation.scene().parameters).value();
  const std::string array = field_array(view.field.name);
  return [path, view, array, precision = core.device.precision(),
          reader = StoreReader::of_copies(core.device, core.store, array)] {
    FieldData data{view.field.size, view.field.type.resolved(precision), reader.read(array)};
    data.bytes.resize(data.size.cells() * data.type.bytes(precision));
    save_field(path, data, image_of(view));
  };
}

std::function<void()> prepare_particle_save(const Simulation& simulation, const std::filesystem::path& path) {
  const SimulationCore& core = *simulation.state().core;
  const SaveOptions options{.time = simulation.time(),
                            .leaves_out_massless = appearance_of(simulation).has_absent,
                            .carried = simulation.scene().carried};
  return [path, options, unchanged = unchanged_particles_of(simulation),
          reader = StoreReader::of_copies(core.device, core.store)] {
    std::vector<Column> columns = reader.columns();
    if (options.carried) name_as_in_file(columns, *options.carried);
    save_particles(path, unchanged ? *unchanged : reader.particles(), std::move(columns), options);
  };
}

}  // namespace

Simulation::Simulation(const Compute& compute, const Scene& scene, const BeforeTrial& before_trial)
    : Simulation(compute, scene, find_solver(scene.solver), before_trial) {}

Simulation::Simulation(const Compute& compute, Scene scene, const SolverKind& solver, const BeforeTrial& before_trial)
    : state_(std::make_unique<State>(compute, std::move(scene), solver, before_trial)) {
  state_->choose_work_groups(before_trial);
}

Simulation::~Simulation() = default;

const Scene& Simulation::scene() const {
  return state_->scene;
}

std::size_t Simulation::count() const {
  return state_->core->count();
}

Workload& Simulation::workload() const {
  return *state_->stepper;
}

double Simulation::time_at(std::uint64_t step) const {
  const StepClock clock = state_->core->clock();
  return clock.time_at(clock.first_step + step);
}

std::uint64_t Simulation::overall_step(std::uint64_t step) const {
  return state_->core->clock().first_step + step;
}

std::uint64_t Simulation::steps_run(std::uint64_t step) const {
  return overall_step(step) - (scene().resumed ? scene().resumed->clock.first_step : 0);
}

std::vector<Diagnostic> Simulation::diagnostics() const {
  return state_->solver->diagnostics();
}

std::optional<Measurement> Simulation::latest_measurement() const {
  return state_->observers->latest(step());
}

Measurement Simulation::measure() const {
  cl_command_queue queue = state_->core->device.main_queue();
  with_cl_errors([&] {
    finish(queue);  // A readback refuses to start while too many are in flight.
    for (Readback* readback : state_->observers->observe(queue, true)) refresh(readback, step());
    finish(queue);
  });
  return latest_measurement().value_or(Measurement{.step = step()});
}

std::vector<BodyReading> Simulation::bodies(std::uint64_t step) const {
  const Tank* tank = state_->solver->tank();
  return tank != nullptr ? tank->readings_at(time_at(step)) : std::vector<BodyReading>();
}

std::vector<std::string> Simulation::shortcomings() const {
  std::vector<std::string> sentences = state_->solver->shortcomings();
  for (std::string& sentence : state_->observers->shortcomings()) sentences.push_back(std::move(sentence));
  return sentences;
}

std::optional<std::string> Simulation::fault() const {
  return describe_fault(*this, state_->core->watchdog.latest());
}

const std::optional<std::string>& Simulation::speed_shortfall() const {
  return state_->default_count.shortfall;
}

const std::optional<std::string>& Simulation::count_caveat() const {
  return state_->default_count.caveat;
}

const std::vector<std::string>& Simulation::warnings() const {
  return state_->warnings;
}

Change Simulation::adjust(std::string_view key, double value) {
  Parameters& parameters = state_->scene.parameters;
  const ParameterSpec& spec = parameters.at(key);
  if (spec.effect != Effect::redraw && spec.effect != Effect::live) {
    throw InputError(fmt::format("{} cannot change between steps; set it in the scene, and make a new Simulation{}",
                                 spec.key,
                                 spec.effect == Effect::rebuild ? ", which can take_over() from this one" : ""));
  }
  const bool names_a_word = spec.is_choice() && value >= 0.0 && value < static_cast<double>(spec.words.size());
  names_a_word ? parameters.set(key, spec.words[static_cast<std::size_t>(value)]) : parameters.set(key, value);
  return [state = state_.get(), effect = spec.effect, parameters](cl_command_queue queue, std::uint64_t step) {
    effect == Effect::live ? state->configure(parameters, queue, step) : state->configure_snapshots(parameters);
  };
}

void Simulation::run(std::uint64_t steps) {
  cl_command_queue queue = state_->core->device.main_queue();
  with_cl_errors([&] {
    for (std::uint64_t batch = 1, end = step() + steps; step() < end && !fault();) {
      const Instant begun = host_now();
      workload().enqueue_steps(queue, {.first = step(), .count = std::min(batch, end - step())});
      look_for_faults();
      finish(queue);
      if (host_now() - begun < unpaced_batch / 2) batch *= 2;
    }
  });
  static_cast<void>(measure());
  if (const std::optional<std::string> found = check()) throw Error(*found);
}

void Simulation::set(std::string_view key, double value) {
  with_cl_errors([&] { adjust(key, value)(state_->core->device.main_queue(), step()); });
}

std::uint64_t Simulation::step() const {
  return state_->stepper->steps();
}

ParticleArrays Simulation::read_particles() const {
  ParticleArrays arrays{.columns = StoreReader::in_place(state_->core->device, state_->core->store).columns()};
  for (const Particle& particle : particles_of(*this)) {
    arrays.positions.push_back(from_glm(particle.position));
    arrays.velocities.push_back(from_glm(particle.velocity));
    arrays.masses.push_back(particle.mass);
  }
  return arrays;
}

std::vector<double> Simulation::read_field(const std::string& name) const {
  const SimulationCore& core = *state_->core;
  const FieldSpec field = find_named(std::vector(scene().fields().begin(), scene().fields().end()), "field", name);
  const std::string bytes = StoreReader::in_place(core.device, core.store, field_array(name)).read(field_array(name));
  const Precision precision = core.device.precision();
  std::vector<double> values;
  values.reserve(field.size.cells() * field.type.components);
  for (std::size_t cell = 0; cell < field.size.cells(); ++cell) {
    for (std::size_t component = 0; component < field.type.components; ++component) {
      values.push_back(field.type.read(&bytes[cell * field.type.bytes(precision)], component, precision));
    }
  }
  return values;
}

std::string Simulation::state_hash() const {
  return fmt::format("{:016x}", state_->core->store.hash());
}

std::optional<std::string> Simulation::check() const {
  return describe_fault(*this, state_->core->watchdog.check(step()));
}

std::function<void()> Simulation::prepare_save(const std::filesystem::path& path) const {
  if (const std::optional<std::string> reason = why_not_saved_as(scene(), path)) {
    return [message = *reason] { throw Error(message); };
  }
  // A new file of particles may help to find the cause of a fault.
  std::error_code ignored;
  const bool guarded = named_as_checkpoint(path) || std::filesystem::is_regular_file(path, ignored);
  if (const std::optional<std::string> found = guarded ? check() : std::nullopt) {
    return [message = fmt::format("{} was not written, since {}", path.string(), *found)] { throw Error(message); };
  }
  if (saves_field(scene(), path)) return prepare_field_save(*this, path);
  if (!named_as_checkpoint(path)) return prepare_particle_save(*this, path);
  return [path, scene = scene(), saved = saved_state_of(*this)] { save_checkpoint(path, scene, saved); };
}

void Simulation::reset() {
  finish(state_->core->device.main_queue());  // set() may have left work there.
  state_->load_start();
}

bool Simulation::can_take_over(const Simulation& earlier) const {
  const Placement& own = state_->core->placement();
  const Placement& other = earlier.state_->core->placement();
  if (appearance_of(earlier).has_absent && !appearance_of(*this).has_absent) return false;
  return own.count == other.count && own.origin == other.origin && own.smallest_mass == other.smallest_mass &&
         own.largest_mass == other.largest_mass && scene().precision() == earlier.scene().precision();
}

void Simulation::take_over(const Simulation& earlier) {
  if (!can_take_over(earlier)) {
    throw InputError("a simulation can take over only from one with the same count, masses and precision");
  }
  const State& other = *earlier.state_;
  cl_command_queue queue = state_->core->device.main_queue();
  with_cl_errors([&] {
    state_->core->store.enqueue_copy_of(other.core->store);
    Tank* const tank = state_->solver->tank();
    if (tank != nullptr) tank->restore_drags(other.solver->tank() != nullptr ? other.solver->tank()->save_drags() : "");
    state_->stepper->start_from(other.core->clock().from(earlier.step()));
    state_->configure(scene().parameters, queue, 0);
    substep::check(clFlush(queue), "clFlush");
  });
}

void Simulation::restart_count() {
  state_->stepper->start_from(state_->core->clock().from(step()));
}

void Simulation::look_for_faults() const {
  refresh(state_->core->watchdog.enqueue_look(), step());
}

}  // namespace substep::sim
