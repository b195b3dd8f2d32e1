#include "solvers/granular/granular.hpp"

#include "core/shared_types.hpp"
#include "parts/flow.hpp"
#include "parts/neighbour_grid.hpp"
#include "parts/tally.hpp"
#include "parts/tank_checks.hpp"
#include "scene/common_settings.hpp"
#include "scene/sources/random.hpp"
#include "solvers/granular/granular_settings.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <numbers>

namespace substep::sim {
namespace shared {
#include "granular/constants.cl"
}  // namespace shared

namespace {

// The largest radius, as a share of the distance between the particles that a grain starts among. Below a half, two
// grains start apart even after the lattice has been made uneven.
constexpr double widest_grain = 0.48;
// In radii, between grains as they leave an emitter. The closest two in a layer are then 2.1 apart.
constexpr double emitted_gap = 2.4;
constexpr double most_contacts_coloured = 8.0;  // A grain in a dense heap has about 6.

// How many contacts each grain can remember. Equal spheres touch at most 12 others, and a large grain among small ones
// many more.
std::size_t contact_slots(ContactModel model, double radius_ratio) {
  if (model == ContactModel::linear) return 0;
  return radius_ratio <= 1.55 ? 16 : radius_ratio <= 2.5 ? 32 : 64;
}

// A grain mostly waits for its springs to be read, so it pays to spill a few registers and have more grains under way.
const char* register_limit(const KernelDevice& device, std::size_t slots) {
  const bool pays = device.has_nvidias_compiler() && device.precision() == Precision::float32 && slots == 16;
  return pays ? "-cl-nv-maxrregcount=80" : "";
}

class Granular final : public Solver {
 public:
  Granular(SimulationCore& core, const Scene& scene)
      : core_(core),
        slots_(contact_slots(scene.parameters.as<GranularSettings>().model,
                             std::cbrt(core.placement().largest_mass / core.placement().smallest_mass))),
        id_(core.store.track_ids()),
        // A grain moves less than its radius in a step, so it cannot pass the middle of a sheet.
        tank_(core, scene, obstacles_of(scene, largest_radius(scene.parameters.as<GranularSettings>()))),
        flow_(core, scene, Pouring{.gap = emitted_gap * largest_radius(scene.parameters.as<GranularSettings>())}),
        program_(NeighbourGrid::build_with(
            core,
            {Tank::layout_file, Tank::shapes_file, Tank::surfaces_file, "granular/constants.cl", "granular/touching.cl",
             "granular/memory.cl", "granular/granular.cl", Tally::file},
            fmt::format("-DSLOTS={} {} {} {} {} {}", slots_, register_limit(core.device, slots_),
                        core.device.is_cpu() || core.textbook_search ? "" : "-DOVERLAP_READS", tank_.options(),
                        Tally::options(core), flow_.in_use() ? "-DABSENT_PARTICLES" : ""))),
        grid_(core, program_),
        tally_(core, program_),
        sort_(program_.kernel("sort_grains",
                              {{"per_mass", 1.0 / grain_mass(1.0, scene.parameters.as<GranularSettings>().density)}})),
        move_(program_.kernel("move_grains", {{"extras", tally_.extras()}, {"faults", core.watchdog.faults()}})) {
    cl_mem spin = core.store.add({.name = "spin", .type = {.components = 3}, .exported = true});
    if (slots_ > 0) {
      core.store.add({.name = "partners", .type = {ValueType::Scalar::uint32, slots_}});
      core.store.add({.name = "springs", .type = {.components = 8 * slots_}});
    }
    move_.set({{"partners", core.store.buffer_or_null("partners")}, {"springs", core.store.buffer_or_null("springs")}});

    const std::size_t count = core.count();
    cl_mem sorted_position = core.device.allocate_reals(4 * count);
    cl_mem sorted_motion = core.device.allocate_reals(8 * count);
    for (const Kernel* kernel : {&sort_, &move_}) {
      kernel->set({{"position", core.store.position()},
                   {"velocity", core.store.velocity()},
                   {"spin", spin},
                   {"id", id_},
                   {"sorted_position", sorted_position},
                   {"sorted_motion", sorted_motion}});
    }
  }

