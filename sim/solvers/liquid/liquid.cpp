#include "solvers/liquid/liquid.hpp"

#include "base/text.hpp"
#include "core/shared_types.hpp"
#include "parts/flow.hpp"
#include "parts/tally.hpp"
#include "solvers/liquid/liquid_settings.hpp"
#include "solvers/liquid/liquid_setup.hpp"
#include "solvers/liquid/pressure_solve.hpp"

#include <fmt/format.h>

#include <numbers>

namespace substep::sim {
namespace shared {
#include "liquid/layout.cl"
}  // namespace shared

namespace {

constexpr std::size_t sum_planes = 7;
// Light bodies make the solve harder, since the preconditioner knows nothing of them.
constexpr std::size_t plain_iterations = 4;
constexpr std::size_t iterations_with_bodies = 10;
// A sweep of viscosity is stable up to 1, and smooths without ringing well below that.
constexpr double most_spreading = 0.6;
constexpr double most_viscosity_sweeps = 32.0;
constexpr double least_spreading = 1e-3;  // Far less than the transfers between particles and the grid spread.
constexpr double foam_lifetime = 1.2;     // In seconds.

class Liquid final : public Solver {
 public:
  Liquid(SimulationCore& core, const Scene& scene, const LiquidSettings& settings)
      : core_(core),
        id_(core.store.track_ids()),
        pressure_(core.store.add({.name = "pressure", .exported = true})),
        spacing_(std::cbrt(core.placement().largest_mass / settings.density)),
        grid_(core.device, settings.tank.box.checked(), spacing_),
        tank_(core, scene, liquid_solids(scene, grid_)),
        flow_(core, scene, {.gap = spacing_, .fills_pipe = true}),
        kernels_(build()),
        bodies_(core, tank_, kernels_, grid_.groups.size),
        solve_(core, grid_, kernels_, bodies_,
               settings.iterations ? static_cast<std::size_t>(*settings.iterations)
                                   : (bodies_.free() != 0 ? iterations_with_bodies : plain_iterations)),
        tally_(core, kernels_.program(), core.store.velocity()),
        count_(kernels_.add("count_particles")),
        prepare_tiles_{kernels_.add("prepare_tiles"), {grid_.tile_count(), grid_.groups.size}, "prepare tiles"},
        list_tiles_{kernels_.add("list_tiles"), {1, grid_.groups.size}, "list tiles"},
        place_(kernels_.add("place_particles")),
        spread_{kernels_.add("spread_particles"), grid_.groups, "to grid"},
        average_{kernels_.add("average_faces"), grid_.groups, "average faces"},
        viscosity_there_{kernels_.add("spread_velocity"), grid_.groups, "viscosity"},
        viscosity_back_{kernels_.add("spread_velocity"), grid_.groups, "viscosity"},
        move_(kernels_.add("move_particles")) {
    allocate();
  }

  // No pass can be dropped and redone, since each leaves the scratch arrays as the next step expects them.
  [[nodiscard]] Passes step() override {
    Passes passes{core_.particle_pass("count cells", count_, Writes::state), tiles_pass(),
                  core_.particle_pass("sort", place_, Writes::state), to_grid_pass(), faces_pass()};
    for (Pass& pass : solve_.passes()) passes.push_back(std::move(pass));
    passes.push_back(core_.particle_pass("to particles", move_, Writes::state, Effort::heavy));
    if (bodies_.free() != 0) {
      passes.push_back(
          {.phase = {.name = "move bodies"}, .enqueue = [this](cl_command_queue queue, const Slice& slice) {
             bodies_.enqueue_move(queue, slice.sampler);
           }});
    }
    return flow_.after(std::move(passes));
  }

  bool warm_up(cl_command_queue queue) override {
    viscosity_there_(queue, nullptr);
    for (const Pass& pass : step()) pass.enqueue(queue, {.tiles = pass.phase.tiles});
    solve_.enqueue_forces(queue);
    return true;
  }

