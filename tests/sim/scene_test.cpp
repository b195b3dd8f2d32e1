#include <substep/sim/scene_file.hpp>

#include "scene/common_settings.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"

#include <substep/error.hpp>

namespace substep::test {
namespace {

const std::string minimal = "version = 1\nparticles.source = \"plummer\"\n";

TEST(Scene, EveryBuiltInSceneLoadsAndIsDescribed) {
  EXPECT_THAT(sim::built_in_scenes(), testing::IsSupersetOf({"galaxy", "plummer", "solar-system"}));
  for (const std::string& name : sim::built_in_scenes()) {
    const sim::Scene scene = sim::load_scene(name);
    EXPECT_EQ(scene.name, name);
    EXPECT_FALSE(scene.description.empty());
    for (const sim::ParameterSpec& spec : scene.parameters.all()) EXPECT_FALSE(spec.help.empty()) << spec.key;
  }
}

TEST(Scene, Version1StillOpens) {
  const sim::Scene scene = sim::load_scene(fixture("scene-v1.toml").string());
  EXPECT_EQ(scene.source, "galaxy");
  EXPECT_EQ(scene.parameters.at("precision").text(), "double");
  EXPECT_EQ(scene.parameters.at("particles.count").value, 300U);
  EXPECT_EQ(scene.parameters.at("gravity.constant").value, 1.5);
  EXPECT_EQ(scene.parameters.at("look.exposure").value, 0.5);
}

TEST(Scene, WhatIsWrittenReadsBackTheSame) {
  const Folder folder;
  for (const std::string& name : sim::built_in_scenes()) {
    sim::Scene scene = sim::load_scene(name);
    scene.description = "\"quoted\"\\\n[and] = more";
    scene.parameters.set("dt", 1.0 / 3.0);
    scene.parameters.set("camera.centre.y", -1e25);
    if (name == "plummer") sim::use_particle_file(scene, folder.write("a b.csv", "1 2 3 4\n"), "x,y,z,mass");
    const sim::Scene again = sim::load_scene(folder.write("a.toml", sim::write_scene(scene, folder.path())));
    EXPECT_EQ(again.description, scene.description);
    EXPECT_EQ(again.given_count(), scene.given_count());
    EXPECT_EQ(again.kernel.value_or(sim::UserKernel{}).source, scene.kernel.value_or(sim::UserKernel{}).source);
    ASSERT_EQ(again.parameters.all().size(), scene.parameters.all().size());
    for (const sim::ParameterSpec& spec : scene.parameters.all())
      EXPECT_EQ(again.parameters.at(spec.key).value, spec.value) << spec.key;
  }
}

TEST(Scene, TheCameraAimsBetweenAFilesClusters) {
  const Folder folder;
  sim::Scene scene = sim::load_scene("galaxy");
  scene.parameters.set("camera.target.z", 5.0);
  const std::string table = "2 0 1 1\n2 0 1 1\n2 0 1 1\n2 0 1 1\n10 6 1 1\n10 6 1 1\n";
  sim::use_particle_file(scene, folder.write("stars.txt", table), "x,y,z,mass");
  EXPECT_EQ(scene.parameters.as<sim::CameraSettings>().centre, glm::dvec3(6, 3, 1));
  EXPECT_EQ(scene.parameters.at("camera.radius").value, 5.0);
  EXPECT_EQ(scene.parameters.as<sim::CameraSettings>().target, glm::dvec3(0));
  EXPECT_EQ(scene.parameters.at("look.glow").value, 1.0);

  // These are too far apart for the camera's keys, and have no masses.
  sim::use_particle_file(scene, folder.write("scan.txt", "1 2 3\n1e40 2 3\n"), "");
  EXPECT_EQ(scene.parameters.at("camera.radius").text(), "auto");
  EXPECT_LT(scene.parameters.at("look.glow").value, 0.1);
}

TEST(Scene, ReadsAFileFromWindows) {
  const Folder folder;
  const std::string path =
      folder.write("a.toml", "\xEF\xBB\xBFversion = 1\r\ndt = 0.5\r\n[particles]\r\nsource = 'plummer'");
  EXPECT_EQ(sim::load_scene(path).parameters.at("dt").value, 0.5);
}

TEST(Scene, BadInputNamesItsLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"dt = 1\n", "a.toml:1: a scene starts with 'version = 1'"},
           {"version = 2\n", "version 2 scene"},
           {"version = 1\n", "particles.source"},
           {"version = 1\ndt = = 1\n", "a.toml:2:"},
           {"version = 1\nparticles.source = \"galaxi\"\n", "did you mean 'galaxy'"},
           {minimal + "[gravity]\nsoftning = 1\n", "a.toml:4: unknown"},
           {minimal + "[gravity]\nsoftning = 1\n", "did you mean 'gravity.softening'"},
           {minimal + "dt = -1\n", "a.toml:3: dt must be"},
           {minimal + "dt = nan\n", "dt must be"},
           {minimal + "dt = [1]\n", "dt must be"},
           {minimal + "particles.count = 1.5\n", "whole number"},
           {minimal + "precision = \"half\"\n", "single"},
           {minimal + "camera.centre = [1, 2]\n", "a.toml:3: camera.centre must be three numbers"},
           {minimal + "particles.fil = 'a'\n", "did you mean 'particles.file'"},
           {"version = 1\nsolver = 'water'\n[obstacles.a]\nshape = 'cube'",
            "a.toml:3: obstacles.a.shape cannot be 'cube'"},
           {"version = 1\nsolver = 'water'\n[obstacles.a]\nshape = 'box'\nsise = 1",
            "a.toml:5: unknown key 'obstacles.a.sise'; did you mean 'obstacles.a.size'"},
           {minimal + "solver = 3\n", "solver must be text"},
       }) {
    EXPECT_THAT([&bytes = text] { return sim::parse_scene(bytes, "a.toml"); }, throws_with<InputError>(message));
  }
}

}  // namespace
}  // namespace substep::test
