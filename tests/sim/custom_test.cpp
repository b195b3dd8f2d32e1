// Users' own kernels.

#include "simulation/reload.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

#include <glm/geometric.hpp>

#include <numeric>

namespace substep::test {
namespace {

const std::string own_scene = R"(version = 1
dt = 0.25
particles = { source = "cube", count = 1000 }
arrays = { value = "int", noise = "real2" }
parameters = { gain = { value = 3, min = 0, max = 9, whole = true } }
[kernel]
file = "own.cl"
start = ["number"]
steps = ["pass", "add"]
)";

const std::string own_kernel = R"(#include "part.h"
kernel void number(global int* value) {
  value[get_global_id(0)] = get_group_id(0) * get_local_size(0) + get_local_id(0);
}
kernel void pass(uint count, global const int* value, global int* next_value) {
  const uint i = get_global_id(0);
  if (i > 0 && i < count) next_value[i] = value[i - 1];
}
kernel void add(global int* value, global real2* noise, global real4* velocity, int gain, ulong step, real time, real dt,
                ulong seed) {
  const uint i = get_global_id(0);
  value[i] += SIGN gain;
  Random random = random_for(seed, i);
  noise[i].x += random_uniform(&random);
  noise[i].y = random_normal(&random);
  velocity[i].xyz = (real3)(step, time + dt, get_global_size(0));
}
)";

class Custom : public testing::Test {
 protected:
  sim::Scene scene_of(const std::string& scene, const std::string& kernel = own_kernel) {
    folder.write("part.h", "#pragma once\n#include \"part.h\"\n#define SIGN +\n");
    folder.write("own.cl", kernel);
    return sim::load_scene(folder.write("own.toml", scene), sim::SceneFiles::kernel);
  }

  static std::string edited(std::string text, const std::string& part, const std::string& other) {
    return text.replace(text.find(part), part.size(), other);
  }

  Folder folder;
  Compute compute{default_device()};
};

TEST_F(Custom, KernelsRunInOrderOnDoubleBuffersInAnySlices) {
  const sim::Simulation simulation(compute, scene_of(own_scene));
  step_in_random_slices(simulation, compute, 4);
  const std::vector<sim::Column> columns = simulation.read_particles().columns;
  ASSERT_EQ(columns.size(), 3U);
  // Each value has moved four places up. The first is never written by `pass`, so it carries over.
  for (int i = 0; i < 1000; ++i)
    ASSERT_EQ(columns[0].values.at(static_cast<std::size_t>(i)), std::max(i - 4, 0) + 12) << i;
  EXPECT_EQ(sim::particles_of(simulation)[999].velocity, glm::dvec3(3, 1, 1024));
}

TEST_F(Custom, RandomNumbersAreFreshInEachStepAndFollowTheSeed) {
  const auto noise = [&](const char* seed) {
    sim::Scene scene = scene_of(own_scene);
    scene.parameters.set("particles.seed", seed);
    FlatOut run(compute, scene);
    run.to_step(12);
    return run.simulation.read_particles().columns;
  };
  const std::vector<sim::Column> columns = noise("1");
  // Twelve uniform numbers sum to a mean of 6 and a variance of 1, but only if they are independent.
  for (const auto& [column, mean] : {std::pair{1U, 6.0}, {2U, 0.0}}) {
    const std::vector<double>& values = columns[column].values;
    const double average = std::reduce(values.begin(), values.end()) / 1000;
    EXPECT_NEAR(average, mean, 0.12);
    EXPECT_NEAR(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / 1000 - average * average, 1,
                0.16);
  }
  EXPECT_EQ(noise("1")[1].values, columns[1].values);
  EXPECT_NE(noise("2")[1].values, columns[1].values);
}

TEST_F(Custom, AReloadKeepsTheStateAndWhatTheSlidersSet) {
  const sim::Scene before = scene_of(own_scene);
  FlatOut first(compute, before);
  first.pacer.post(first.simulation.adjust("gain", 5));
  first.to_step(2);

  const std::string scene = edited(edited(own_scene, "dt = 0.25", "dt = 1"), "noise =", "fresh = \"uint\", noise =");
  const sim::Reload reload =
      sim::apply_edit(first.simulation.scene(), before, scene_of(scene, edited(own_kernel, "SIGN", "100 *")));
  ASSERT_TRUE(reload.keeps_state);
  FlatOut second(compute, reload.scene);
  second.simulation.take_over(first.simulation);
  EXPECT_EQ(second.to_step(1)[0].velocity, glm::dvec3(2, 1.5, 1024));
  EXPECT_EQ(second.simulation.read_particles().columns[0].values[10], 10 - 3 + 2 * 5 + 500);
  EXPECT_EQ(second.simulation.steps_run(1), 3U);

  EXPECT_FALSE(sim::apply_edit(before, before, scene_of(edited(own_scene, "1000", "999"))).keeps_state);
  EXPECT_EQ(sim::apply_edit(first.simulation.scene(), before, scene_of(edited(own_scene, "= 3", "= 4")))
                .scene.parameters.at("gain")
                .value,
            4);
}

