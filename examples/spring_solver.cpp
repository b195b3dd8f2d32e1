// A solver of one's own, outside Substep's tree: each particle is tied by a spring to the place where it began.
//
//   spring_solver [FILE]    also saves the particles, as a .ply, .csv or .substep file

#include <substep/error.hpp>
#include <substep/sim/simulation.hpp>

#include <cmath>
#include <cstdio>
#include <numbers>

namespace {

using namespace substep::sim;

// Scene files and Simulation::set know these keys, with their ranges, from this one declaration.
struct SpringSettings : Settings {
  double frequency = number({.key = "spring.frequency",
                             .help = "Of a particle's swing",
                             .unit = "1/s",
                             .effect = Effect::live,
                             .value = 1.0,
                             .max = 100.0});
  double damping = number({.key = "spring.damping",
                           .help = "How fast a speed dies away",
                           .unit = "1/s",
                           .effect = Effect::live,
                           .max = 1e3});
};

constexpr const char* kernels = R"(
kernel void pull(uint2 range, global const real4* stretch, global real4* velocity, real kick, real retention) {
  TAKE_ITEM(i, range);
  velocity[i] = retention * velocity[i] - kick * stretch[i];
}

kernel void move(uint2 range, global real4* position, global real4* stretch, global const real4* velocity, real dt) {
  TAKE_ITEM(i, range);
  position[i].xyz += dt * velocity[i].xyz;
  stretch[i].xyz += dt * velocity[i].xyz;
}
)";

class Springs final : public Solver {
 public:
  explicit Springs(SolverContext& context)
      : context_(context),
        program_(context.build(kernels)),
        pull_(program_.kernel("pull")),
        move_(program_.kernel("move")) {
    // It starts as zeros. Being `exported`, it is saved with the particles.
    cl_mem stretch = context.add_array({.name = "stretch", .type = {.components = 3}, .exported = true});
    pull_.set({{"stretch", stretch}, {"velocity", context.velocity()}});
    move_.set({{"stretch", stretch}, {"velocity", context.velocity()}, {"position", context.position()}});
  }

  Passes step() override {
    return {context_.particle_pass("pull", pull_, Writes::state), context_.particle_pass("move", move_, Writes::state)};
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto spring = parameters.as<SpringSettings>();
    pull_.set({{"kick", std::pow(2.0 * std::numbers::pi * spring.frequency, 2) * at.time_step},
               {"retention", std::exp(-spring.damping * at.time_step)}});
    move_.set({{"dt", at.time_step}});
  }

 private:
  SolverContext& context_;
  Program program_;
  Kernel pull_;
  Kernel move_;
};

// It could as well be a file, for load_scene.
constexpr const char* scene_text = R"(
version = 1
solver = "springs"
dt = 0.001
spring.frequency = 2
particles = { source = "ball", count = 4096, speed = 1 }
)";

void print_speed(const Simulation& simulation) {
  const Vector3 velocity = simulation.read_particles().velocities.front();
  std::printf("at %.3f s the speed is %.2f\n", simulation.time(), std::hypot(velocity.x, velocity.y, velocity.z));
}

}  // namespace

int main(int argc, char** argv) try {
  register_solver(
      {.name = "springs",
       .parameters = parameters_of<SpringSettings>(),
       .make = [](SolverContext& context, const Scene& /*scene*/) { return std::make_unique<Springs>(context); }});

  const substep::Compute compute(substep::choose_device(substep::list_devices(), std::nullopt));
  Simulation simulation(compute, parse_scene(scene_text, "springs"));
  simulation.run(125);  // A quarter of a swing, so the particles are at rest.
  print_speed(simulation);
  simulation.run(375);  // The rest of it, so they are as fast as they began.
  print_speed(simulation);
  simulation.set("spring.damping", 1.0);
  simulation.run(1000);  // The swing dies away at half of that rate.
  print_speed(simulation);
  if (argc > 1) simulation.save(argv[1]);
} catch (const substep::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
