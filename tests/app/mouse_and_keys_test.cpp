// The mouse and the keys on the scene, in a real window.

#include "io/particle_file.hpp"
#include "scene/common_settings.hpp"
#include "scene/obstacle.hpp"
#include "support/desktop.hpp"
#include "support/pixels.hpp"

#include <substep/sim/scene_file.hpp>

#include <gmock/gmock.h>
#include <glm/geometric.hpp>

namespace substep::test {
namespace {

const Words bare_window{"--size", "640x400", "--fps", "15", "--no-overlay"};
constexpr Point window_middle{640 / 2, 400 / 2};

// Presses a key that writes a file, and returns the file's path.
std::string saved_by(Desktop& desktop, const char* key, const std::string& name) {
  desktop.key(key);
  EXPECT_TRUE(desktop.says("to " + name)) << desktop.program().err();
  return desktop.program().folder() / name;
}

// From `left` rightwards, in that order. The top quarter is left out, since notices there have the scene's colours.
std::vector<Point> pixels_where(const std::function<bool(glm::dvec3)>& test, const render::Image& image, int left) {
  std::vector<Point> found;
  for (int x = left; x < image.size.width; ++x) {
    for (int y = image.size.height / 4; y < image.size.height; ++y) {
      if (test(colour_at(image, {x, y}))) found.push_back({x, y});
    }
  }
  return found;
}

// The scene plays so slowly that the stars barely move, however long the drag takes.
TEST(MouseAndKeys, TheRightButtonPushesAndStirsWhatIsUnderIt) {
  for (const bool stirring : {false, true}) {
    Desktop desktop(bare_window + Words{"plummer", "--particles", "500", "--pacing", "realtime", "--save", "end.txt",
                                        "--set", "speed=0.002", "camera.azimuth=-90", "camera.elevation=0",
                                        "hand.strength=4", "hand.size=0.2"});
    if (stirring) desktop.key("3");
    desktop.drag(window_middle, {window_middle.x + 1, window_middle.y}, 3);
    desktop.quit();
    const sim::Particles stars = sim::load_particles(desktop.program().folder() / "end.txt").particles;
    glm::dvec2 flow{};  // Away from the line of sight, which is the y axis, and around it.
    for (const sim::Particle& star : stars) {
      const glm::dvec3 outward = glm::normalize(star.position * glm::dvec3(1, 0, 1));
      flow += glm::dvec2(glm::dot(star.velocity, outward), glm::cross(outward, star.velocity).y) / 500.0;
    }
    EXPECT_GT(stirring ? flow.y : flow.x, 0.8);
    EXPECT_LT(std::abs(stirring ? flow.x : flow.y), 0.4);
  }
}

TEST(MouseAndKeys, AnObstacleIsDraggedAndTheCameraStaysPut) {
  Desktop desktop(bare_window + Words{"dam-break", "--particles", "300", "--set", "camera.centre.x=0.744",
                                      "camera.centre.z=0.1", "camera.azimuth=-90", "camera.elevation=30",
                                      "camera.distance=2", "hand.strength=4"});
  desktop.drag(window_middle, {window_middle.x - 80, window_middle.y});
  desktop.await_frames(8);
  const sim::Parameters saved = sim::load_scene(saved_by(desktop, "s", "dam-break-1.toml")).parameters;
  // A fifth of the picture's height, where the box's top is 3.08 m away and 42 degrees are in view.
  EXPECT_LT(glm::distance(sim::obstacles_of(sim::Scene{.parameters = saved}).at(0).centre, {0.744 - 0.473, 0.5, 0.0}),
            0.02);
  EXPECT_EQ(saved.at("camera.azimuth").value, -90.0);
}

// Beside a panel, the scene is smaller and off the window's middle.
TEST(MouseAndKeys, TheSceneKeepsClearOfThePanelsAndIsPickedWhereItIsSeen) {
  const Folder config;
  config.write("substep/layout.json", R"({"version": 1})");
  Desktop desktop({"dam-break", "--size", "800x450", "--fps", "15", "--particles", "300", "--quality", "low", "--set",
                   "hand.strength=4"},
                  config.path());
  desktop.key("space");
  const int panel_end = desktop.controls_right();
  const auto pixels_of = [&](const std::function<bool(glm::dvec3)>& test) {
    return pixels_where(test, desktop.picture(), panel_end);
  };
  // The water is blue, the obstacle is wood, and the tank's floor is light grey.
  const auto is_floor = [](glm::dvec3 colour) { return colour.r > 140 && colour.b > colour.r; };
  const auto is_wood = [](glm::dvec3 colour) { return colour.r > colour.b + 40; };
  desktop.await_frames(2);
  const std::vector<Point> floor = pixels_of(is_floor);
  const std::vector<Point> wood = pixels_of(is_wood);
  ASSERT_FALSE(floor.empty() || wood.empty());
  EXPECT_GT(floor.front().x, panel_end + 22);  // The panel's padding and its margin.

  desktop.key("space");
  const Point held = wood[wood.size() / 2];
  desktop.drag(held, {held.x + 40, held.y - 10});
  EXPECT_TRUE(eventually([&] {
    const std::vector<Point> moved = pixels_of(is_wood);
    return !moved.empty() && std::abs(moved[moved.size() / 2].x - held.x - 40) < 8;
  }));
  desktop.key("h");  // With no panel, the tank reaches into where it was.
  EXPECT_TRUE(eventually([&] {
    const render::Image image = desktop.picture();
    const std::vector<Point> uncovered = pixels_where(is_floor, image, 0);
    return places_of("Stir", image).empty() && !uncovered.empty() && uncovered.front().x < panel_end - 48;
  }));
  const sim::Parameters saved = sim::load_scene(saved_by(desktop, "s", "dam-break-1.toml")).parameters;
  for (const char* key : {"camera.azimuth", "camera.distance"})
    EXPECT_EQ(saved.at(key).value, sim::load_scene("dam-break").parameters.at(key).value);
}

TEST(MouseAndKeys, TheCameraPansZoomsAndFramesEverything) {
  const Folder folder;
  Desktop desktop(bare_window + Words{"--load", folder.write("a.xyz", "2 1 3\n4 3 5\n"), "--set",
                                      "gravity.constant=1e-12", "camera.radius=1", "camera.centre.x=0",
                                      "camera.centre.y=0", "camera.centre.z=0", "camera.azimuth=0",
                                      "camera.elevation=0", "camera.distance=4"});
  desktop.drag(window_middle, {window_middle.x + 100, window_middle.y}, 2);
  desktop.move(window_middle);
  desktop.xdotool({"click", "--repeat", "2", "4"});
  desktop.await_frames(2);
  const auto moved = sim::load_scene(saved_by(desktop, "s", "a-1.toml")).parameters.as<sim::CameraSettings>();
  EXPECT_LT(glm::distance(moved.target, {0.0, -0.768, 0.0}), 0.01);
  EXPECT_NEAR(moved.distance, 4 * 0.88 * 0.88, 0.01);

  desktop.key("f");
  const auto framed = sim::load_scene(saved_by(desktop, "s", "a-2.toml")).parameters.as<sim::CameraSettings>();
  EXPECT_LT(glm::distance(framed.target, {3.0, 2.0, 4.0}), 0.01);
}

TEST(MouseAndKeys, KeysChangeTheLookAndTakePicturesAndAVideo) {
  Desktop desktop(bare_window + Words{"dam-break", "--particles", "300", "--quality", "low"});
  for (const auto& [key, mark] :
       {std::pair("p", "look.style spheres"), {"p", "look.style water"}, {"l", "look.colour speed"}}) {
    desktop.key(key);
    desktop.await_frames(4);
    EXPECT_THAT(desktop.capture().rows, testing::Contains(testing::Contains(testing::Pair("mark", mark))));
  }
  desktop.key("m");
  desktop.await_frames(6);
  EXPECT_EQ(read_file(saved_by(desktop, "m", "dam-break-1.mp4")).substr(4, 4), "ftyp");

  const render::Image plain = read_png(saved_by(desktop, "F12", "dam-break-1.png"));
  desktop.key("F1");
  EXPECT_GT(difference(plain, read_png(saved_by(desktop, "F12", "dam-break-2.png"))), 20.0);
  desktop.key("Escape");  // It closes the sheet, and not the window.
  desktop.key("F11");
  desktop.await_frames(5);
  EXPECT_EQ(read_png(saved_by(desktop, "F12", "dam-break-3.png")).size, (render::Size{1400, 900}));
  desktop.key("F11");
  desktop.await_frames(5);
  EXPECT_EQ(read_png(saved_by(desktop, "F12", "dam-break-4.png")).size, plain.size);
  EXPECT_EQ(desktop.quit()["pacing"], "realtime");
}

TEST(MouseAndKeys, TheLayoutIsRememberedAndADamagedOneLeftAlone) {
  const Folder config;
  const Words window{"solar-system", "--size", "800x500", "--fps", "15", "--set", "look.trails=0"};
  const auto has_hint = [](const render::Image& image) {
    return !places_of("for every key", image, LabelMatch::any_text).empty();
  };
  Point moved;
  {
    Desktop first(window, config.path());
    EXPECT_TRUE(has_hint(read_png(saved_by(first, "i", "solar-system-1.png"))));
    first.key("Tab");
    ASSERT_TRUE(first.shows("More"));
    const Point label = first.find("Scene");
    moved = {label.x + 300, label.y + 150};  // The fixture's 20 and 10 ems.
    first.drag(label, moved);
    first.quit();
  }
  const std::string file = config / "substep/layout.json";
  auto expected = nlohmann::json::parse(read_file(fixture("layout-v1.json")));
  expected["tab"] = "pacing";
  EXPECT_EQ(nlohmann::json::parse(read_file(file)), expected);

  config.write("substep/layout.json", "\xEF\xBB\xBF" + read_file(fixture("layout-v1.json")));
  Desktop second(window, config.path());
  const render::Image image = read_png(saved_by(second, "i", "solar-system-1.png"));
  EXPECT_THAT(places_of("Scene", image), testing::ElementsAre(moved));
  EXPECT_THAT(places_of("More", image), testing::SizeIs(1));  // The panel is compact.
  EXPECT_FALSE(has_hint(image));
  second.quit();

  config.write("substep/layout.json", R"({"version": 2})");
  Desktop third(window, config.path());
  EXPECT_TRUE(third.says("layout.json is of version 2"));
  third.key("Tab");
  third.quit();
  EXPECT_EQ(read_file(file), R"({"version": 2})");
}

}  // namespace
}  // namespace substep::test