  // The sort copies the state to scratch arrays, and the move writes it back in the new order.
  [[nodiscard]] Passes step() override {
    return flow_.after({grid_.count_pass(), grid_.scan_pass(), grid_.fill_pass(),
                        core_.particle_pass("sort", sort_, Writes::scratch),
                        tank_.with_walls(move_, core_.particle_pass("move", move_, Writes::state, Effort::heavy))});
  }

  [[nodiscard]] double time_step(const Parameters& parameters) const override {
    const auto grains = parameters.as<GranularSettings>();
    return grains.tank.dt.value_or(stable_step(grains));
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto grains = parameters.as<GranularSettings>();
    tank_.configure(grains.tank);
    // Two of the largest grains that only just touch must still be neighbours after rounding.
    grid_.configure(tank_.box(), 2.0001 * largest_radius(grains), {.columns = 2, .rows = 1});
    grid_.bind_sort(sort_);
    grid_.bind_search(move_);

    const double damping = damping_for(grains.restitution, grains.model, contact_time(grains) / at.time_step);
    const double frequency = std::numbers::pi / contact_time(grains);
    const bool linear = grains.model == ContactModel::linear;
    move_.set(
        {{"grains", reals(shared::Granular{
                        .stiffness = linear ? frequency * frequency : grains.pair_modulus(),
                        .shear = grains.pair_shear_modulus(),
                        .damping = linear ? damping * frequency : damping,
                        .shear_damping = damping * std::sqrt(4.0 * grains.pair_shear_modulus() / grains.pair_modulus()),
                        .friction = grains.friction,
                        .rolling = grains.rolling,
                        .smallest = smallest_radius(grains),
                        .dt = at.time_step})}});
  }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override { return tally_.enqueue(queue); }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override {
    const std::optional<Tally::Totals> totals = tally_.latest();
    if (!totals) return {};
    return flow_.with_counts(
        {kinetic_energy(totals->sums[0]),
         top_speed(totals->maxima[0]),
         {.key = "overlap",
          .label = "Overlap",
          .help = "The deepest contact, as a share of the grain's diameter. Stiffer grains lower it.",
          .value = totals->maxima[1],
          .relative = true},
         {.key = "contacts",
          .label = "Contacts",
          .help = "How many grains and walls a grain touches, on average.",
          .value = totals->sums[1] / std::max(flow_.present(), 1.0)}});
  }

  [[nodiscard]] std::vector<std::string> shortcomings() override { return flow_.shortcomings(); }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& parameters) const override {
    const auto grains = parameters.as<GranularSettings>();
    if (const auto cause = grains.tank.blame_time_step(stable_step(grains))) return *cause;
    if (kind == FaultKind::crowded)
      return "most likely grains start on top of each other, or the tank is far larger than they need";
    return "most likely grains start overlapping, an obstacle is crushing them, or they are too soft for their speed; "
           "raise granular.young or granular.contact_steps";
  }

  void describe(Appearance& appearance, const Parameters& parameters) const override {
    const auto grains = parameters.as<GranularSettings>();
    tank_.describe(appearance);
    appearance.has_absent = flow_.in_use();
    appearance.scales.push_back({.colouring = Colouring::density,
                                 .label = "Contacts",
                                 .field = tally_.extra(0),
                                 .span = most_contacts_coloured});
    appearance.scales.push_back({.colouring = Colouring::pressure,
                                 .label = "Pressure",
                                 .unit = "Pa",
                                 .field = tally_.extra(2),
                                 .span = tank_.typical_pressure(grains.tank, grains.density)});
    appearance.trait = snapshot::Trait::radius;
    appearance.smallest_radius = smallest_radius(grains);
    appearance.largest_radius = largest_radius(grains);
  }

  [[nodiscard]] Tank* tank() override { return &tank_; }

 private:
  [[nodiscard]] double smallest_radius(const GranularSettings& grains) const {
    return grain_radius(core_.placement().smallest_mass, grains.density);
  }

  [[nodiscard]] double largest_radius(const GranularSettings& grains) const {
    return grain_radius(core_.placement().largest_mass, grains.density);
  }

