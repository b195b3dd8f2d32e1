#include "granular/granular.hpp"

#include "granular/restitution.hpp"
#include "sources/random.hpp"
#include "walls/tank_solver.hpp"

#include <fmt/format.h>

#include <numbers>

namespace substep::sim {
namespace {

constexpr double widest_grain = 0.48;  // Its radius, in spacings of the particles that it starts among.

ContactModel model_of(const Parameters& parameters) {
  return parameters.word("granular.model") == "linear" ? ContactModel::linear : ContactModel::hertz;
}

// A large grain among small ones can touch many.
std::size_t contact_slots(const Parameters& parameters, double radius_ratio) {
  if (model_of(parameters) == ContactModel::linear) return 0;
  return radius_ratio <= 1.55 ? 16 : radius_ratio <= 2.5 ? 32 : 64;
}

class Granular final : public TankSolver {
 public:
  Granular(ParticleStore& particles, const Parameters& parameters, std::size_t slots)
      : TankSolver(particles, parameters,
                   {.files = {"granular/granular.cl"},
                    .defines = fmt::format("-DSLOTS={}", slots),
                    .sort = "sort_grains",
                    .move = "move_grains"}),
        sorted_position_(particles.allocate(4 * std::size_t{particles.count()})),
        sorted_motion_(particles.allocate(8 * std::size_t{particles.count()})) {
    const cl::Buffer& spin = particles.add({.name = "spin", .type = {.components = 3}, .exported = true});
    if (slots > 0) {
      particles.add({.name = "partners", .type = {ValueType::Scalar::uint32, slots}});
      particles.add({.name = "springs", .type = {.components = 8 * slots}});
    }
    const cl_uint last =
        set_arguments_from(sort, NeighbourGrid::first_own_argument, particles.position(), particles.velocity(), spin,
                           id, sorted_position_, sorted_motion_, sorted_id);
    particles.real().set_argument(sort, last, {1.0 / grain_mass(1.0, parameters.number("granular.density"))});
    set_arguments_from(move, first_own_argument + 1, sorted_position_, sorted_motion_, sorted_id, particles.position(),
                       particles.velocity(), spin, id, particles.buffer_or_null("partners"),
                       particles.buffer_or_null("springs"));
  }

  [[nodiscard]] std::string likely_cause(Fault::Kind kind, const Parameters& parameters) const override {
    if (const auto cause = blame_time_step(parameters, stable_step(parameters))) return *cause;
    if (kind == Fault::Kind::crowded)
      return "most likely grains start on top of each other, or the tank is far larger than they need";
    return "most likely grains start overlapping, an obstacle is crushing them, or they are too soft for their speed; "
           "raise granular.young or granular.contact_steps";
  }

  [[nodiscard]] Appearance appearance(const Parameters& parameters) const override {
    const double density = parameters.number("granular.density");
    Appearance grains = tank_appearance(parameters);
    grains.gauges.push_back({"density", "Contacts", "", extra(0), 1.0, 0.0, 8.0});
    grains.gauges.push_back({"pressure", "Pressure", "Pa", extra(2), 1.0, 0.0, typical_pressure(parameters, density)});
    grains.trait = snapshot::Trait::radius;
    grains.smallest_radius = smallest_radius(parameters);
    grains.largest_radius = grain_radius(store().placement().largest_mass, density);
    return grains;
  }

 private:
  [[nodiscard]] double smallest_radius(const Parameters& parameters) const {
    return grain_radius(store().placement().smallest_mass, parameters.number("granular.density"));
  }

  [[nodiscard]] static double pair_modulus(const Parameters& parameters) {
    return parameters.number("granular.young") / (2.0 * (1.0 - std::pow(parameters.number("granular.poisson"), 2)));
  }

  // Hertz's, for two of the smallest grains. The linear model is given the same.
  [[nodiscard]] double contact_time(const Parameters& parameters) const {
    const double mass = store().placement().smallest_mass / 2.0;
    const double resistance = smallest_radius(parameters) / 2.0 * std::pow(pair_modulus(parameters), 2);
    return 2.868 * std::pow(mass * mass / (resistance * parameters.number("granular.impact_speed")), 0.2);
  }

  [[nodiscard]] double stable_step(const Parameters& parameters) const {
    return contact_time(parameters) / parameters.number("granular.contact_steps");
  }

  [[nodiscard]] double choose_time_step(const Parameters& parameters) const override {
    return parameters.number("dt") > 0.0 ? parameters.number("dt") : stable_step(parameters);
  }

  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    const double largest = grain_radius(store().placement().largest_mass, parameters.number("granular.density"));
    prepare_tank(parameters, 2.0001 * largest, {.columns = 2, .rows = 1});

    const double poisson = parameters.number("granular.poisson");
    const double damping = damping_for(parameters.number("granular.restitution"), model_of(parameters),
                                       contact_time(parameters) / time_step());
    const double frequency = std::numbers::pi / contact_time(parameters);
    const bool linear = model_of(parameters) == ContactModel::linear;
    store().real().set_argument(move, first_own_argument,
                                {linear ? frequency * frequency : pair_modulus(parameters),
                                 parameters.number("granular.young") / (4.0 * (2.0 - poisson) * (1.0 + poisson)),
                                 linear ? damping * frequency : damping, parameters.number("granular.friction"),
                                 parameters.number("granular.rolling"), smallest_radius(parameters), time_step()});
  }

