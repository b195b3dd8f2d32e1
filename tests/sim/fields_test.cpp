// Users' kernels over fields, against the same sums on the host.

#include "driver/driver.hpp"
#include "io/field_file.hpp"
#include "simulation/reload.hpp"
#include "support/own_scene.hpp"

#include "base/bytes.hpp"
#include "compute/cl.hpp"
#include "core/arithmetic.hpp"

#include <glm/common.hpp>

#include <numeric>

namespace substep::test {
namespace {

using Fields = OwnScene;

struct HostField {
  glm::ivec3 size;
  bool wraps = false;
  std::vector<double> values = std::vector<double>(static_cast<std::size_t>(size.x * size.y * size.z));

  [[nodiscard]] std::size_t index(glm::ivec3 at) const {
    at = wraps ? (at % size + size) % size : glm::clamp(at, glm::ivec3(0), size - 1);
    const int cell = (at.z * size.y + at.y) * size.x + at.x;
    return static_cast<std::size_t>(cell);
  }
  [[nodiscard]] double at(glm::ivec3 cell) const { return values[index(cell)]; }

  /// Gives every cell its `value` at once.
  void assign(const std::function<double(glm::ivec3)>& value) {
    std::vector<double> next(values.size());
    for (int cell = 0; std::cmp_less(cell, next.size()); ++cell) {
      next[static_cast<std::size_t>(cell)] = value({cell % size.x, cell / size.x % size.y, cell / size.x / size.y});
    }
    values = next;
  }
};

// The stencil is lopsided, so that a swapped axis or direction shows, and one arm is longer than the field is high.
const std::string stencil_kernel = R"(
kernel void fill(global float* u) {
  u[CELL] = (7 * get_global_id(0) + 13 * get_global_id(1) + 29 * get_global_id(2)) % 31 + get_global_size(1);
}
kernel void blend(global const float* u, global float* next_u) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  AT3(next_u, x, y, z) = 0.4f * u[CELL] + 0.3f * AT3(u, x - 1, y, z) + 0.2f * AT3(u, x + 2, y - 25, z) + 0.1f * AT3(u, x, y + 1, z + 1);
})";

void expect_stencil(const Compute& compute, const sim::Scene& scene, HostField field) {
  const sim::Simulation simulation(compute, scene);
  step_in_random_slices(simulation, compute, 3);
  field.assign([&](glm::ivec3 at) { return (7 * at.x + 13 * at.y + 29 * at.z) % 31 + field.size.y; });
  for (int step = 0; step < 3; ++step) {
    field.assign([&](glm::ivec3 at) {
      return 0.4 * field.at(at) + 0.3 * field.at(at - glm::ivec3(1, 0, 0)) +
             0.2 * field.at(at + glm::ivec3(2, -25, 0)) + 0.1 * field.at(at + glm::ivec3(0, 1, 1));
    });
  }
  EXPECT_THAT(simulation.read_field("u"), testing::Pointwise(testing::DoubleNear(1e-4), field.values));
}

const std::string stencil_keys = R"(kernel = { file = "k.cl", start = ["fill"], steps = ["blend"] }
fields.u = { type = "float", size = [70, 11], edges = "wrap" }
)";

// With a GPU's work-groups, neither side is a whole number of them.
TEST_F(Fields, InSmallSystemsAStencilWraps) {
  expect_stencil(Compute(posing_as(DeviceKind::gpu)), scene_of(stencil_keys, stencil_kernel), {{70, 11, 1}, true});
}

TEST_F(Fields, AStencilInThreeDimensionsClamps) {
  const std::string keys = replaced(replaced(stencil_keys, "[70, 11]", "[16, 6, 5]"), "wrap", "clamp");
  expect_stencil(compute, scene_of(keys, stencil_kernel), {{16, 6, 5}, false});
}

// On NVIDIA's GPUs, AT reads ahead in a field of this size.
TEST_F(Fields, ALargeFieldIsReadToItsLastCell) {
  sim::Simulation simulation(compute, scene_of(R"(kernel = { file = "k.cl", start = ["fill"], steps = ["lower"] }
fields.u = { type = "int", size = [4096, 2048], edges = "wrap" })",
                                               R"(
kernel void fill(global int* u) { u[CELL] = CELL; }
kernel void lower(global const int* u, global int* next_u) {
  const int x = get_global_id(0), y = get_global_id(1);
  AT(next_u, x, y) = AT(u, x, y - 1);
})"));
  simulation.run(1);
  const std::vector<double> values = simulation.read_field("u");
  for (std::size_t cell = 4095; cell < values.size(); cell += 4096)
    ASSERT_EQ(values[cell], static_cast<double>((cell + values.size() - 4096) % values.size()));
}