TEST_F(Custom, AMistakeNamesItsFileAndCause) {
  struct Mistake {
    std::string part;
    std::string other;
    std::string message;
  };
  for (const Mistake& mistake : std::vector<Mistake>{
           {"value[i - 1]", "valve[i - 1]", "own.cl:7:"},
           {"part.h", "lost.h", "own.cl:1:"},
           {"int gain", "int gain, int gian", "kernel add: the argument 'gian' is not under [parameters]"},
           {"number(global int*", "number(global int2*", "'value' must be global int*, not int2*"},
       }) {
    const sim::Scene scene = scene_of(own_scene, edited(own_kernel, mistake.part, mistake.other));
    EXPECT_THAT([&] { sim::Simulation(compute, scene); }, throws_with<InputError>(mistake.message));
  }
  for (const Mistake& mistake : std::vector<Mistake>{
           {"\"add\"", "\"ad\"", "own.cl has no kernel named 'ad'; did you mean 'add'?"},
           {"noise =", "noize =", "the array 'noise' is not under [arrays] in the scene; did you mean 'noize'?"},
           {"\"int\"", "\"integer\"", "own.toml:4: arrays.value must be a type"},
           {"gain", "dt", "own.toml:5: the name 'dt' is taken"},
           {"= 3", "= 12", "own.toml:5: parameters.gain must be a whole number from 0 to 9"},
           {"max", "mx", "did you mean 'max'"},
           {"steps", "stps", "own.toml:9: unknown key 'kernel.stps'; did you mean 'kernel.steps'?"},
           {"own.cl", "lost.cl", "own.toml:7: cannot read"},
       }) {
    EXPECT_THAT([&] { sim::Simulation(compute, scene_of(edited(own_scene, mistake.part, mistake.other))); },
                throws_with<InputError>(mistake.message));
  }
}

TEST_F(Custom, ANeighbourLoopCanBeLeftSkippedAndNested) {
  const std::string scene = R"(version = 1
particles = { source = "cube", count = 300 }
arrays = { found = "uint4" }
neighbours = { radius = 0.6 }
kernel = { file = "own.cl", steps = ["look"] }
)";
  FlatOut run(compute, scene_of(scene, R"(
kernel void look(NEIGHBOURS, global const real4* position, global uint4* found, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  uint all = 0, until_three = 0, others = 0, firsts = 0;
  FOR_EACH_NEIGHBOUR(position[i].xyz, j, offset) ++all;
  FOR_EACH_NEIGHBOUR(position[i].xyz, j, offset) if (++until_three == 3) break;
  FOR_EACH_NEIGHBOUR(position[i].xyz, j, offset) {
    if (j == i) continue;
    ++others;
    FOR_EACH_NEIGHBOUR(position[j].xyz, k, further) {
      ++firsts;
      break;
    }
  }
  found[i] = (uint4)(all, until_three, others, firsts);
})"));
  run.to_step(1);
  const std::vector<sim::Column> found = run.simulation.read_particles().columns;
  ASSERT_GT(std::reduce(found[0].values.begin(), found[0].values.end()), 10 * 300);
  for (std::size_t i = 0; i < 300; ++i) {
    const double all = found[0].values[i];
    ASSERT_EQ(glm::dvec3(found[1].values[i], found[2].values[i], found[3].values[i]),
              glm::dvec3(std::min(all, 3.0), all - 1, all - 1));
  }
}

TEST_F(Custom, TheAttractorFollowsLorenzsEquations) {
  FlatOut run(compute, scene_with("attractor", {{"particles.count", "200"}, {"lifetime", "200"}}));
  const sim::Particles start = run.to_step(0);
  const std::vector<double> ages = run.simulation.read_particles().columns[0].values;
  const sim::Particles end = run.to_step(200);
  const auto slope = [](glm::dvec3 p) {
    return glm::dvec3(10 * (p.y - p.x), p.x * (28 - p.z) - p.y, p.x * p.y - 2.6667 * p.z);
  };
  for (std::size_t index = 0; index < start.size(); ++index) {
    glm::dvec3 p = start[index].position;
    for (int step = 0; step < 2000; ++step) p += 1e-4 * slope(p + 0.5e-4 * slope(p));
    EXPECT_TRUE(ages[index] > 199.8 || glm::distance(end[index].position, p) < 0.01) << index;
  }
}

}  // namespace
}  // namespace substep::test