  [[nodiscard]] std::vector<Diagnostic> describe(const Tally& tally) const override {
    std::vector<Diagnostic> figures = motion_diagnostics(tally);
    figures.push_back({.key = "overlap",
                       .label = "Overlap",
                       .help = "The deepest contact, as a share of the grain's diameter. Stiffer grains lower it.",
                       .value = tally[5],
                       .relative = true});
    figures.push_back({.key = "contacts",
                       .label = "Contacts",
                       .help = "How many grains and walls a grain touches, on average.",
                       .value = tally[1] / store().count()});
    return figures;
  }

  cl::Buffer sorted_position_;
  cl::Buffer sorted_motion_;
};

void admit_grains(Particles& particles, const Scene& scene, Masses masses) {
  check_inside_box(particles, scene.parameters);
  Random random(~scene.parameters.count("particles.seed"));
  const double spread = 1.0 - 1.0 / scene.parameters.number("granular.size_ratio");
  const double density = scene.parameters.number("granular.density");
  for (Particle& particle : particles) {
    if (masses == Masses::volumes) {
      particle.mass = grain_mass(widest_grain * std::cbrt(particle.mass) * (1.0 - spread * random.uniform()), density);
    }
    if (particle.mass <= 0.0) throw InputError("grains need masses above 0, which give them their sizes");
  }
}

std::size_t scene_slots(const Scene& scene) {
  return contact_slots(scene.parameters, scene.parameters.number("granular.size_ratio"));
}

std::unique_ptr<Solver> make_granular(ParticleStore& store, const Scene& scene) {
  const double ratio = std::cbrt(store.placement().largest_mass / store.placement().smallest_mass);
  return std::make_unique<Granular>(store, scene.parameters, contact_slots(scene.parameters, ratio));
}

// The time step shrinks with the grains. They start apart, and a step costs twice as much once they touch.
CountRule granular_count_rule(const Scene& scene) {
  CountRule rule{.growth = 4.0 / 3.0, .developed_cost = 2.0};
  // Fewer grains are larger, and 3,072 of them jam for good in the neck of `hourglass`.
  for (const Obstacle& obstacle : obstacles_of(scene.parameters)) {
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
  const std::vector<ParameterSpec> specs{
      {.key = "granular.model",
       .help = "Hertz-Mindlin with spin and friction history, or a cheap spring and dashpot",
       .words = {"hertz", "linear"}},
      {.key = "granular.density", .help = "Of a grain", .unit = "kg/m^3", .value = 2500.0, .min = 1e-3, .max = 1e6},
      {.key = "granular.size_ratio",
       .help = "The largest radius over the smallest, where masses are not given",
       .value = 1.25,
       .min = 1.0,
       .max = 4.0},
      {.key = "granular.young",
       .help = "Young's modulus. Stiffer grains need shorter steps",
       .unit = "Pa",
       .value = 2e7,
       .min = 1.0,
       .max = 1e13},
      {.key = "granular.poisson", .help = "Poisson's ratio", .value = 0.3, .max = 0.5},
      {.key = "granular.restitution",
       .help = "The share of its speed that a head-on impact keeps",
       .value = 0.5,
       .min = 0.1,
       .max = 1.0,
       .slider_min = 0.2,
       .slider_max = 1.0},
      {.key = "granular.friction",
       .help = "Coulomb's coefficient, among grains and at walls",
       .value = 0.5,
       .max = 10.0,
       .slider_max = 1.0},
      {.key = "granular.rolling",
       .help = "Resistance to rolling, which stands in for corners",
       .value = 0.1,
       .max = 1.0,
       .slider_max = 0.5,
       .only_with = {"granular.model", "hertz"}},
      {.key = "granular.impact_speed",
       .help = "Of the impact that sets the automatic step",
       .unit = "m/s",
       .value = 3.0,
       .min = 1e-6,
       .max = 1e4},
      {.key = "granular.contact_steps",
       .help = "Automatic steps in that impact",
       .value = 25.0,
       .min = 8.0,
       .max = 1e4},
  };
  return {.name = "granular",
          .parameters = with_defaults(tank_parameters(specs), {{"look.style", "spheres"}, {"look.palette", "sand"}}),
          .bytes_per_particle =
              [](const Scene& scene, const RealType& real) {
                return GridSolver::shared_bytes_per_particle(real) + 16 * real.bytes() +
                       scene_slots(scene) * (sizeof(cl_uint) + 8 * real.bytes());
              },
          .count_rule = granular_count_rule,
          .make = make_granular,
          .admit = admit_grains,
          .widest_array = [](const Scene& scene) { return std::max<std::size_t>(8 * scene_slots(scene), 8); },
          .takes_obstacles = true};
}

}  // namespace substep::sim
