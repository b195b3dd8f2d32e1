// Substep::sim as a program outside the tree uses it: through the installed headers alone.

#include "support/devices.hpp"
#include "support/files.hpp"

#include <substep/error.hpp>
#include <substep/pacer.hpp>
#include <substep/sim/simulation.hpp>

#include <gmock/gmock.h>

#include <future>

namespace substep::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct DriftSettings : sim::Settings {
  enum class Axis { x, y };
  double rate = number({.key = "drift.rate", .effect = sim::Effect::live, .value = 2.0, .max = 10.0});
  Axis axis = choice<Axis>({.key = "drift.axis", .effect = sim::Effect::rebuild, .words = {"x", "y"}});
  sim::Vector3 bias = vector({.key = "drift.bias", .min = -9.0, .max = 9.0}, {1.0, 2.0, 3.0});
  std::optional<double> limit = number_or_auto({.key = "drift.limit", .min = 1.0, .max = 5.0});
};

constexpr const char* drift_source = R"(
kernel void drift(uint2 range, global real4* position, global uint* last_step, real shift, uint step_number) {
  TAKE_ITEM(i, range);
  position[i].x += shift;
  last_step[i] = step_number;
})";

using Binder = std::function<void(const sim::Kernel& kernel, double shift)>;

/// Moves every particle along x, and notes the number of each step.
class Drift final : public sim::Solver {
 public:
  Drift(sim::SolverContext& context, Binder bind)
      : context_(context), kernel_(context.build(drift_source).kernel("drift")), bind_(std::move(bind)) {
    kernel_.set(
        {{"position", context.position()},
         {"last_step",
          context.add_array({.name = "last_step", .type = {sim::ValueType::Scalar::uint32}, .exported = true})}});
  }

  sim::Passes step() override {
    const auto number_step = [this](cl_command_queue /*queue*/, const Slice& slice) {
      kernel_.set({{"step_number", static_cast<cl_uint>(slice.step)}});
    };
    return {sim::before_each_launch(number_step, context_.particle_pass("drift", kernel_, sim::Writes::state))};
  }

  void configure(const sim::Parameters& parameters, const sim::StepBoundary& at) override {
    bind_(kernel_, parameters.as<DriftSettings>().rate * at.time_step);
  }

 private:
  sim::SolverContext& context_;
  sim::Kernel kernel_;
  Binder bind_;
};

sim::SolverKind drift_kind(const Binder& bind = [](const sim::Kernel& kernel, double shift) {
  kernel.set({{"shift", shift}});
}) {
  return {.name = "drift",
          .parameters = sim::parameters_of<DriftSettings>(),
          .defaults = {{"dt", "0.25"}},
          .make = [bind](sim::SolverContext& context, const sim::Scene& /*scene*/) {
            return std::make_unique<Drift>(context, bind);
          }};
}

sim::Scene drift_scene(const std::string& more = "") {
  static std::once_flag registered;
  std::call_once(registered, [] { sim::register_solver(drift_kind()); });
  return sim::parse_scene("version = 1\nsolver = 'drift'\nparticles.table = '''x y z\n1 0 0\n5 0 0'''\n" + more,
                          "drift");
}

sim::Scene small_scene(const std::string& name) {
  sim::Scene scene = sim::load_scene(name);
  scene.parameters.set("particles.count", 600);
  return scene;
}

TEST(SimLibrary, SettingsAreDeclaredAndReadByOneStruct) {
  std::vector<std::string> keys;
  for (const sim::ParameterSpec& spec : sim::parameters_of<DriftSettings>()) keys.push_back(spec.key);
  EXPECT_THAT(keys, testing::ElementsAre("drift.rate", "drift.axis", "drift.bias.x", "drift.bias.y", "drift.bias.z",
                                         "drift.limit"));
  const auto defaults = drift_scene().parameters.as<DriftSettings>();
  EXPECT_EQ(defaults.bias, (sim::Vector3{1, 2, 3}));
  EXPECT_EQ(defaults.limit, std::nullopt);

  const auto given =
      drift_scene("drift = { rate = 3, axis = 'y', bias = [4, 5, 6], limit = 2 }").parameters.as<DriftSettings>();
  EXPECT_EQ(given.rate, 3.0);
  EXPECT_EQ(given.axis, DriftSettings::Axis::y);
  EXPECT_EQ(given.bias, (sim::Vector3{4, 5, 6}));
  EXPECT_EQ(given.limit, 2.0);
  EXPECT_THAT([] { drift_scene("drift.rate = 11"); }, ThrowsMessage<InputError>(HasSubstr("from 0 to 10")));
}

