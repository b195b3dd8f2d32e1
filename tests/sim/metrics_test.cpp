// The numbers that a scene declares, and drift across a checkpoint.

#include "support/own_scene.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace substep::test {
namespace {

using Metrics = OwnScene;

std::vector<double> values_of(const std::vector<sim::Diagnostic>& figures) {
  std::vector<double> values;
  values.reserve(figures.size());
  for (const sim::Diagnostic& figure : figures) values.push_back(figure.value);
  return values;
}

const std::string metric_keys = R"(kernel = { file = "k.cl", steps = ["fill"] }
particles = { source = "cube", count = 1001, centre = [5000, 0, 0] }
arrays = { big = "uint", pair = "float2" }
[metrics]
total = { sum = "big" }
middle = { mean = "position.x" }
lowest = { least = "pair.y" }
longest = { most = "pair.length" }
)";
// The padding past the count is filled too, and must be left out.
const std::string metric_kernel = R"(kernel void fill(global uint* big, global float2* pair, int step) {
  const uint i = get_global_id(0);
  big[i] = 4000000000u + i;
  pair[i] = (float2)(3.0f * i, step == 2 && i == 500 ? NAN : -4.0f * i - step);
})";

TEST_F(Metrics, InSmallSystemsTheyMatchTheHostsSums) {
  for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::gpu}) {
    sim::Simulation simulation(Compute(posing_as(kind)), scene_of(metric_keys, metric_kernel));
    simulation.run(1);
    double middle = 0.0;
    for (const sim::Particle& particle : sim::particles_of(simulation)) middle += particle.position.x / 1001;
    EXPECT_THAT(values_of(simulation.measure().metrics),
                testing::ElementsAre(4e9 * 1001 + 500'500, testing::DoubleNear(middle, 1e-8), -4000,
                                     testing::DoubleNear(5000, 1e-3)));
    simulation.run(2);
    EXPECT_THAT(values_of(simulation.measure().metrics),
                testing::ElementsAre(testing::_, testing::_, testing::IsNan(), testing::IsNan()));
  }
}

// One by one in floats, each of the ones would be lost beside the large value.
TEST_F(Metrics, ASumOfAMillionFloatsLosesNothing) {
  sim::Simulation simulation(compute,
                             scene_of(R"(kernel = { file = "k.cl", steps = ["fill"] }
fields.u = { type = "float", size = [1024, 1000] }
metrics.total = { sum = "u" })",
                                      "kernel void fill(global float* u) { u[CELL] = CELL == 0 ? 0x1p40f : 1; }"));
  simulation.run(1);
  EXPECT_EQ(simulation.measure().metrics.at(0).value, 0x1p40 + 1'023'999);
}

TEST_F(Metrics, TheLatestSayTheirStepAndAResetForgetsThem) {
  sim::Simulation simulation(compute, scene_of(metric_keys, metric_kernel));
  EXPECT_FALSE(simulation.latest_measurement());
  simulation.run(2);
  simulation.workload().enqueue_steps(compute.queue(), {.first = 2, .count = 3});
  EXPECT_EQ(simulation.latest_measurement().value().step, 2U);
  EXPECT_EQ(simulation.latest_measurement().value().metrics.at(2).value, -4001);
  simulation.reset();
  EXPECT_FALSE(simulation.latest_measurement());
}

TEST_F(Metrics, ParticlesThatWaitForAnEmitterAreLeftOut) {
  sim::Simulation simulation(compute, scene_of(R"(solver = "granular"
particles = { source = "block", count = 600 }
block = { low = [0.4, 0.4, 0.4], high = [0.6, 0.6, 0.6] }
emitters.tap = { centre = [0.5, 0.5, 0.9], start = 100 }
metrics.height = { mean = "position.z" })"));
  simulation.run(2);
  EXPECT_NEAR(simulation.measure().metrics.at(0).value, 0.5, 0.02);
}

TEST_F(Metrics, AMistakeNamesItsLineAndWhatWasExpected) {
  using Mistake = std::array<std::string, 3>;
  for (const auto& [part, other, message] : std::vector<Mistake>{
           {"sum = \"big\"", "sum = \"bigg\"",
            "s.toml:6: metrics.total: unknown array or field 'bigg'; did you mean 'big'?"},
           {"pair.y", "pair",
            "s.toml:8: metrics.lowest: 'pair' holds float2, so write pair.x or pair.y or pair.length, not 'pair'"},
           {"pair.y", "pair.z", "not 'pair.z'"},
           {"most", "max", "s.toml:9: unknown key 'max' in metrics.longest"},
           {"{ sum = \"big\" }", "\"big\"", "s.toml:6: metrics.total needs one of sum, mean, least and most"},
           {"total", "time", "s.toml:6: the name 'time' is taken"},
       }) {
    expect_refusal(replaced(metric_keys, part, other), metric_kernel, message);
  }
}

TEST_F(Metrics, DriftGoesOnAcrossACheckpointUnlessTheLawIsChanged) {
  for (const char* count : {"20", "400"}) {
    sim::Simulation whole(compute, scene_with("plummer", {{"particles.count", count}, {"dt", "0.05"}}));
    whole.run(3);
    whole.set("gravity.softening", 0.02);  // Drift is measured from here, and so not in step 0, 32 and so on.
    whole.run(50);
    whole.save(folder / "a.substep");
    whole.run(30);
    ASSERT_GT(std::abs(whole.diagnostics().at(1).value), 1e-6);

    sim::Scene scene = sim::load_checkpoint(folder / "a.substep");
    sim::Simulation resumed(compute, scene);
    resumed.run(30);
    EXPECT_EQ(values_of(resumed.diagnostics()), values_of(whole.diagnostics())) << count;

    scene.parameters.set("gravity.constant", 2.0);
    sim::Simulation changed(compute, scene);
    changed.run(1);
    EXPECT_LT(std::abs(changed.diagnostics().at(1).value), 0.02) << count;
  }
}

}  // namespace
}  // namespace substep::test
