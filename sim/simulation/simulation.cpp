#include <substep/sim/simulation.hpp>

#include "base/text.hpp"
#include "compute/cl.hpp"
#include "core/store_reader.hpp"
#include "io/checkpoint.hpp"
#include "io/particle_file.hpp"
#include "parts/tank.hpp"
#include "simulation/inspection.hpp"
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

}  // namespace

Simulation::Simulation(const Compute& compute, const Scene& scene, const BeforeTrial& before_trial)
    : Simulation(compute, scene, find_solver(scene.solver), before_trial) {}

Simulation::Simulation(const Compute& compute, Scene scene, const SolverKind& solver, const BeforeTrial& before_trial)
    : state_(std::make_unique<State>(compute, std::move(scene), solver, before_trial)) {}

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

std::vector<BodyReading> Simulation::bodies(std::uint64_t step) const {
  const Tank* tank = state_->solver->tank();
  return tank != nullptr ? tank->readings_at(time_at(step)) : std::vector<BodyReading>();
}

std::vector<std::string> Simulation::shortcomings() const {
  return state_->solver->shortcomings();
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
    refresh(state_->solver->enqueue_diagnostics(queue), step());
    for (Readback* readback : state_->core->observed) refresh(readback, step());
    finish(queue);
  });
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

std::string Simulation::state_hash() const {
  return fmt::format("{:016x}", state_->core->store.hash());
}

std::optional<std::string> Simulation::check() const {
  return describe_fault(*this, state_->core->watchdog.check(step()));
}

std::function<void()> Simulation::prepare_save(const std::filesystem::path& path) const {
  // A new file of particles may help to find the cause of a fault.
  std::error_code ignored;
  const bool guarded = named_as_checkpoint(path) || std::filesystem::is_regular_file(path, ignored);
  if (const std::optional<std::string> found = guarded ? check() : std::nullopt) {
    return [message = fmt::format("{} was not written, since {}", path.string(), *found)] { throw Error(message); };
  }
  if (!named_as_checkpoint(path)) {
    const SaveOptions options{.time = time(), .leaves_out_massless = appearance_of(*this).has_absent};
    return [path, options, unchanged = unchanged_particles_of(*this),
            reader = StoreReader::of_copies(state_->core->device, state_->core->store)] {
      save_particles(path, unchanged ? *unchanged : reader.particles(), reader.columns(), options);
    };
  }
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
