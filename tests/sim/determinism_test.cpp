// The state after K steps, bit for bit, however the work fell into frames.

#include "support/devices.hpp"
#include "support/runs.hpp"

namespace substep::test {
namespace {

using namespace std::chrono_literals;

std::string flat_out_hash(const Compute& compute, const sim::Scene& scene, std::uint64_t steps) {
  FlatOut run(compute, scene);
  run.to_step(steps);
  return run.simulation.state_hash();
}

TEST(Determinism, AnySlicingGivesTheSameState) {
  for (const DeviceKind kernel : {DeviceKind::cpu, DeviceKind::gpu}) {
    DeviceInfo device = default_device();
    device.kind = kernel;
    device.memory_bytes = 4U << 20U;  // So that tiles share lanes.
    const Compute compute(device);
    const sim::Scene scene = scene_with("galaxy", {{"particles.count", "9001"}});
    const sim::Simulation simulation(compute, scene);
    step_in_random_slices(simulation, compute, 3);
    EXPECT_EQ(simulation.state_hash(), flat_out_hash(compute, scene, 3)) << name(kernel);
  }
}

TEST(Determinism, AnyPacingGivesTheSameState) {
  const Compute compute(default_device());
  for (const char* count : {"6", "1500"}) {
    const sim::Scene scene = scene_with("plummer", {{"particles.count", count}});
    const std::string expected = flat_out_hash(compute, scene, 40);
    EXPECT_NE(flat_out_hash(compute, scene, 39), expected);

    sim::Simulation simulation(compute, scene);
    Pacer pacer(compute.queue(), simulation.workload(), nullptr, {});
    for (PacingSettings settings : {PacingSettings{.budget = 0.05ms},
                                    {.pacing = Pacing::fixed, .steps_per_frame = 7},
                                    {.pacing = Pacing::realtime},
                                    {.loop = Loop::wall_clock},
                                    {.loop = Loop::finish_each},
                                    {.loop = Loop::finish_batch},
                                    {}}) {
      settings.rate = {500};
      settings.last_step = 40;
      pacer.configure(settings);
      for (int frame = 1; pacer.status().step < 40; ++frame) {
        pacer.begin_frame();
        pacer.end_frame();
        if (frame % 50 == 0) pacer.drain();  // Which drops a step that is under way.
      }
      pacer.drain();
      EXPECT_EQ(simulation.state_hash(), expected) << count << " bodies, " << name(settings.loop);
      simulation.reset();
      pacer.restart(simulation.workload(), nullptr);
    }
  }
}

TEST(Determinism, ALiveChangeEqualsARestartWithTheNewValue) {
  const Compute compute(default_device());
  FlatOut live(compute, scene_with("plummer", {{"particles.count", "300"}}));
  sim::Scene rest = scene_with("plummer", {{"dt", "0.01"}});
  rest.particles = sim::share(live.to_step(10));
  live.pacer.post(live.simulation.adjust("dt", 0.01));
  live.to_step(25);
  EXPECT_EQ(live.simulation.state_hash(), flat_out_hash(compute, rest, 15));
  EXPECT_DOUBLE_EQ(live.simulation.time_at(25), 10 * 0.002 + 15 * 0.01);
}

TEST(Determinism, TheSeedDecidesTheParticles) {
  const Compute compute(default_device());
  for (const char* name : {"galaxy", "plummer"}) {
    const auto hash = [&](const char* seed) {
      return flat_out_hash(compute, scene_with(name, {{"particles.count", "300"}, {"particles.seed", seed}}), 0);
    };
    EXPECT_EQ(hash("3"), hash("3"));
    EXPECT_NE(hash("3"), hash("4"));
  }
}

}  // namespace
}  // namespace substep::test
