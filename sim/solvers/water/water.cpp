#include "solvers/water/water.hpp"

#include "core/shared_types.hpp"
#include "parts/neighbour_grid.hpp"
#include "parts/tally.hpp"
#include "parts/tank_checks.hpp"
#include "solvers/water/water_settings.hpp"

#include <fmt/format.h>

#include <numbers>

namespace substep::sim {
namespace shared {
#include "water/constants.cl"
}  // namespace shared

namespace {

// A CPU keeps each component of the sorted particles in an array of its own. The gap after each is more than a vector,
// which may be read past the end, and puts the arrays in different sets of a cache.
constexpr std::size_t plane_gap = 24;
// In spacings. A wider support holds enough particles to pay for cells half the size.
constexpr double wide_support = 3.2;
// In spacings. Water on one side of a mesh then feels little of the water on the other.
constexpr double sheet_half_thickness = 0.75;

class Water final : public Solver {
 public:
  Water(SimulationCore& core, const Scene& scene)
      : core_(core),
        id_(core.store.track_ids()),
        excess_(core.store.add({.name = "excess_density", .exported = true})),
        tank_(core, scene, obstacles_of(scene, sheet_half_thickness * spacing(scene.parameters.as<WaterSettings>()))),
        program_(build()),
        grid_(core, program_),
        tally_(core, program_),
        sort_(program_.kernel("sort_water", {{"rest_density", scene.parameters.as<WaterSettings>().density}})),
        move_(program_.kernel("move_water", {{"mass", core.placement().largest_mass},
                                             {"extras", tally_.extras()},
                                             {"faults", core.watchdog.faults()}})),
        fill_(program_.kernel("fill_hydrostatic", {{"position", core.store.position()}, {"excess", excess_}})) {
    cl_mem sorted = core.device.allocate_zeros(8 * (core.count() + plane_gap));
    cl_mem sorted_excess = core.device.allocate_reals(core.count());
    cl_mem sorted_id = core.device.allocate_bytes(core.count() * sizeof(cl_uint));
    for (const Kernel* kernel : {&sort_, &move_}) {
      kernel->set({{"position", core.store.position()},
                   {"velocity", core.store.velocity()},
                   {"excess", excess_},
                   {"id", id_},
                   {"sorted", sorted},
                   {"sorted_excess", sorted_excess},
                   {"sorted_id", sorted_id}});
    }
  }

  // The sort copies the state to scratch arrays, and the move writes it back in the new order.
  [[nodiscard]] Passes step() override {
    return {grid_.count_pass(), grid_.scan_pass(), grid_.fill_pass(),
            core_.particle_pass("sort", sort_, Writes::scratch),
            tank_.with_walls(move_, core_.particle_pass("move", move_, Writes::state, Effort::heavy))};
  }

  [[nodiscard]] double time_step(const Parameters& parameters) const override {
    const auto water = parameters.as<WaterSettings>();
    return water.tank.dt.value_or(stable_step(water));
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto water = parameters.as<WaterSettings>();
    tank_.configure(water.tank);
    grid_.configure(tank_.box(), reach(water), water.support > wide_support ? Fineness{8, 2} : Fineness{4, 1});
    grid_.bind_sort(sort_);
    grid_.bind_search(move_);
    const shared::Water constants = constants_for(water, at.time_step);
    move_.set({{"water", reals(constants)}});

    // Water that stands on the floor starts with the pressure of its depth.
    const Placement& placement = core_.placement();
    const bool standing = placement.lowest - tank_.box().low.z < spacing(water) && water.tank.tilt == 0.0;
    fill_.set({{"surface", placement.highest + spacing(water) / 2.0 - placement.origin.z},
               {"per_depth", standing ? constants.per_pressure * water.tank.gravity : 0.0}});
  }

  void start(cl_command_queue queue) override {
    ItemLauncher(core_.device, fill_, core_.count(), Effort::light).enqueue_all(queue);
  }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override { return tally_.enqueue(queue); }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override {
    const std::optional<Tally::Totals> totals = tally_.latest();
    if (!totals) return {};
    return {kinetic_energy(totals->sums[0]),
            top_speed(totals->maxima[0]),
            {.key = "compression",
             .label = "Compression",
             .help = "The most that any particle is denser than at rest. A higher speed of sound lowers it.",
             .value = totals->maxima[1],
             .relative = true},
            mean_neighbours(totals->sums[1] / core_.count())};
  }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& parameters) const override {
    const auto water = parameters.as<WaterSettings>();
    if (const auto cause = water.tank.blame_time_step(stable_step(water))) return *cause;
    if (kind == FaultKind::crowded)
      return "most likely particles start on top of each other, or the tank is far larger than the water";
    return "most likely particles start too close together, an obstacle is crushing the water, or the flow nears the "
           "speed of sound; raise water.sound_speed, or lower water.cfl";
  }

