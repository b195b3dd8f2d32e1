// The colours, sizes and velocities that a snapshot holds, as snapshot/layout.hpp describes.

#include "compute/cl.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace substep::test {
namespace {

constexpr const char* painted_scene = R"(version = 1
solver = "custom"
[kernel]
source = '''
kernel void set(global real4* velocity, global float3* paint, global real* bulk) {
  const int i = get_global_id(0);
  velocity[i] = (real4)(0, i - 1, -1, 0);
  paint[i] = (float3)(0.2f * i, 2, -1);
  bulk[i] = 2 - i;
}'''
steps = ["set"]
[arrays]
paint = "float3"
bulk = "real"
[draw]
colour = "paint"
size = "bulk"
[particles]
source = "ball"
count = 4
[look]
top_speed = 4.0
)";

TEST(SnapshotExtras, InSmallSystems) {
  const Compute compute(default_device());
  const Folder folder;
  FlatOut run(compute, sim::load_scene(folder.write("a.toml", painted_scene)));
  run.to_step(1);
  using Words = std::array<std::uint32_t, 2>;
  std::array<Words, 8> words{};
  ASSERT_EQ(run.simulation.workload().snapshot_bytes(), sizeof words);
  const cl::Buffer target(cl::Context(compute.context(), true), CL_MEM_READ_WRITE, sizeof words);
  run.simulation.workload().enqueue_snapshot(compute.queue(), target());
  cl::CommandQueue(compute.queue(), true).enqueueReadBuffer(target, CL_TRUE, 0, sizeof words, words.data());

  EXPECT_NE(words[1], Words{});
  EXPECT_EQ(words[2], Words{});  // Its size is 0...
  EXPECT_EQ(words[3], Words{});  // ...and this one's is less.
  EXPECT_EQ(words[4][1] >> 22U, 512U + 64U);
  EXPECT_EQ(words[5][0], 51U | 255U << 8U | 64U << 24U);       // At a quarter of the top speed.
  EXPECT_EQ(words[5][1], 2046U | 2046U << 11U | 512U << 22U);  // Straight down is a corner of the octahedron.
}

TEST(SnapshotExtras, OnlyASceneThatDrawsThemPaysForThem) {
  const Compute compute(default_device());
  const auto bytes = [&](const char* shape) {
    const sim::Scene scene = scene_with("attractor", {{"particles.count", "100"}, {"look.shape", shape}});
    return sim::Simulation(compute, scene).workload().snapshot_bytes();
  };
  EXPECT_EQ(bytes("round"), 800U);
  EXPECT_EQ(bytes("darts"), 1600U);
}

}  // namespace
}  // namespace substep::test
