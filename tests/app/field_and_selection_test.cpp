// Fields, the mouse as kernels read it, and a clicked particle, in a real window.

#include "scene/common_settings.hpp"
#include "support/desktop.hpp"
#include "support/pixels.hpp"

#include <substep/sim/scene_file.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <glm/geometric.hpp>

namespace substep::test {
namespace {

// The right button turns the cell under it from blue to red.
constexpr const char* canvas_kernel = R"(
kernel void paint(global float4* canvas, real3 mouse_point, int mouse_right) {
  const int x = get_global_id(0), y = get_global_id(1);
  global float4* cell = canvas + y * WIDTH + x;
  if (mouse_right && x == (int)floor(mouse_point.x) && y == (int)floor(mouse_point.y)) cell->x = 1;
  cell->z = 1 - cell->x;
}
)";

std::string canvas_scene(int width) {
  return fmt::format(R"(version = 1
solver = "custom"
pacing = "realtime"
[kernel]
source = '''
#define WIDTH {0}
{1}'''
steps = ["paint"]
[fields]
canvas = {{ type = "float4", size = [{0}, 5] }}
)",
                     width, canvas_kernel);
}

TEST(FieldWindow, AKernelPaintsUnderTheMouseAndTheViewPansZoomsAndSurvivesANewSize) {
  const Folder folder;
  const std::string scene = folder.write("canvas.toml", canvas_scene(8));
  Desktop desktop({scene, "--size", "640x400", "--fps", "15", "--no-overlay"});  // A cell is 80 pixels.
  const auto comes_to = [&](glm::dvec3 colour, glm::dvec2 place) {
    return eventually([&] { return glm::distance(colour_at(desktop.picture(), place), colour) < 2.0; });
  };
  const glm::dvec3 red(255, 0, 0);
  const glm::dvec3 blue(0, 0, 255);
  desktop.click({200, 120}, 3);
  ASSERT_TRUE(comes_to(red, {165, 155}));

  desktop.drag({400, 300}, {480, 340});
  ASSERT_TRUE(comes_to(red, {315, 195}));
  EXPECT_TRUE(comes_to(blue, {235, 160}));

  desktop.move({240, 120});  // The red cell's top left corner, which stays as the cell grows.
  desktop.xdotool({"click", "--repeat", "3", "4"});
  ASSERT_TRUE(comes_to(red, {350, 230}));
  EXPECT_TRUE(comes_to(red, {244, 124}));
  EXPECT_TRUE(comes_to(blue, {236, 124}));

  desktop.key("f");
  ASSERT_TRUE(comes_to(blue, {5, 5}));
  folder.write("canvas.toml", canvas_scene(4));
  ASSERT_TRUE(eventually([&] { return colour_at(desktop.picture(), {150, 200}).b < 30; }));
  EXPECT_TRUE(comes_to(blue, {170, 380}));

  desktop.key("h");
  desktop.press("Save");
  desktop.press("Field as PNG");
  ASSERT_TRUE(desktop.says("canvas-1.png"));
  EXPECT_EQ(read_png(desktop.program().folder() / "canvas-1.png").size.width, 4);
}

TEST(Selection, AClickShowsAParticlesValuesAndTheCameraFollowsIt) {
  const Folder folder;
  Desktop desktop({"--load", folder.write("a.csv", "x,y,z,name\n0,0.5,0.25,Vesta\n0,-0.5,0,Ceres\n"), "--size",
                   "640x400", "--fps", "15", "--no-overlay", "--set", "gravity.constant=1e-12", "camera.radius=1",
                   "camera.centre.x=0", "camera.centre.y=0", "camera.centre.z=0", "camera.azimuth=0",
                   "camera.elevation=0", "camera.distance=4"});
  desktop.click({320 + 65, 200 - 33});  // A length of 1 is 130 pixels.
  desktop.key("h");
  ASSERT_TRUE(desktop.shows("Vesta"));
  desktop.key("g");
  desktop.await_frames(2);
  desktop.key("Escape");  // It lets go, and does not quit.
  desktop.key("s");
  ASSERT_TRUE(desktop.says("to a-1.toml"));
  const auto camera = sim::load_scene(desktop.program().folder() / "a-1.toml").parameters.as<sim::CameraSettings>();
  EXPECT_LT(glm::distance(camera.target, {0.0, 0.5, 0.25}), 0.01);
}

}  // namespace
}  // namespace substep::test
