// What reaches a user's kernel from outside its scene: a file's columns, and the mouse.

#include "io/particle_file.hpp"
#include "support/own_scene.hpp"

#include <glm/geometric.hpp>

namespace substep::test {
namespace {

using KernelInputs = OwnScene;

const std::string scan_table =
    "x,y,z,red,green,blue,Radius (m),name,Charge\n"
    "0,0,0,255,0,51,0.1,Io,-1\n"
    "1,0,0,0,255,0,0.30000000000000004,\"=Big, red\",2\n";
const std::string scan_keys = R"(kernel = { file = "k.cl", steps = ["grow"] }
particles.file = "scan.csv"
)";
const std::string scan_kernel =
    R"(kernel void grow(global real4* position, global const real* radius_m, global int* charge, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  position[i].z += radius_m[i];
  charge[i] *= 10;
})";

std::map<std::string, std::string> values_watched(const sim::Simulation& simulation, const Compute& compute,
                                                  std::uint32_t particle) {
  sim::watch_particle(simulation, particle)(compute.queue(), 0);
  EXPECT_FALSE(sim::watched_particle(simulation));
  static_cast<void>(simulation.measure());
  const sim::ParticleReading reading = sim::watched_particle(simulation).value();
  std::map<std::string, std::string> values;
  for (const sim::ParticleValue& value : reading.values) values[value.name] = value.text;
  return values;
}

TEST_F(KernelInputs, AKernelTakesColumnsAndTheyComeBackWholeEvenFromACheckpoint) {
  folder.write("scan.csv", scan_table);
  sim::Simulation first(compute, scene_of(scan_keys, scan_kernel));
  first.run(1);
  first.save(folder / "a.substep");
  std::filesystem::remove(folder / "scan.csv");
  sim::Simulation resumed(compute, sim::load_checkpoint(folder / "a.substep"));
  resumed.run(1);
  EXPECT_FALSE(sim::appearance_of(resumed).colour_array.empty());
  resumed.save(folder / "out.csv");

  const sim::ParticleFile saved = sim::load_particles(folder / "out.csv");
  EXPECT_NEAR(saved.particles.at(1).position.z, 0.6, 1e-6);
  EXPECT_THAT(saved.carried.colours, testing::ElementsAre(glm::vec3(1, 0, 0.2F), glm::vec3(0, 1, 0)));
  std::map<std::string, sim::CarriedColumn> columns;
  for (const sim::CarriedColumn& column : saved.carried.columns) columns[column.name] = column;
  EXPECT_EQ(columns.size(), 3U);
  EXPECT_THAT(columns["Radius (m)"].numbers, testing::ElementsAre(0.1, 0.30000000000000004));
  EXPECT_THAT(columns["name"].texts, testing::ElementsAre("Io", "=Big, red"));
  EXPECT_THAT(columns["Charge"].numbers, testing::ElementsAre(-100, 200));

  using testing::Pair;
  EXPECT_THAT(values_watched(resumed, compute, 1),
              testing::IsSupersetOf({Pair("position", "1, 0, 0.6"), Pair("name", "=Big, red"), Pair("charge", "200"),
                                     Pair("colour in the file", "0, 255, 0")}));
}

TEST_F(KernelInputs, AColumnThatIsMisspeltOrHoldsTextIsNamed) {
  folder.write("scan.csv", scan_table);
  expect_refusal(scan_keys, replaced(scan_kernel, "uint count", "uint count, global const real* name"),
                 "k.cl:1: kernel grow: the column 'name' holds text");
  expect_refusal(scan_keys, replaced(scan_kernel, "uint count", "uint count, global const real* radius_n"),
                 "did you mean 'radius_m'?");
  expect_refusal(scan_keys + "draw.size = \"sise\"", scan_kernel,
                 "s.toml:4: draw.size must name an array under [arrays], not 'sise'");
  expect_refusal(scan_keys + "draw.colour = \"radius_m\"", scan_kernel,
                 "s.toml:4: draw.colour needs an array of float3");
}

TEST_F(KernelInputs, AnArrayOfColoursStartsAsTheFiles) {
  folder.write("scan.csv", scan_table);
  const sim::Simulation simulation(compute, scene_of(scan_keys + R"(arrays.paint = "float3"
draw = { colour = "paint", size = "radius_m" })",
                                                     scan_kernel));
  EXPECT_EQ(sim::appearance_of(simulation).colour_array, "paint");
  EXPECT_EQ(sim::appearance_of(simulation).size_array, "radius_m");
  EXPECT_EQ(values_watched(simulation, compute, 0).at("paint"), "1, 0, 0.2");
}

TEST_F(KernelInputs, AParticleIsFoundHoweverItsSolverHasSortedIt) {
  sim::Simulation simulation(compute, scene_with("dam-break", {{"particles.count", "700"}}));
  simulation.run(3);
  const sim::Particles particles = sim::particles_of(simulation);
  for (const std::uint32_t particle : {1U, 333U}) {
    EXPECT_TRUE(values_watched(simulation, compute, particle).contains("excess_density"));
    EXPECT_EQ(sim::watched_particle(simulation).value().position, particles[particle].position);
  }
}

// The particles are so far from the origin that the kernel sees them moved, and the mouse must be moved with them.
TEST_F(KernelInputs, AKernelReadsTheMouseFromTheNextStepOn) {
  const std::string keys = R"(kernel = { file = "k.cl", steps = ["follow"] }
particles = { source = "cube", count = 10, centre = [5000, 0, 0] }
)";
  const std::string kernel =
      R"(kernel void follow(global real4* position, global real4* velocity, real3 mouse_point, float3 mouse_origin,
    real3 mouse_direction, int mouse_left, real mouse_right, uint mouse_middle) {
  position[get_global_id(0)].xyz = get_global_id(0) == 0 ? mouse_point : mouse_origin + mouse_direction;
  velocity[get_global_id(0)].xyz = (real3)(mouse_left, mouse_right, mouse_middle);
})";
  FlatOut run(compute, scene_of(keys, kernel));
  EXPECT_TRUE(sim::appearance_of(run.simulation).reads_mouse);
  run.pacer.post(sim::point_mouse(
      run.simulation, {.origin = {5001, 2, 3}, .direction = {0, 1, 0}, .point = {4999, 5, 6}, .right = true}));
  const sim::Particles particles = run.to_step(1);
  EXPECT_LT(glm::distance(particles[0].position, glm::dvec3(4999, 5, 6)), 1e-5);
  EXPECT_LT(glm::distance(particles[1].position, glm::dvec3(5001, 3, 3)), 1e-5);
  EXPECT_EQ(particles[0].velocity, glm::dvec3(0, 1, 0));

  expect_refusal(keys, replaced(kernel, "int mouse_left", "int2 mouse_lft, int mouse_left"),
                 "did you mean 'mouse_left'?");
  EXPECT_FALSE(
      sim::appearance_of(sim::Simulation(compute, scene_with("attractor", {{"particles.count", "10"}}))).reads_mouse);
}

}  // namespace
}  // namespace substep::test