TEST_F(Fields, AreLaunchedWithinTheLimitsOfADeviceWithTinyGroups) {
  if (!on_pocl()) GTEST_SKIP() << "it needs the test driver's faults";
  test_driver::set_faults({.single_item_groups = true});
  expect_stencil(Compute(default_device()), scene_of(stencil_keys, stencil_kernel), {{70, 11, 1}, true});
}

TEST_F(Fields, EachKernelRunsOverTheFieldThatItWrites) {
  sim::Simulation simulation(compute, scene_of(R"(kernel = { file = "k.cl", start = ["fill"], steps = ["shrink"] }
fields.big = { type = "int", size = [4, 4] }
fields.small = { type = "int2", size = [2, 1] })",
                                               R"(
kernel void fill(global int* big) { big[CELL] = CELL; }
kernel void shrink(global const int* big, global int2* small) {
  small[CELL] = (int2)(AT(big, 2 * get_global_id(0), 3), (int)get_global_size(0) * 10 + SIZE_OF(big).y);
})"));
  simulation.run(1);
  EXPECT_THAT(simulation.read_field("small"), testing::ElementsAre(12, 24, 14, 24));
}

TEST_F(Fields, InSmallSystemsParticlesSampleAndDeposit) {
  const sim::Scene scene = scene_of(R"(kernel = { file = "k.cl", start = ["fill"], steps = ["trade"] }
particles = { source = "cube", count = 600 }
box = { low = [-0.8, -1.5, -1], high = [1.2, 0.5, 2] }
arrays.found = "float"
fields.height = { type = "float", size = [5, 4, 3], edges = "wrap" }
fields.heap = "float2")",
                                    R"(
kernel void fill(global float* height) { height[CELL] = CELL * CELL % 17; }
kernel void trade(global const real4* position, global const float* height, global float* found, DEPOSITS(heap), uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  found[i] = SAMPLE(height, position[i].xyz);
  DEPOSIT(heap, position[i].xyz, (float2)(position[i].x, 1000));
})");
  sim::Simulation simulation(compute, scene);
  simulation.run(2);

  HostField height{{5, 4, 3}, true};
  height.assign([&](glm::ivec3 at) { return static_cast<double>(height.index(at) * height.index(at) % 17); });
  const HostField clamped{{5, 4, 3}, false};
  std::vector<double> heap(120);
  std::vector<double> found;
  for (const sim::Particle& particle : sim::particles_of(simulation)) {
    const glm::dvec3 at = (particle.position - glm::dvec3(-0.8, -1.5, -1)) * glm::dvec3(2.5, 2, 1);
    heap[2 * clamped.index(glm::floor(at))] += 2 * particle.position.x;
    heap[2 * clamped.index(glm::floor(at)) + 1] += 2000;
    found.push_back(0.0);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 cell = glm::floor(at - 0.5) + glm::dvec3(glm::ivec3(corner % 2, corner / 2 % 2, corner / 4));
      found.back() += height.at(cell) * sim::product_of(1.0 - glm::abs(at - 0.5 - cell));
    }
  }
  EXPECT_THAT(simulation.read_particles().columns.at(0).values, testing::Pointwise(testing::DoubleNear(1e-4), found));
  EXPECT_THAT(simulation.read_field("heap"), testing::Pointwise(testing::DoubleNear(1e-4), heap));
}

TEST_F(Fields, TheReactionFollowsGrayAndScott) {
  sim::Scene scene = scene_with("reaction-diffusion", {{"variety", "0"}});
  scene.kernel->fields.front().size = {384, 144};
  sim::Simulation simulation(compute, scene);
  HostField u{{384, 144, 1}, true};
  HostField v = u;
  const auto split = [&](HostField& first, HostField& second) {
    const std::vector<double> both = simulation.read_field("chemicals");
    first.assign([&](glm::ivec3 at) { return both[2 * first.index(at)]; });
    second.assign([&](glm::ivec3 at) { return both[2 * first.index(at) + 1]; });
  };
  split(u, v);
  ASSERT_GT(std::reduce(v.values.begin(), v.values.end()), 10.0);
  const auto laplacian = [](const HostField& field, glm::ivec3 at) {
    double sum = 0.0;
    for (int x = -1; x <= 1; ++x) {
      for (int y = -1; y <= 1; ++y) sum += (x * y == 0 ? 4 : 1) * (field.at(at + glm::ivec3(x, y, 0)) - field.at(at));
    }
    return sum / 6.0;
  };
  for (int step = 0; step < 4; ++step) {
    const HostField food = u;
    const auto reaction = [&](glm::ivec3 at) { return food.at(at) * v.at(at) * v.at(at); };
    u.assign([&](glm::ivec3 at) { return u.at(at) + 0.21 * laplacian(u, at) - reaction(at) + 0.037 * (1 - u.at(at)); });
    v.assign([&](glm::ivec3 at) { return v.at(at) + 0.105 * laplacian(v, at) + reaction(at) - 0.0975 * v.at(at); });
  }
  simulation.run(4);
  HostField own_u = u;
  HostField own_v = v;
  split(own_u, own_v);
  EXPECT_THAT(own_u.values, testing::Pointwise(testing::DoubleNear(1e-5), u.values));
  EXPECT_THAT(own_v.values, testing::Pointwise(testing::DoubleNear(1e-5), v.values));
}

