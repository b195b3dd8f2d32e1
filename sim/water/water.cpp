#include "water/water.hpp"

#include "walls/tank_solver.hpp"

#include <fmt/format.h>

#include <numbers>

namespace substep::sim {
namespace {

// More than a vector, and such that the planes fall in different sets of a cache.
constexpr std::size_t plane_gap = 24;

bool in_vectors(const ParticleStore& store) {
  return store.device().kind == DeviceKind::cpu && !store.textbook_search();
}

class Water final : public TankSolver {
 public:
  Water(ParticleStore& particles, const Scene& scene)
      : TankSolver(particles, scene.parameters,
                   {.files = {"water/terms.cl", in_vectors(particles) ? "water/sum_cpu.cl" : "water/sum_gpu.cl",
                              "water/water.cl"},
                    .defines = fmt::format("-DPLANE_GAP={}", plane_gap),
                    .sort = "sort_water",
                    .move = "move_water"}),
        excess_(particles.add({.name = "excess_density", .exported = true})),
        sorted_(particles.allocate(8 * (particles.count() + plane_gap))),
        sorted_excess_(particles.allocate(particles.count())),
        fill_(program, "fill_hydrostatic") {
    particles.side_queue().enqueueFillBuffer(sorted_, cl_uint{0}, 0, sorted_.getInfo<CL_MEM_SIZE>());
    const cl_uint last = set_arguments_from(sort, NeighbourGrid::first_own_argument, particles.position(),
                                            particles.velocity(), excess_, id, sorted_, sorted_excess_, sorted_id);
    particles.real().set_argument(sort, last, {scene.parameters.number("water.density")});
    const cl_uint end = set_arguments_from(move, first_own_argument + 1, sorted_, sorted_excess_, sorted_id,
                                           particles.position(), particles.velocity(), excess_, id);
    particles.real().set_argument(move, end, {particles.placement().largest_mass});
    set_arguments_from(fill_, 1, particles.position(), excess_);
  }

  void start() override { ItemLauncher(store(), fill_, store().count(), Effort::light).enqueue_all(store().queue()()); }

  [[nodiscard]] std::string likely_cause(Fault::Kind kind, const Parameters& parameters) const override {
    if (const auto cause = blame_time_step(parameters, stable_step(parameters))) return *cause;
    if (kind == Fault::Kind::crowded)
      return "most likely particles start on top of each other, or the tank is far larger than the water";
    return "most likely particles start too close together, an obstacle is crushing the water, or the flow nears the "
           "speed "
           "of sound; raise water.sound_speed, or lower water.cfl";
  }

  [[nodiscard]] Appearance appearance(const Parameters& parameters) const override {
    const double density = parameters.number("water.density");
    const double stiffness = std::pow(parameters.number("water.sound_speed"), 2);
    const double pressure = typical_pressure(parameters, density);
    Appearance water = tank_appearance(parameters);
    water.gauges.push_back({"density", "Density", "kg/m^3", {&excess_}, 1.0, density, pressure / stiffness});
    water.gauges.push_back({"pressure", "Pressure", "Pa", {&excess_}, stiffness, 0.0, pressure});
    water.trait = snapshot::Trait::spray;
    water.emptiness = extra(2);
    water.smallest_radius = water.largest_radius = spacing(parameters) / 2.0;
    return water;
  }

 private:
  [[nodiscard]] double spacing(const Parameters& parameters) const {
    return std::cbrt(store().placement().largest_mass / parameters.number("water.density"));
  }
  /// The smoothing length is half of it.
  [[nodiscard]] double reach(const Parameters& parameters) const {
    return parameters.number("water.support") * spacing(parameters);
  }

  // Sound and viscosity share the step.
  [[nodiscard]] double stable_step(const Parameters& parameters) const {
    const double h = reach(parameters) / 2.0;
    const double sound = parameters.number("water.sound_speed");
    const double spreading =
        std::max(parameters.number("water.diffusion") - 0.2, 0.0) * h * sound + parameters.number("water.viscosity");
    return 1.0 / (sound / (parameters.number("water.cfl") * h) + 12.0 * spreading / (h * h));
  }

  [[nodiscard]] double choose_time_step(const Parameters& parameters) const override {
    return parameters.number("dt") > 0.0 ? parameters.number("dt") : stable_step(parameters);
  }

  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    const double radius = reach(parameters);
    const bool wide = parameters.number("water.support") > 3.2;
    prepare_tank(parameters, radius, wide ? Fineness{8, 2} : Fineness{4, 1});