TEST(SimLibrary, ARegisteredSolverRunsChangesSavesAndResumes) {
  const Compute compute(default_device());
  const Folder folder;
  sim::Simulation simulation(compute, drift_scene());
  simulation.run(4);
  simulation.set("drift.rate", 4.0);
  simulation.run(2);
  EXPECT_EQ(simulation.time(), 1.5);
  EXPECT_EQ(simulation.read_particles().positions.at(1), (sim::Vector3{9, 0, 0}));
  simulation.save(folder.path() / "a.substep");

  sim::Simulation resumed(compute, sim::load_checkpoint(folder.path() / "a.substep"));
  resumed.run(3);
  const sim::ParticleArrays particles = resumed.read_particles();
  EXPECT_EQ(particles.positions.at(0).x, 8.0);
  EXPECT_EQ(particles.columns.at(0).name, "last_step");
  EXPECT_THAT(particles.columns.at(0).values, testing::Each(8.0));
  EXPECT_THAT([] { sim::register_solver(drift_kind()); }, ThrowsMessage<Error>(HasSubstr("already a solver")));
}

TEST(SimLibrary, AMistakeInAKernelsArgumentsIsNamed) {
  const Compute compute(default_device());
  const auto making = [&](const Binder& bind) {
    return [&compute, bind] { const sim::Simulation simulation(compute, drift_scene(), drift_kind(bind)); };
  };
  EXPECT_THAT(making([](const sim::Kernel& kernel, double shift) {
                kernel.set({{"shfit", shift}});
              }),
              ThrowsMessage<Error>(HasSubstr("kernel drift has no argument 'shfit'; did you mean 'shift'?")));
  EXPECT_THAT(making([](const sim::Kernel& /*kernel*/, double /*shift*/) {}),
              ThrowsMessage<Error>(HasSubstr("kernel drift was launched with no value for shift")));
  EXPECT_THAT(making([](const sim::Kernel& kernel, double /*shift*/) {
                kernel.set({{"step_number", cl_ulong{1}}});
              }),
              ThrowsMessage<Error>(HasSubstr("cannot take a value of 8 bytes as 'step_number'")));
}

TEST(SimLibrary, AParameterThatNeedsANewSimulationIsRefusedBetweenSteps) {
  sim::Simulation simulation(Compute(default_device()), drift_scene());
  EXPECT_THAT([&] { simulation.set("drift.axis", 1); }, ThrowsMessage<InputError>(HasSubstr("take_over()")));
  EXPECT_THAT([&] { simulation.set("particles.seed", 2); }, ThrowsMessage<InputError>(HasSubstr("a new Simulation")));
  EXPECT_THAT([&] { simulation.set("look.style", 7); }, ThrowsMessage<InputError>(HasSubstr("stars or spheres")));
  EXPECT_EQ(simulation.scene().parameters.as<DriftSettings>().axis, DriftSettings::Axis::x);
}

TEST(SimLibrary, StepsWithAndWithoutAPacerGiveOneState) {
  const Compute compute(default_device());
  for (const char* name : {"flock", "wave-tank", "plummer"}) {
    sim::Simulation alone(compute, small_scene(name));
    alone.run(12);
    EXPECT_FALSE(alone.diagnostics().empty()) << name;

    sim::Simulation mixed(compute, small_scene(name));
    mixed.run(5);
    mixed.restart_count();
    Pacer pacer(compute.queue(), mixed.workload(), nullptr, {.submit_thread = false});
    pacer.run_flat_out(7);
    EXPECT_EQ(mixed.step(), 7U) << name;
    EXPECT_EQ(mixed.time(), alone.time()) << name;
    EXPECT_EQ(mixed.state_hash(), alone.state_hash()) << name;
  }
}

TEST(SimLibrary, RunStopsAtAFault) {
  sim::Scene scene = small_scene("dam-break");
  scene.parameters.set("dt", 0.1);
  sim::Simulation simulation(Compute(default_device()), scene);
  EXPECT_THAT([&] { simulation.run(1'000'000'000); }, ThrowsMessage<Error>(HasSubstr("dt is past the stable limit")));
}

// The window makes the next simulation on a second thread, and must neither wait for the running one nor hold it up.
TEST(SimLibrary, ASimulationIsMadeAndDestroyedWhileTheMainQueueIsBusy) {
  const Compute compute(default_device());
  cl_event gate = clCreateUserEvent(compute.context(), nullptr);
  ASSERT_EQ(clEnqueueBarrierWithWaitList(compute.queue(), 1, &gate, nullptr), CL_SUCCESS);
  std::future<void> made = std::async(std::launch::async, [&] {
    for (const char* name : {"plummer", "dam-break", "particle-life", "fireflies"}) {
      const sim::Simulation simulation(compute, small_scene(name));
    }
  });
  const std::future_status status = made.wait_for(120s);  // Only a failure takes that long.
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  made.get();
  clFinish(compute.queue());
  EXPECT_EQ(status, std::future_status::ready);
}

}  // namespace
}  // namespace substep::test