const std::string picture_keys = R"(kernel = { file = "k.cl", steps = ["brighten"] }
fields.Picture = { type = "float3", file = "in.npy" }
)";
const std::string picture_kernel = "kernel void brighten(global float3* Picture) { Picture[CELL].x += 0.25f; }";

void write_picture(const Folder& folder, float first_blue) {
  const std::vector<float> cells{0, 0.5F, first_blue, 0, 0.5F, 1, 0, 0};
  sim::save_field(folder / "in.npy", {{2, 1}, {sim::ValueType::Scalar::float32, 3}, std::string(bytes_of(cells))}, {});
}

std::vector<cl_uint> snapshot_words(const sim::Simulation& simulation, const Compute& compute) {
  std::vector<cl_uint> words(simulation.workload().snapshot_bytes() / sizeof(cl_uint));
  const cl::Buffer target(retained<cl::Context>(compute.context()), CL_MEM_READ_WRITE, bytes_of(words).size());
  simulation.workload().enqueue_snapshot(compute.queue(), target());
  retained<cl::CommandQueue>(compute.queue())
      .enqueueReadBuffer(target, CL_TRUE, 0, bytes_of(words).size(), words.data());
  return words;
}

TEST_F(Fields, OneStartsFromItsFileIsDrawnAndSavedAndOutlivesThatFile) {
  write_picture(folder, 1);
  sim::Simulation simulation(compute, scene_of(picture_keys, picture_kernel));
  simulation.run(1);
  EXPECT_THAT(snapshot_words(simulation, compute), testing::ElementsAre(0xFFFF8040, 0xFF00FFBF));
  simulation.set("draw.component", 3);
  simulation.set("draw.high", 2);
  EXPECT_EQ(sim::appearance_of(simulation).field->label, "Picture.y");
  EXPECT_THAT(snapshot_words(simulation, compute),
              testing::ElementsAre(std::bit_cast<cl_uint>(0.25F), std::bit_cast<cl_uint>(0.5F)));

  simulation.save(folder / "out.png");
  EXPECT_EQ(sim::load_field(folder / "out.png", {sim::ValueType::Scalar::uint8}).bytes, "\x40\x80");
  EXPECT_THAT([&] { simulation.save(folder / "out.csv"); },
              throws_with<Error>("this scene has none; save its field as"));
  simulation.save(folder / "out.substep");
  simulation.reset();
  EXPECT_THAT(simulation.read_field("Picture"), testing::ElementsAre(0, 0.5, 1, 0.5, 1, 0));

  std::filesystem::remove(folder / "in.npy");
  sim::Simulation resumed(compute, sim::load_checkpoint(folder / "out.substep"));
  resumed.run(1);
  EXPECT_THAT(resumed.read_field("Picture"), testing::ElementsAre(0.5, 0.5, 1, 1, 1, 0));
}

TEST_F(Fields, TheSliceThatIsDrawnFollowsTheParticlesInASnapshot) {
  sim::Simulation simulation(compute, scene_of(R"(kernel = { file = "k.cl", steps = ["fill"] }
particles = { source = "cube", count = 1 }
draw.high = 8
fields.u = { type = "uchar", size = [1, 2, 3] })",
                                               "kernel void fill(global uchar* u) { u[CELL] = CELL; }"));
  simulation.run(1);
  const auto plane = [&] {
    const std::vector<cl_uint> words = snapshot_words(simulation, compute);
    EXPECT_EQ(words.size(), 4U);
    return std::pair{8 * std::bit_cast<float>(words.at(2)), 8 * std::bit_cast<float>(words.at(3))};
  };
  EXPECT_EQ(plane(), std::pair(2.0F, 3.0F));
  simulation.set("draw.slice", 2);
  EXPECT_EQ(plane(), std::pair(4.0F, 5.0F));
  EXPECT_EQ(sim::appearance_of(simulation).field->z, 2.5);
}