  [[nodiscard]] double time_step(const Parameters& parameters) const override {
    const auto liquid = parameters.as<LiquidSettings>();
    return liquid.tank.dt.value_or(stable_step(liquid));
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto liquid = parameters.as<LiquidSettings>();
    tank_.configure(liquid.tank);
    const double spreading = at.time_step * spreading_rate(liquid);
    viscosity_pairs_ =
        spreading < least_spreading
            ? 0
            : static_cast<int>(std::ceil(std::min(spreading / most_spreading, most_viscosity_sweeps) / 2.0));
    const shared::Liquid constants = constants_for(liquid, at.time_step);
    kernels_.set({"liquid", reals(constants)});
    solve_.configure({.pascals = constants.pascals, .highest_guess = constants.highest_guess});
    bodies_.configure(
        {.dt = at.time_step, .cell = grid_.mean_side, .cell_mass = constants.cell_mass, .friction = liquid.friction},
        at);
  }

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override {
    solve_.enqueue_forces(queue);
    return tally_.enqueue(queue);
  }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override {
    const std::optional<Tally::Totals> totals = tally_.latest();
    const std::optional<PressureSolve::Record> record = solve_.latest();
    if (!totals || !record) return {};
    return flow_.with_counts(
        {kinetic_energy(totals->sums[0]),
         top_speed(totals->maxima[0]),
         {.key = "divergence",
          .label = "Divergence",
          .help = "The share of its volume that a wet cell gained or lost in the last step, as a root mean square.",
          .value = record->divergence,
          .relative = true},
         {.key = "worst_divergence",
          .label = "Worst so far",
          .help = "The most divergence that any step has left.",
          .value = record->worst,
          .relative = true},
         {.key = "unconverged_steps",
          .label = "Unconverged",
          .help = "The steps that have left more divergence than liquid.tolerance.",
          .value = record->unconverged_steps}});
  }

  [[nodiscard]] std::vector<std::string> shortcomings() override {
    std::vector<std::string> found = flow_.shortcomings();
    if (const auto record = solve_.latest(); record && record->unconverged_steps > 0.0) {
      found.push_back(fmt::format(
          "the pressure solve did not converge in some steps, which Unconverged counts; raise liquid.iterations, which "
          "is {}",
          solve_.iterations()));
    }
    return found;
  }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& parameters) const override {
    const auto liquid = parameters.as<LiquidSettings>();
    if (const auto cause = liquid.tank.blame_time_step(stable_step(liquid))) return *cause;
    if (kind == FaultKind::crowded)
      return "most likely particles start on top of each other, an obstacle is crushing the liquid, or an "
             "emitter is blocked";
    return "most likely an obstacle is crushing the liquid, or it started far faster than it could fall; lower "
           "liquid.courant";
  }

  void describe(Appearance& appearance, const Parameters& parameters) const override {
    const auto liquid = parameters.as<LiquidSettings>();
    tank_.describe(appearance);
    appearance.scales.push_back({.colouring = Colouring::pressure,
                                 .label = "Pressure",
                                 .unit = "Pa",
                                 .field = {pressure_},
                                 .span = tank_.typical_pressure(liquid.tank, liquid.density)});
    appearance.trait = snapshot::Trait::spray;
    appearance.has_absent = flow_.in_use();
    appearance.smallest_radius = appearance.largest_radius = spacing_ / 2.0;
  }

  [[nodiscard]] Tank* tank() override { return &tank_; }

 private:
  [[nodiscard]] Program build() const {
    KernelFiles files{"common/faults.cl", "primitives/scan.cl", "primitives/group.cl", Tank::layout_file,
                      Tank::shapes_file};
    files.insert(files.end(), Bodies::files.begin(), Bodies::files.end());
    files.insert(files.end(), {"liquid/layout.cl", "liquid/grid.cl", "liquid/solids.cl", "liquid/sort.cl",
                               "liquid/to_grid.cl", "liquid/faces.cl", "liquid/multigrid.cl", "liquid/pressure.cl",
                               "liquid/to_particles.cl", Tally::file});
    // As liquid comes to rest its speeds tend to 0, and a CPU is many times slower on numbers that are nearly that.
    return core_.device.build(
        files, fmt::format("-cl-denorms-are-zero -DGROUP={} -DSUM_PLANES={} {} {}", grid_.groups.size, sum_planes,
                           Bodies::options(), Tally::options(core_)));
  }

