// Meshes: their files, the solids that are made of them, and what those hold.

#include "io/mesh_file.hpp"
#include "simulation/tank_tables.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

namespace substep::test {
namespace {

const Corners& plain_box() {
  static const Corners corners = box_corners({0.25F, 0.25F, 0.25F}, {0.75F, 0.625F, 0.5F});
  return corners;
}

sim::Scene scene_in(const Folder& folder, const std::string& text) {
  return sim::load_scene(folder.write("scene.toml", "version = 1\n" + text));
}

TEST(MeshFile, EveryFormatGivesTheSameTrianglesHoweverItWasSaved) {
  const Folder folder;
  const auto as_windows_saves_it = [](std::string_view text) {
    std::string bytes = "\xFF\xFE";
    for (const char c : text) bytes += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
    return bytes;
  };
  std::string capitals = ascii_stl_of(plain_box());
  for (char& c : capitals) c = static_cast<char>(std::toupper(c));
  const std::map<std::string, std::string> files{{"a.obj", obj_of(plain_box())},
                                                 {"windows.obj", as_windows_saves_it(obj_of(plain_box()))},
                                                 {"text.stl", ascii_stl_of(plain_box())},
                                                 {"CAPITALS.STL", capitals},
                                                 {"windows.stl", as_windows_saves_it(ascii_stl_of(plain_box()))},
                                                 {"binary.stl", binary_stl_of(plain_box())},
                                                 {"padded.stl", binary_stl_of(plain_box()) + "\r\n"},
                                                 {"text.ply", ply_of(plain_box(), false)},
                                                 {"binary.ply", ply_of(plain_box(), true)}};
  for (const auto& [name, bytes] : files) {
    EXPECT_TRUE(sim::is_mesh_file(folder.write(name, bytes))) << name;
    EXPECT_EQ(sim::load_mesh(folder / name)->corners(), plain_box()) << name;
  }
  EXPECT_EQ(sim::parse_mesh("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf -4 -3 -2 -1", "quad.obj")->corners().size(), 6U);
}

TEST(MeshFile, ABrokenOneIsRefusedWithItsCause) {
  const std::string binary = binary_stl_of(plain_box());
  const std::string ply = ply_of(plain_box(), false);
  std::string huge = ply;
  huge.replace(huge.find("face 12"), 7, "face 4000001");
  const std::vector<std::array<std::string, 3>> cases{
      {"a.stl", "", "it is empty"},
      {"a.stl", binary.substr(0, 300), "promises 12 triangles, and it holds 4"},
      {"a.stl", ascii_stl_of(plain_box()).substr(0, 500), "truncated"},
      {"a.stl", "<html>Not found</html>", "not in that format"},
      {"a.stl", binary_stl_of({{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}}), "triangle 1 has a corner"},
      {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n", "no faces"},
      {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", "out of range"},
      {"a.obj", "v 0 0 0\nv 1 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\n", "line 2 has fewer than three"},
      {"a.ply", ply.substr(0, ply.size() - 3) + "99\n", "names vertex 99"},
      {"a.ply", huge, "the limit is 4,000,000"},
      {"a.step", "ISO-10303-21;", "must end in .stl, .obj or .ply"}};
  for (const auto& [name, bytes, cause] : cases) {
    const auto parse = [&name = name, &bytes = bytes] { return sim::parse_mesh(bytes, name); };
    EXPECT_THAT(parse, testing::AllOf(throws_with<InputError>(cause), throws_with<InputError>(name)));
  }
}

TEST(MeshSolid, IsTheBoxWhateverItsWindingCracksAndBuriedParts) {
  Corners corners = plain_box();
  corners[2].y += 0.004F;  // A crack.
  for (const glm::vec3 corner : box_corners({0.3F, 0.3F, 0.3F}, {0.5F, 0.5F, 0.4F})) corners.push_back(corner);
  const sim::Mesh mesh(corners);
  const auto field = mesh.field({.sides = mesh.bounds().size(), .half_thickness = 0.02});
  const sim::Obstacle exact{.size = {0.25, 0.1875, 0.125}};
  double worst = 0.0;
  for (const sim::Particle& probe : random_bodies(2000, 1)) {
    const glm::dvec3 point = probe.position * (exact.size + 0.04);
    if (std::abs(exact.distance_from(point)) < 0.04) {
      worst = std::max(worst, std::abs(field->distance_at(point) - exact.distance_from(point)));
    }
  }
  EXPECT_LT(worst, 0.6 * field->spacing());
  EXPECT_LT(field->distance_at({}), -0.1);
  EXPECT_GT(mesh.field({.sides = mesh.bounds().size(), .hollow = true})->distance_at({0.15, 0.1, 0.0}), 0.05);
}

TEST(MeshSolid, StaysInItsFilesCoordinatesUnlessTheSceneMovesIt) {
  const Folder folder;
  folder.write("a.obj", obj_of(plain_box()));
  const std::string start =
      "solver = 'liquid'\nparticles.source = 'block'\n[obstacles.a]\nshape = 'mesh'\nfile = 'a.obj'\n";
  const sim::Obstacle as_given = sim::obstacles_of(scene_in(folder, start)).at(0);
  EXPECT_FALSE(as_given.clear_of({0.74, 0.61, 0.49}, 0.0));
  EXPECT_TRUE(as_given.clear_of({0.77, 0.4, 0.4}, 0.0));

  const sim::Scene scene = scene_in(folder, start + "centre = [0, 0, 0]\nsize = 1\nturn = [0, 0, 90]\n");
  const sim::Obstacle moved =
      sim::obstacles_of(sim::load_scene(folder.write("saved.toml", sim::write_scene(scene, folder.path())))).at(0);
  EXPECT_FALSE(moved.clear_of({0.35, 0.48, 0.23}, 0.0));
  EXPECT_TRUE(moved.clear_of({0.41, 0.0, 0.0}, 0.0));

  EXPECT_THAT([&] { return scene_in(folder, start + "[obstacles.b]\nshape = 'mesh'\nfile = 'b.stl'"); },
              throws_with<InputError>("scene.toml:9: cannot read"));
  const sim::Simulation in_millimetres(
      Compute(default_device()),
      scene_in(folder, "particles.count = 100\n" + start + "centre = [500, 437, 375]\nsize = 500"));
  EXPECT_THAT(in_millimetres.warnings(), testing::ElementsAre(testing::HasSubstr("other units")));
}

class MeshCup : public testing::TestWithParam<std::string> {};

// The cup rises as it fills, so the particles hit a moving sheet. Its rim is above the tank's lid.
TEST_P(MeshCup, WithNoThicknessHoldsWhatFallsInAndOutlastsItsFile) {
  const Folder folder;
  const std::string cup =
      folder.write("cup.stl", binary_stl_of(box_corners({0.3F, 0.3F, 0.2F}, {0.7F, 0.7F, 1.1F}, false)));
  const Compute compute(default_device());
  FlatOut run(compute, scene_in(folder, fmt::format(R"(solver = '{}'
    particles = {{ source = 'block', count = 729 }}
    block = {{ low = [0.39, 0.39, 0.5], high = [0.61, 0.61, 0.72], lattice = 'loose' }}
    obstacles.cup = {{ shape = 'mesh', file = 'cup.stl', travel = [0, 0, 0.1], period = 1.2 }})",
                                                    GetParam())));
  const auto steps = static_cast<std::uint64_t>(0.6 / run.simulation.workload().time_step());
  for (const sim::Particle& particle : run.to_step(steps)) {
    const glm::dvec3 at = particle.position;
    ASSERT_TRUE(std::abs(at.x - 0.5) < 0.2 && std::abs(at.y - 0.5) < 0.2 && at.z > 0.3)
        << at.x << " " << at.y << " " << at.z;
  }

  run.simulation.save(folder / "state.substep");
  std::filesystem::remove(cup);
  FlatOut resumed(compute, sim::load_checkpoint(folder / "state.substep"));
  run.to_step(steps + 5);
  resumed.to_step(5);
  EXPECT_EQ(resumed.simulation.state_hash(), run.simulation.state_hash());
}

TEST_P(MeshCup, APaddleThatSpinsStirs) {
  const Folder folder;
  folder.write("paddle.obj", "v 0.08 0.2 -1\nv 0.32 0.2 -1\nv 0.32 0.2 1\nv 0.08 0.2 1\nf 1 2 3 4\n");
  FlatOut run(Compute(default_device()), scene_in(folder, fmt::format(R"(solver = '{}'
    particles = {{ source = 'block', count = 800 }}
    box.high = [0.4, 0.4, 0.4]
    block = {{ high = [0.4, 0.4, 0.1], lattice = 'loose' }}
    obstacles.paddle = {{ shape = 'mesh', file = 'paddle.obj', spin = [0, 0, 360] }})",
                                                                      GetParam())));
  double swirl = 0.0;
  for (const sim::Particle& p : run.to_step(static_cast<std::uint64_t>(0.3 / run.simulation.workload().time_step()))) {
    swirl += glm::cross(p.position - glm::dvec3(0.2), p.velocity).z / 800.0;
  }
  EXPECT_GT(swirl, 0.004);  // The paddle's own disc, turning with it, would give 0.013.
}

INSTANTIATE_TEST_SUITE_P(Solvers, MeshCup, testing::Values("liquid", "water", "granular"),
                         [](const auto& solver) { return solver.param; });

TEST(MeshFill, GivesTheCountAndTheVolumeInsideAClosedMeshOnly) {
  const Folder folder;
  folder.write("box.ply", ply_of(plain_box(), true));
  folder.write("cup.obj", obj_of(box_corners({0, 0, 0}, {1, 1, 1}, false)));
  const sim::Particles particles =
      sim::find_source("mesh").make(20'000, scene_in(folder, "particles.source = 'mesh'\nmesh.file = 'box.ply'"));
  ASSERT_EQ(particles.size(), 20'000U);
  EXPECT_NEAR(20'000 * particles[0].mass / (0.5 * 0.375 * 0.25), 1.0, 0.05);
  for (const sim::Particle& p : particles) {
    ASSERT_LT(sim::Obstacle{.size = glm::dvec3(0.25, 0.1875, 0.125)}.distance_from(p.position -
                                                                                   glm::dvec3(0.5, 0.4375, 0.375)),
              0.003);
  }
  const sim::Scene open = scene_in(folder, "particles.source = 'mesh'\nmesh.file = 'cup.obj'");
  EXPECT_THAT([&] { return sim::find_source("mesh").make(100, open); }, throws_with<InputError>("no inside"));
}

TEST(MeshDrop, OneInOtherUnitsIsFittedIntoTheTankAndSaysSo) {
  const Folder folder;
  sim::Scene scene = sim::load_scene("flood");
  EXPECT_THAT(sim::add_mesh_obstacle(scene, folder.write("my part.obj", obj_of(plain_box()))),
              testing::HasSubstr("where its file puts it"));
  EXPECT_THAT(
      sim::add_mesh_obstacle(scene, folder.write("my part.stl", binary_stl_of(box_corners({0, 0, 0}, {100, 100, 50})))),
      testing::HasSubstr("'mypart-2' does not lie in the tank, so it is scaled by 0.006"));
  EXPECT_LT(glm::distance(sim::obstacles_of(scene).at(2).centre, {1.61, 0.5, 0.15}), 1e-9);
  sim::Scene stars = sim::load_scene("galaxy");
  EXPECT_THAT([&] { return sim::add_mesh_obstacle(stars, folder / "my part.obj"); },
              throws_with<InputError>("no tank"));
}

}  // namespace
}  // namespace substep::test