TEST_F(Fields, AnEditKeepsThemUnlessTheirSizeOrTheirFileChanges) {
  write_picture(folder, 1);
  const sim::Scene before = scene_of(picture_keys, picture_kernel);
  EXPECT_THAT(before.files, testing::Contains(folder.path() / "in.npy"));
  sim::Simulation first(compute, before);
  first.run(2);
  const sim::Reload reload = sim::apply_edit(
      before, before, scene_of(picture_keys + R"(fields.more = "int")", replaced(picture_kernel, "+=", "*=")));
  ASSERT_TRUE(reload.keeps_state);
  sim::Simulation second(compute, reload.scene);
  second.take_over(first);
  second.run(1);
  EXPECT_THAT(second.read_field("Picture"), testing::ElementsAre(0.125, 0.5, 1, 0.25, 1, 0));

  write_picture(folder, 0);
  EXPECT_FALSE(sim::apply_edit(before, before, scene_of(picture_keys, picture_kernel)).keeps_state);
  const sim::Scene wide = scene_of(stencil_keys, stencil_kernel);
  EXPECT_FALSE(
      sim::apply_edit(wide, wide, scene_of(replaced(stencil_keys, "70, 11", "11, 70"), stencil_kernel)).keeps_state);
}

TEST_F(Fields, AValueThatIsNotFiniteIsReported) {
  sim::Simulation simulation(
      compute,
      scene_of(R"(kernel = { file = "k.cl", steps = ["divide"] }
fields.u = { type = "float2", size = [9, 9] })",
               "kernel void divide(global float2* u, float step) { if (CELL == 50) u[CELL].y = 0 / (2 - step); }"));
  simulation.run(2);
  EXPECT_THAT(simulation.shortcomings(), testing::IsEmpty());
  simulation.run(1);
  EXPECT_THAT(simulation.shortcomings(),
              testing::ElementsAre(testing::HasSubstr("the field 'u' holds values that are not finite")));
  simulation.reset();
  EXPECT_THAT(simulation.shortcomings(), testing::IsEmpty());
}

TEST_F(Fields, AMistakeInTheSceneNamesItsLineAndWhatWasExpected) {
  write_picture(folder, 1);
  using Mistake = std::array<std::string, 3>;
  for (const auto& [part, other, message] : std::vector<Mistake>{
           {"\"float\"", "\"float8\"", "s.toml:3: fields.u needs a type in quotes with up to four components"},
           {"[70, 11]", "[70]", "s.toml:3: fields.u.size must be two or three whole numbers above 0"},
           {"[70, 11]", "[70, 1.5]", "s.toml:3: fields.u.size must be"},
           {"[70, 11]", "[70000, 11]", "the limit is 65,535 cells along a side"},
           {"[70, 11]", "[60000, 60000]", "3,600,000,000 cells, and the limit is 1,073,741,824"},
           {"size = [70, 11], ", "", "s.toml:3: fields.u needs a size or a file"},
           {"wrap", "mirror", R"(fields.u.edges must be "clamp" or "wrap", not 'mirror')"},
           {"edges", "edge", "s.toml:3: unknown key 'edge' in fields.u; did you mean 'edges'?"},
           {"edges", "file = \"lost.png\", edges", "s.toml:3: cannot read"},
           {"\"float\"", R"("float3", file = "in.npy")", "in.npy is [2, 1]; leave the size out"},
           {"fields.u", "draw.field = \"v\"\nfields.u", "s.toml:3: draw.field must be u or none, not 'v'"},
       }) {
    expect_refusal(replaced(stencil_keys, part, other), stencil_kernel, message);
  }
  DeviceInfo small = default_device();
  small.memory_bytes = 64U << 20U;
  EXPECT_THAT([&] { sim::Simulation(Compute(small), scene_of(replaced(stencil_keys, "70, 11", "4000, 4000"))); },
              throws_with<InputError>("s.toml:3: the field 'u' is too large for"));
}

TEST_F(Fields, AMistakeInAKernelNamesItsLineAndWhatWasExpected) {
  using Mistake = std::array<std::string, 3>;
  for (const auto& [part, other, message] : std::vector<Mistake>{
           {"fill(global float* u", "fill(uint count, global float* u",
            "k.cl:2: kernel fill: it would run over the particles, and the scene has none"},
           {"blend(", "blend(global const float* uu, ",
            "k.cl:5: kernel blend: the array 'uu' is not under [arrays] or [fields] in the scene; did you mean 'u'?"},
           {"AT3(next_u", "if (x > 0) AT3(next_u",
            "k.cl:5: kernel blend: it must write the whole of every cell of next_u, and left 11 of them"},
           {"void fill", "__attribute__((reqd_work_group_size(10, 2, 1))) void fill",
            "10 by 2 by 1 must divide the field's size of 70 by 11 by 1"},
           {"AT3(u, x - 1", "AT3(v, x - 1", "k.cl:7:"},
       }) {
    expect_refusal(stencil_keys, replaced(stencil_kernel, part, other), message);
  }
}

}  // namespace
}  // namespace substep::test