  void allocate() {
    const std::size_t real = core_.device.real_bytes();
    const auto per_particle = [&](std::size_t bytes) { return core_.device.allocate_bytes(core_.count() * bytes); };
    const auto per_cell = [&](std::size_t bytes) { return core_.store.add_derived_bytes(grid_.cell_count() * bytes); };
    const auto per_tile = [&](std::size_t bytes) {
      return core_.store.add_derived_bytes((grid_.tile_count() + 2) * bytes);
    };
    const std::size_t tile_places = grid_.cell_count() / grid_.tile_count() + 1;
    cl_mem faces = per_cell(4 * real);
    cl_mem flow = per_cell(8 * real);
    kernels_.share({{"size", unconverted(grid_.size)},
                    {"position", core_.store.position()},
                    {"velocity", core_.store.velocity()},
                    {"affine", core_.store.add({.name = "affine", .type = {.components = 9}})},
                    {"particle_pressure", pressure_},
                    {"id", id_},
                    {"faults", core_.watchdog.faults()},
                    {"bins", per_particle(sizeof(cl_uint2))},
                    {"members", per_particle(sizeof(cl_uint))},
                    {"sorted", per_particle(4 * real)},
                    {"sorted_id", per_particle(sizeof(cl_uint))},
                    {"counts", per_tile(tile_places * sizeof(cl_uint))},
                    {"starts", per_tile(tile_places * sizeof(cl_uint))},
                    {"tiles", per_tile(sizeof(cl_uint))},
                    {"tile_starts", per_tile(sizeof(cl_uint))},
                    {"states", per_tile(sizeof(cl_uint))},
                    {"nearby", per_tile(sizeof(cl_ulong))},
                    {"sums", per_cell(sum_planes * sizeof(cl_int))},
                    {"closed", per_cell(4 * real)},
                    {"owners", per_cell(sizeof(cl_uchar4))},
                    {"faces", faces},
                    {"flow", flow}});
    // `flow` is free until the pressure has been solved.
    viscosity_there_.kernel.set({{"from", faces}, {"to", flow}});
    viscosity_back_.kernel.set({{"from", flow}, {"to", faces}});
  }

  [[nodiscard]] Pass tiles_pass() const {
    return {.phase = {.name = "prepare tiles"}, .enqueue = [this](cl_command_queue queue, const Slice& slice) {
              bodies_.enqueue_placing(queue, slice);
              prepare_tiles_(queue, slice.sampler);
              list_tiles_(queue, slice.sampler);
            }};
  }

  // Only the device knows how many tiles are active, so the slices are shares of its list.
  [[nodiscard]] Pass to_grid_pass() const {
    const auto parts = divide_up<std::size_t>(core_.count(), items_per_wave(core_.device.info(), Effort::light));
    return {
        .phase = {.name = "to grid", .tiles = parts},
        .enqueue = [this, parts](cl_command_queue queue, const Slice& slice) {
          const cl_uint4 part{{static_cast<cl_uint>(slice.first_tile),
                               static_cast<cl_uint>(slice.first_tile + slice.tiles), static_cast<cl_uint>(parts), 0}};
          spread_.kernel.set({{"part", unconverted(part)}});
          spread_(queue, slice.sampler, share_of(slice.tiles, parts));
        }};
  }

  [[nodiscard]] Pass faces_pass() const {
    return {.phase = {.name = "faces"}, .enqueue = [this](cl_command_queue queue, const Slice& slice) {
              average_(queue, slice.sampler);
              for (int pair = 0; pair < viscosity_pairs_; ++pair) {
                viscosity_there_(queue, slice.sampler, 0.5 / viscosity_pairs_);
                viscosity_back_(queue, slice.sampler, 0.5 / viscosity_pairs_);
              }
            }};
  }

  /// The share of its velocity that a face would pass to its six neighbours in a second.
  [[nodiscard]] double spreading_rate(const LiquidSettings& liquid) const {
    return 2.0 * liquid.viscosity * glm::dot(1.0 / grid_.cell, 1.0 / grid_.cell);
  }