  void describe(Appearance& appearance, const Parameters& parameters) const override {
    const auto water = parameters.as<WaterSettings>();
    const double stiffness = std::pow(water.sound_speed, 2);
    const double pressure = tank_.typical_pressure(water.tank, water.density);
    tank_.describe(appearance);
    appearance.scales.push_back({.colouring = Colouring::density,
                                 .label = "Density",
                                 .unit = "kg/m^3",
                                 .field = {excess_},
                                 .low = water.density,
                                 .span = pressure / stiffness});
    appearance.scales.push_back({.colouring = Colouring::pressure,
                                 .label = "Pressure",
                                 .unit = "Pa",
                                 .field = {excess_},
                                 .scale = stiffness,
                                 .span = pressure});
    appearance.trait = snapshot::Trait::spray;
    appearance.emptiness = tally_.extra(2);
    appearance.smallest_radius = appearance.largest_radius = spacing(water) / 2.0;
  }

  [[nodiscard]] Tank* tank() override { return &tank_; }

 private:
  [[nodiscard]] Program build() const {
    const bool in_vectors = core_.device.is_cpu() && !core_.textbook_search;
    return NeighbourGrid::build_with(
        core_,
        {Tank::layout_file, Tank::shapes_file, Tank::surfaces_file, "water/constants.cl", "water/terms.cl",
         in_vectors ? "water/sum_cpu.cl" : "water/sum_gpu.cl", "water/water.cl", Tally::file},
        fmt::format("-DPLANE_GAP={} {} {}", plane_gap, tank_.options(), Tally::options(core_)));
  }

  /// Between particles at rest.
  [[nodiscard]] double spacing(const WaterSettings& water) const {
    return std::cbrt(core_.placement().largest_mass / water.density);
  }
  /// The smoothing length is half of it.
  [[nodiscard]] double reach(const WaterSettings& water) const { return water.support * spacing(water); }

  // Sound must not cross too much of a smoothing length in a step, and neither must diffusion, so their rates add up.
  // The limit on sound already covers a density diffusion of up to 0.2.
  [[nodiscard]] double stable_step(const WaterSettings& water) const {
    const double h = reach(water) / 2.0;
    const double spreading = std::max(water.diffusion - 0.2, 0.0) * h * water.sound_speed + water.viscosity;
    return 1.0 / (water.sound_speed / (water.cfl * h) + 12.0 * spreading / (h * h));
  }

  [[nodiscard]] shared::Water constants_for(const WaterSettings& water, double dt) const {
    const double radius = reach(water);
    const double numerical = radius / 2.0 * water.sound_speed;  // The diffusivity that delta and alpha scale.
    const double per_pressure = water.density / (water.sound_speed * water.sound_speed);
    // Less than the weight of one layer, so that none hangs from a ceiling.
    const double tension = 0.4 * per_pressure * water.tank.gravity_for_scales() * spacing(water);
    return {.rest_density = water.density,
            .stiffness = water.sound_speed * water.sound_speed,
            .weight = core_.placement().largest_mass * 210.0 / (std::numbers::pi * std::pow(radius, 5)),
            .diffusion = water.diffusion * numerical,
            .per_pressure = per_pressure,
            .damping = water.damping * numerical * per_pressure,
            .viscosity = 2.0 * water.viscosity * per_pressure,
            .drag = water.wall_drag,
            .per_tension = 1.0 / tension,
            .margin = 0.1 * spacing(water),
            .per_full = 0.75 / (std::numbers::pi * std::pow(water.support, 3)),
            .dt = dt};
  }

  SimulationCore& core_;
  cl_mem id_;
  cl_mem excess_;  ///< Each particle's density, less that at rest.
  Tank tank_;
  Program program_;
  NeighbourGrid grid_;
  Tally tally_;
  Kernel sort_;
  Kernel move_;
  Kernel fill_;
};

void admit_water(Particles& particles, const Scene& scene, Masses masses) {
  const auto water = scene.parameters.as<WaterSettings>();
  water.tank.check_inside(particles);
  give_equal_masses(particles, masses, water.density, "water");
}

std::vector<std::string> doubts_about_water(const Particles& particles, const Scene& scene) {
  constexpr double closest_share = 0.5;  // Of the spacing at rest. Nearest neighbours come closer than 1 once it flows.
  const double spacing = std::cbrt(particles[0].mass / scene.parameters.as<WaterSettings>().density);
  return doubts_about_room(particles, scene, closest_share * spacing);
}

// Beside the grid and the tally: the ids and the excess densities on both sides of the sort, and the sorted particles.
MemoryNeed water_memory(const Scene& scene) {
  return {NeighbourGrid::bytes_per_particle + 2 * sizeof(cl_uint) +
          (Tally::reals_per_particle + 2 + 8) * bytes_per_real(scene.precision())};
}

}  // namespace

SolverKind water_solver() {
  return {
      .name = "water",
      .parameters = parameters_of<WaterSettings>(),
      .defaults = {{"pacing", "realtime"}, {"look.top_speed", "2"}, {"look.style", "water"}, {"look.palette", "sea"}},
      .make = [](SolverContext& context, const Scene& scene) { return std::make_unique<Water>(context.core(), scene); },
      .memory = water_memory,
      // The time step shrinks with the spacing. Water keeps its density, so later steps cost little more than the
      // first.
      .count_rule = [](const Scene& /*scene*/) { return CountRule{.growth = 4.0 / 3.0, .developed_cost = 1.15}; },
      .admit = admit_water,
      .doubts = doubts_about_water,
      .takes_obstacles = true,
      .force_timing = ForceTiming::after_step};
}

}  // namespace substep::sim
