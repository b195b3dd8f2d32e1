// Files for ParaView, read back by VTK itself.

#include "io/particle_file.hpp"
#include "support/process.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace substep::test {
namespace {

// Debian's own Python, which is the one that has its VTK.
Result read_with_vtk(const std::string& collection) {
  return Process({"/usr/bin/python3", SUBSTEP_SOURCE_DIR "/tests/support/read_pvd.py", collection}).wait();
}

TEST(Vtk, ASeriesPlaysWithEveryArrayAndGoesOnFromACheckpoint) {
  const Folder folder;
  const std::string name = folder / "sand & \"grit\".vtp";
  const Words run{"simulate", folder.write("scene.toml", R"(version = 1
    solver = 'granular'
    dt = 1e-4
    particles.count = 4000
    emitters.tap = { centre = [0.5, 0.5, 0.5], velocity = [0, 0, -4], radius = 0.2 })")};
  ASSERT_EQ(run_substep(run + Words{"--steps", "200", "--save", name, "--save-every", "100"}).status, 0);
  ASSERT_EQ(run_substep(run + Words{"--steps", "200", "--save", folder / "half.substep"}).status, 0);
  ASSERT_EQ(run_substep({"simulate", "--load", folder / "half.substep", "--steps", "100", "--save", name,
                         "--save-every", "100"})
                .status,
            0);
  ASSERT_EQ(run_substep(run + Words{"--steps", "300", "--save", folder / "end.ply"}).status, 0);

  const Result read = read_with_vtk(folder / "sand & \"grit\".pvd");
  if (read.err.find("No module named 'vtkmodules'") != std::string::npos || read.status == 127)
    GTEST_SKIP() << "no VTK";
  const nlohmann::json files = read.json();
  EXPECT_EQ(read.err, "");
  ASSERT_EQ(files.size(), 4U);
  EXPECT_EQ(files[0]["points"], 0);
  const nlohmann::json& last = files[3];
  EXPECT_NEAR(last["listed_time"].get<double>(), 0.03, 1e-12);
  EXPECT_EQ(last["time"], last["listed_time"]);
  EXPECT_EQ(last["components"], (nlohmann::json{{"velocity", 3}, {"mass", 1}, {"id", 1}, {"spin", 3}}));

  const sim::Particles saved = sim::load_particles(folder / "end.ply").particles;
  EXPECT_THAT(saved.size(), testing::AllOf(testing::Gt(100U), testing::Lt(400U)));  // The absent ones are left out.
  EXPECT_EQ(last["points"], saved.size());
  EXPECT_EQ(last["vertices"], saved.size());
  EXPECT_EQ(last["last_position"],
            (nlohmann::json{saved.back().position.x, saved.back().position.y, saved.back().position.z}));
  EXPECT_EQ(last["last_velocity"][2], saved.back().velocity.z);
}

TEST(Vtk, HoldsALoadedFilesColoursNumbersAndText) {
  const Folder folder;
  const std::string table =
      folder.write("in.csv", "id,name,x,y,r,g,b,Size <m>\n8,,1,2,0,0,0,1\n9,Io & co,3,4,10,20,30,0.25\n");
  ASSERT_EQ(run_substep({"simulate", "plummer", "--load", table, "--steps", "0", "--save", folder / "a.vtp",
                         "--save-every", "1"})
                .status,
            0);
  const Result read = read_with_vtk(folder / "a.pvd");
  if (read.err.find("No module named 'vtkmodules'") != std::string::npos || read.status == 127)
    GTEST_SKIP() << "no VTK";
  EXPECT_EQ(read.err, "");
  EXPECT_EQ(read.json()[0]["last_values"],
            (nlohmann::json{
                {"velocity", 0}, {"mass", 0.5}, {"id", 9}, {"name", "Io & co"}, {"colour", 30}, {"Size <m>", 0.25}}));
}

}  // namespace
}  // namespace substep::test