  // Hertz's formula, for two of the smallest grains. The linear model is given the same.
  [[nodiscard]] double contact_time(const GranularSettings& grains) const {
    const double mass = core_.placement().smallest_mass / 2.0;
    const double resistance = smallest_radius(grains) / 2.0 * std::pow(grains.pair_modulus(), 2);
    return 2.868 * std::pow(mass * mass / (resistance * grains.impact_speed), 0.2);
  }

  [[nodiscard]] double stable_step(const GranularSettings& grains) const {
    return contact_time(grains) / grains.contact_steps;
  }

  SimulationCore& core_;
  std::size_t slots_;
  cl_mem id_;
  Tank tank_;
  Flow flow_;
  Program program_;
  NeighbourGrid grid_;
  Tally tally_;
  Kernel sort_;
  Kernel move_;
};

void admit_grains(Particles& particles, const Scene& scene, Masses masses) {
  const auto grains = scene.parameters.as<GranularSettings>();
  grains.tank.check_inside(particles);
  Random random(~scene.parameters.as<RunSettings>().seed);  // Not the numbers that placed them.
  const double spread = 1.0 - 1.0 / grains.size_ratio;
  for (Particle& particle : particles) {
    if (masses == Masses::volumes) {
      particle.mass =
          grain_mass(widest_grain * std::cbrt(particle.mass) * (1.0 - spread * random.uniform()), grains.density);
    }
    if (particle.mass <= 0.0) throw InputError("grains need masses above 0, which give them their sizes");
  }
}

std::vector<std::string> doubts_about_grains(const Particles& grains, const Scene& scene) {
  constexpr double deepest_overlap = 0.1;  // Of a diameter. The soft grains of a deep pile press in by a few percent.
  const double lightest = std::ranges::min(grains, {}, &Particle::mass).mass;
  const double diameter = 2.0 * grain_radius(lightest, scene.parameters.as<GranularSettings>().density);
  return doubts_about_room(grains, scene, (1.0 - deepest_overlap) * diameter);
}

// Beside the grid and the tally: the id, the spin, the sorted grains, and for each slot a
// partner's id and its springs.
MemoryNeed granular_memory(const Scene& scene) {
  const auto grains = scene.parameters.as<GranularSettings>();
  const std::size_t slots = contact_slots(grains.model, grains.size_ratio);
  return {.bytes_per_particle = NeighbourGrid::bytes_per_particle + (1 + slots) * sizeof(cl_uint) +
                                (Tally::reals_per_particle + 4 + 12 + 8 * slots) * bytes_per_real(scene.precision()),
          .widest_array = std::max<std::size_t>(8 * slots, 8)};
}

// The time step shrinks with the grains. They start apart, and a step costs twice as much once they touch.
CountRule granular_count_rule(const Scene& scene) {
  CountRule rule{.growth = 4.0 / 3.0, .developed_cost = 2.0};
  // Fewer grains are larger, and 3,072 of them jam for good in the neck of `hourglass`.
  for (const Obstacle& obstacle : obstacles_of(scene)) {
    if (obstacle.shape == Obstacle::Shape::funnel) rule.smallest = 4096;
  }
  return rule;
}

}  // namespace

double grain_mass(double radius, double density) {
  return 4.0 / 3.0 * std::numbers::pi * density * radius * radius * radius;
}

double grain_radius(double mass, double density) {
  return std::cbrt(mass / grain_mass(1.0, density));
}

SolverKind granular_solver() {
  return {.name = "granular",
          .parameters = parameters_of<GranularSettings>(),
          .defaults = {{"pacing", "realtime"},
                       {"look.top_speed", "2"},
                       {"look.style", "spheres"},
                       {"look.palette", "sand"}},
          .make = [](SolverContext& context,
                     const Scene& scene) { return std::make_unique<Granular>(context.core(), scene); },
          .memory = granular_memory,
          .count_rule = granular_count_rule,
          .admit = admit_grains,
          .doubts = doubts_about_grains,
          .takes_obstacles = true,
          .takes_emitters = true,
          .force_timing = ForceTiming::after_step};
}

}  // namespace substep::sim