    const double density = parameters.number("water.density");
    const double sound = parameters.number("water.sound_speed");
    const double numerical = radius / 2.0 * sound;  // The diffusivity that the two plain numbers scale.
    const double per_pressure = density / (sound * sound);
    // Less than the weight of one layer, so that none hangs from a ceiling.
    const double tension =
        0.4 * per_pressure * std::max(parameters.number("gravity.acceleration"), 1.0) * spacing(parameters);
    const Placement& placement = store().placement();
    store().real().set_argument(
        move, first_own_argument,
        {density, sound * sound, placement.largest_mass * 210.0 / (std::numbers::pi * std::pow(radius, 5)),
         parameters.number("water.diffusion") * numerical, per_pressure,
         parameters.number("water.damping") * numerical * per_pressure,
         2.0 * parameters.number("water.viscosity") * per_pressure, parameters.number("water.wall_drag"), 1.0 / tension,
         0.1 * spacing(parameters), 0.75 / (std::numbers::pi * std::pow(parameters.number("water.support"), 3)),
         time_step()});

    // Water that stands on the floor starts with the pressure of its depth.
    const bool standing =
        placement.lowest - box().low.z < spacing(parameters) && parameters.number("gravity.tilt") == 0.0;
    const double per_depth = per_pressure * parameters.number("gravity.acceleration");
    store().real().set_argument(fill_, 3, {placement.highest + spacing(parameters) / 2.0 - placement.origin.z});
    store().real().set_argument(fill_, 4, {standing ? per_depth : 0.0});
  }

  [[nodiscard]] std::vector<Diagnostic> describe(const Tally& tally) const override {
    std::vector<Diagnostic> figures = motion_diagnostics(tally);
    figures.push_back({.key = "compression",
                       .label = "Compression",
                       .help = "The most that any particle is denser than at rest. A higher speed of sound lowers it.",
                       .value = tally[5],
                       .relative = true});
    figures.push_back(neighbours_diagnostic(tally[1]));
    return figures;
  }

  const cl::Buffer& excess_;
  cl::Buffer sorted_;
  cl::Buffer sorted_excess_;
  cl::Kernel fill_;
};

void admit_water(Particles& particles, const Scene& scene, Masses masses) {
  check_inside_box(particles, scene.parameters);
  const double scale = masses == Masses::volumes ? scene.parameters.number("water.density") : 1.0;
  const double first = scale * particles[0].mass;
  for (Particle& particle : particles) {
    particle.mass *= scale;
    if (first > 0.0 && std::abs(particle.mass / first - 1.0) < 1e-3) continue;
    throw InputError("water needs equal masses above 0; leave the masses out, and they follow from the spacing");
  }
}

}  // namespace

SolverKind water_solver() {
  const std::vector<ParameterSpec> specs{
      {.key = "water.density", .help = "At rest", .unit = "kg/m^3", .value = 1000.0, .min = 1e-3, .max = 1e6},
      {.key = "water.sound_speed",
       .help = "Ten times the flow's speed keeps compression near 1%",
       .unit = "m/s",
       .value = 40.0,
       .min = 1e-3,
       .max = 1e4,
       .slider_min = 15.0,
       .slider_max = 100.0},
      {.key = "water.viscosity",
       .help = "Kinematic viscosity",
       .unit = "m^2/s",
       .value = 1e-6,
       .max = 1e3,
       .slider_min = 1e-6,
       .slider_max = 0.3},
      {.key = "water.damping", .help = "Artificial viscosity, alpha", .value = 0.02, .max = 1.0, .slider_max = 0.3},
      {.key = "water.diffusion",
       .help = "Density diffusion, delta, which smooths the pressure",
       .value = 0.1,
       .max = 1.0},
      {.key = "water.wall_drag",
       .help = "A wall's shear stress over the density times the squared speed. 0 slips freely",
       .value = 0.005,
       .max = 1.0,
       .slider_max = 0.05},
      {.key = "water.support",
       .help = "The radius within which particles feel each other",
       .unit = "spacings",
       .value = 2.6,
       .min = 2.0,
       .max = 5.0,
       .slider_min = 2.4,
       .slider_max = 4.0},
      {.key = "water.cfl",
       .help = "How far sound goes in an automatic step, in half supports",
       .value = 0.3,
       .min = 0.001,
       .max = 1.0},
  };
  return {.name = "water",
          .parameters = with_defaults(tank_parameters(specs), {{"look.style", "water"}, {"look.palette", "sea"}}),
          .bytes_per_particle =
              [](const Scene& /*scene*/, const RealType& real) {
                return GridSolver::shared_bytes_per_particle(real) + 10 * real.bytes();
              },
          // The time step shrinks with the spacing. Water keeps its density, so later steps cost little more than the
          // first.
          .count_rule = [](const Scene& /*scene*/) { return CountRule{.growth = 4.0 / 3.0, .developed_cost = 1.15}; },
          .make = [](ParticleStore& store, const Scene& scene) -> std::unique_ptr<Solver> {
            return std::make_unique<Water>(store, scene);
          },
          .admit = admit_water,
          .takes_obstacles = true};
}

}  // namespace substep::sim