  /// Of a fall from the top of the tank.
  [[nodiscard]] double falling_speed(const LiquidSettings& liquid) const {
    return std::sqrt(2.0 * liquid.tank.gravity_for_scales() * tank_.box().size().z);
  }

  // Beside the limit on speed, a ripple two cells long must not swing too far in a step, and viscosity's sweeps are
  // few.
  [[nodiscard]] double stable_step(const LiquidSettings& liquid) const {
    double speed = std::max(falling_speed(liquid), flow_.top_speed());
    for (const Obstacle& solid : tank_.solids()) {
      const double reach = std::min(glm::length(solid.reach()), glm::length(tank_.box().size()));
      speed = std::max(speed,
                       glm::length(solid.travel) * std::numbers::pi / solid.period + glm::length(solid.spin) * reach);
    }
    const double ripple = 0.4 * std::sqrt(grid_.mean_side / liquid.tank.gravity_for_scales());
    const double viscous = most_viscosity_sweeps * most_spreading / std::max(spreading_rate(liquid), 1e-30);
    return std::min({liquid.courant * grid_.mean_side / speed, ripple, viscous});
  }

  [[nodiscard]] shared::Liquid constants_for(const LiquidSettings& liquid, double dt) const {
    const double side = grid_.mean_side;
    const double weight = liquid.density * liquid.tank.gravity_for_scales();
    const double sweeps = 2.0 * std::max(viscosity_pairs_, 1);
    return {.low = tank_.box().low - grid_.cell - core_.placement().origin,
            .cell = {grid_.cell, side},
            .per_cell = {1.0 / grid_.cell, 1.0 / side},
            .aspect = side / grid_.cell,
            .cells = grid_.cells,
            .gravity = tank_.gravity(),
            .spreading = liquid.viscosity * dt / sweeps / (grid_.cell * grid_.cell),
            .dt = dt,
            .mass = core_.placement().largest_mass,
            .cell_mass = liquid.density * product_of(grid_.cell),
            .pascals = liquid.density * side / dt,
            // The spike of an impact is gone a step later, and would be a worse guess than none.
            .highest_guess = weight * glm::length(tank_.box().size()),
            .deep = weight * side,
            .tolerance = liquid.tolerance,
            .spraying_speed = 0.3 * falling_speed(liquid),
            .foam_left = std::exp(-dt / foam_lifetime),
            .foaming_time = std::sqrt(side / liquid.tank.gravity_for_scales())};
  }

  SimulationCore& core_;
  cl_mem id_;
  cl_mem pressure_;  ///< At each particle.
  double spacing_;
  CellGrid grid_;
  Tank tank_;
  Flow flow_;
  KernelSet kernels_;
  Bodies bodies_;
  PressureSolve solve_;
  Tally tally_;
  Kernel count_;
  Launch prepare_tiles_;
  Launch list_tiles_;
  Kernel place_;
  Launch spread_;
  Launch average_;
  Launch viscosity_there_;
  Launch viscosity_back_;
  Kernel move_;
  int viscosity_pairs_ = 0;
};

}  // namespace

SolverKind liquid_solver() {
  return {
      .name = "liquid",
      .parameters = parameters_of<LiquidSettings>(),
      .defaults = {{"pacing", "realtime"}, {"look.top_speed", "2"}, {"look.style", "water"}, {"look.palette", "sea"}},
      .make =
          [](SolverContext& context, const Scene& scene) {
            return std::make_unique<Liquid>(context.core(), scene, scene.parameters.as<LiquidSettings>());
          },
      .memory = liquid_memory,
      // The time step shrinks with the cells. Once the liquid has spread and splashed, more tiles are active.
      .count_rule =
          [](const Scene& /*scene*/) {
            return CountRule{.smallest = 4096, .largest = 4'194'304, .growth = 4.0 / 3.0, .developed_cost = 1.4};
          },
      .admit = admit_liquid,
      .doubts = doubts_about_liquid,
      .takes_obstacles = true,
      .most_obstacles = Bodies::most,
      .takes_free_bodies = true,
      .takes_emitters = true};
}

}  // namespace substep::sim
