// The program, as a person uses it.

#include "support/desktop.hpp"
#include "support/meshes.hpp"
#include "support/pixels.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <thread>

namespace substep::test {
namespace {

using namespace std::chrono_literals;
using Row = CaptureFile::Row;

const Words small_window{"--size", "800x600", "--particles", "2048", "--fps", "15"};

double number(const Row& row, const char* column) {
  return std::strtod(row.at(column).c_str(), nullptr);
}

auto limited_by(const char* limit) {
  return [limit](const Row& row) { return row.at("limit") == limit; };
}

bool stepping(const Row& row) {
  return number(row, "steps") > 0;
}

// Where the newest row is stuck for a whole second, the program has stopped drawing.
bool stops_drawing(const Desktop& desktop) {
  return eventually([&] {
    const std::size_t before = desktop.capture().rows.size();
    std::this_thread::sleep_for(1s);
    return desktop.capture().rows.size() == before;
  });
}

TEST(Window, ASliderIsDraggedAndACaptureRecorded) {
  Desktop desktop(small_window);
  desktop.move({desktop.find("Pause").x, desktop.find("Timeline").y});
  desktop.xdotool({"click", "1"});  // Ends the capture that the command line began.
  ASSERT_TRUE(desktop.says("frames to run.csv"));
  desktop.xdotool({"click", "1"});
  ASSERT_TRUE(eventually([&] {
    const CaptureFile newest = desktop.capture();
    return !newest.rows.empty() && newest.rows[0].at("frame") != "0";
  }));

  // Smooth's two buttons span the same column as the sliders do. This is a tenth of the way along it.
  const int off = desktop.find_after("Smooth", "Off").x;
  const int half_column = desktop.find_after("Smooth", "On").x - off;
  const Point budget = desktop.beside("Budget");
  desktop.drag(budget, {off - half_column / 2 + half_column / 5, budget.y});
  const auto small_budget = [](const Row& row) { return number(row, "budget_ms") > 4 && number(row, "budget_ms") < 9; };
  ASSERT_TRUE(desktop.reaches(small_budget));
  desktop.await_frames(10);
  const std::string dragged = desktop.capture().rows.back().at("budget_ms");
  EXPECT_TRUE(desktop.reaches([&](const Row& row) { return row.at("budget_ms") == dragged && stepping(row); }));

  desktop.press("Auto");
  EXPECT_TRUE(desktop.reaches([&](const Row& row) { return row.at("budget_ms") != dragged; }));
  desktop.drag(desktop.beside("Step cap"), desktop.find("Step cap"));  // Past the slider's low end.
  EXPECT_TRUE(desktop.reaches([](const Row& row) { return row.at("limit") == "cap" && row.at("steps") == "1"; }));
  const auto summary = desktop.quit();
  EXPECT_THAT(desktop.capture().rows, testing::Contains(testing::Contains(testing::Pair("mark", "budget auto"))));
  EXPECT_EQ(number(desktop.capture().rows.back(), "frame") + 1, summary["frames"]);
}

TEST(Window, AHitchIsOpenedInTheTimelineAndSavedAfterwards) {
  Desktop desktop(
      {"--size", "1280x720", "--particles", "1024", "--fps", "5", "--vsync", "off", "--screenshot", "last.png"});
  const auto cause_hitch = [&] {
    desktop.program().signal(SIGSTOP);
    const bool stopped = stops_drawing(desktop);
    desktop.program().signal(SIGCONT);
    return stopped && desktop.reaches([](const Row& row) { return number(row, "frame_ms") > 900; });
  };
  ASSERT_TRUE(cause_hitch());
  // The plot lies between two rows, and its newest bar is at the right, where each row's value ends.
  const int row_end = desktop.find("vsync off").x + label_width("vsync off") / 2;
  desktop.click({row_end - 3, (desktop.find("Frame time").y + desktop.find("Last late frame").y) / 2});
  for (const char* page : {"Kernels", "Histogram", "Estimate", "Frame"}) desktop.press(page);
  const Point lane{desktop.find("Kernels").x, desktop.find("OpenCL queue").y};
  const Point resume = desktop.find("Resume");  // A click on a frame holds the view.
  desktop.move(lane);
  desktop.xdotool({"click", "--repeat", "5", "4"});
  desktop.drag(lane, {resume.x, lane.y});
  ASSERT_TRUE(cause_hitch());  // V saves the last 30 s, and on a slow machine the first is older than that.
  desktop.key("v");
  ASSERT_TRUE(eventually([&] { return desktop.program().err().find(".json") != std::string::npos; }));
  desktop.quit();

  const CaptureFile saved = desktop.capture();
  const auto hitch =
      std::find_if(saved.rows.begin(), saved.rows.end(), [](const Row& row) { return number(row, "frame_ms") > 900; });
  ASSERT_NE(hitch, saved.rows.end());
  EXPECT_EQ(hitch->at("cause"), "host-descheduled") << testing::PrintToString(*hitch);
  EXPECT_TRUE(is_lit("Resume", resume, read_png(desktop.program().folder() / "last.png")));
}

TEST(Window, PausesStepsResetsAndIdles) {
  Desktop desktop(small_window);
  desktop.press("Pause");
  ASSERT_TRUE(desktop.reaches(limited_by("paused")));
  desktop.key("r");
  ASSERT_TRUE(desktop.reaches([](const Row& row) { return row.at("shown_step") == "0"; }));
  desktop.press("Step");
  ASSERT_TRUE(desktop.reaches([](const Row& row) { return row.at("shown_step") == "1"; }));
  desktop.key("period");
  ASSERT_TRUE(desktop.reaches([](const Row& row) { return row.at("shown_step") == "2"; }));
  // A frame after a rest has no frame time.
  EXPECT_TRUE(desktop.reaches([](const Row& row) { return row.at("frame_ms").empty(); }));
  EXPECT_EQ(desktop.quit()["state_hash"],
            run_substep({"simulate", "--particles", "2048", "--steps", "2", "--json"}).json()["state_hash"]);
}

TEST(Window, SurvivesResizingMinimisingAndBeingStopped) {
  Desktop desktop(small_window + Words{"--pacing", "realtime", "--set", "speed=0.12"});  // Two steps a frame.
  for (const Words& size : {Words{"1", "1"}, {"1300", "2"}, {"3", "700"}, {"640", "480"}}) {
    desktop.tell_window("windowsize", size);
    desktop.await_frames(5);
  }
  desktop.tell_window("windowminimize");
  EXPECT_TRUE(stops_drawing(desktop));
  desktop.tell_window("windowactivate");
  EXPECT_TRUE(desktop.reaches(stepping));

  desktop.program().signal(SIGSTOP);
  EXPECT_TRUE(stops_drawing(desktop));
  desktop.program().signal(SIGCONT);
  desktop.await_frames(10);
  desktop.program().signal(SIGINT);
  EXPECT_EQ(desktop.program().wait().status, 0);
  // No burst: a frame covers two periods at most, each of which slow drawing may have doubled, and a step of debt.
  EXPECT_LE(desktop.capture().largest("steps"), 10);
}

TEST(Window, ChangesTheCountTheSceneAndTheLoopWithWorkInFlight) {
  Desktop desktop({"--size", "800x600", "--particles", "60000", "--fps", "15"});
  const auto shows_step = [](double least) {
    return [least](const Row& row) { return number(row, "shown_step") > least; };
  };
  desktop.choose("Particles", "256");
  ASSERT_TRUE(desktop.reaches(shows_step(500)));
  desktop.choose("Scene", "solar-system");
  ASSERT_TRUE(desktop.reaches(shows_step(200'000)));
  desktop.choose("Loop", "finish-batch");
  desktop.await_frames(10);
  const auto summary = desktop.quit();
  EXPECT_EQ(summary["scene"], "solar-system");
  EXPECT_EQ(summary["loop"], "finish-batch");
}

TEST(Window, TheSummaryCountsFromAChangeOfScene) {
  Desktop desktop(small_window + Words{"plummer", "--pacing", "fixed", "--steps-per-frame", "3"});
  desktop.await_frames(20);
  desktop.choose("Scene", "solar-system");
  const auto is_change = [](const Row& row) { return row.at("mark").find("scene solar-system") != std::string::npos; };
  ASSERT_TRUE(eventually([&] {
    const std::vector<Row> so_far = desktop.capture().rows;
    return std::any_of(so_far.begin(), so_far.end(), is_change);
  }));
  desktop.await_frames(5);
  const auto summary = desktop.quit();

  const std::vector<Row> rows = desktop.capture().rows;
  const auto change = std::find_if(rows.begin(), rows.end(), is_change);
  const double steps = summary["steps"];
  const double seconds = summary["seconds"];
  EXPECT_GE(steps, 3 * 5);
  EXPECT_LE(steps, static_cast<double>(3 * (rows.end() - change + 1)));
  EXPECT_NEAR(summary["steps_per_s"].get<double>() * seconds, steps, 1e-6);
  // The first scene's 20 frames and more are left out. Five allow for the lag between steps and their frame.
  EXPECT_LT(seconds, number(rows.back(), "time_s") - number(*(change - 5), "time_s"));
  EXPECT_EQ(
      summary["state_hash"],
      run_substep({"simulate", "solar-system", "--steps", summary["steps"].dump(), "--json"}).json()["state_hash"]);
}

TEST(Window, SmoothingIsSwitchedInAPanelThatHasBeenMoved) {
  const Folder config;
  config.write("substep/layout.json", R"({"version": 1, "controls": [17, 4]})");
  // A step every few frames, so that most smoothed frames fall between two.
  Desktop desktop(small_window + Words{"--pacing", "realtime", "--set", "dt=0.004", "speed=0.01"}, config.path());
  const auto between_steps = [](const Row& row) {
    return std::abs(std::remainder(number(row, "shown_time") / 0.004, 1.0)) > 0.1;
  };
  ASSERT_TRUE(desktop.reaches(between_steps));

  desktop.click(desktop.find_after("Smooth", "Off"));
  ASSERT_TRUE(desktop.marks("smooth off"));
  desktop.await_frames(12);
  const std::vector<Row> rows = desktop.capture().rows;
  EXPECT_EQ(std::count_if(rows.end() - 10, rows.end(), between_steps), 0);

  desktop.click(desktop.find_after("Smooth", "On"));
  EXPECT_TRUE(desktop.reaches(between_steps));
  EXPECT_EQ(desktop.quit()["smooth"], true);
}

// A virtual display has no refresh rate, and the menu is shown only where there is one.
TEST(Window, VsyncIsChosenFromItsMenu) {
  Desktop desktop({"--size", "640x600", "--particles", "256", "--quality", "low", "--fps", "15", "--vsync", "off"}, {},
                  {{"LD_PRELOAD", substep_program().parent_path() / "libsubstep_test_display.so"},
                   {"ASAN_OPTIONS", "verify_asan_link_order=0"},
                   {"SUBSTEP_TEST_DISPLAY", "blocking 19.6"},
                   {"SUBSTEP_TEST_REAL_SWAP", "1"}});
  for (const char* mode : {"on", "off", "variable"}) desktop.choose("Vsync", mode);
  EXPECT_EQ(desktop.find_after("Vsync", "variable").y, desktop.find("Vsync").y);
  const auto summary = desktop.quit();
  EXPECT_EQ(summary["display_sync"], "variable");
  EXPECT_EQ(summary["target_fps"], 15.0);  // With `on`, it would be snapped to the display's rate.

  std::vector<std::string> changes;
  for (const Row& row : desktop.capture().rows) {
    if (!row.at("mark").empty()) changes.push_back(row.at("mark"));
  }
  EXPECT_THAT(changes, testing::ElementsAre("vsync 20 Hz", "vsync off", "vsync 20 Hz | variable refresh on"));
}

TEST(Window, AKernelIsEditedWhileItRuns) {
  const Folder folder;
  const auto kernel = [&](const std::string& line) {
    folder.write("own.cl", "kernel void k(global real4* position, real size) {\n" + line + "\n}\n");
  };
  kernel("position[get_global_id(0)].x = 7;");
  const std::string scene = "version = 1\nparticles.source = 'ball'\nkernel = { file = 'own.cl', steps = 'k' }\n";
  Desktop desktop(small_window +
                  Words{folder.write("own.toml", scene + "parameters.size = 1"), "--save", folder / "end.txt"});
  ASSERT_TRUE(desktop.reaches(stepping));

  kernel("position[get_global_id(0)].y = sise;");
  ASSERT_TRUE(desktop.says("the last good version runs on"));
  EXPECT_THAT(desktop.program().err(), testing::HasSubstr(folder / "own.cl:2:"));
  EXPECT_TRUE(desktop.reaches(stepping));
  kernel("position[get_global_id(0)].y = size;");
  ASSERT_TRUE(desktop.says("reloaded, with the state kept"));
  folder.write("own.toml", scene + "parameters.size = 42");
  ASSERT_TRUE(eventually([&] {
    const CaptureFile capture = desktop.capture();
    return std::count_if(capture.rows.begin(), capture.rows.end(),
                         [](const Row& row) { return row.at("mark") == "reload"; }) == 2;
  }));
  EXPECT_TRUE(desktop.reaches(stepping));
  desktop.quit();
  EXPECT_THAT(read_file(folder / "end.txt"), testing::StartsWith("x,y,z,vx,vy,vz,mass\n7,42,"));
}

TEST(Window, TheAttractionMatrixIsDragged) {
  Desktop desktop({"particle-life", "--size", "640x600", "--particles", "500", "--fps", "15"});
  desktop.press("Physics");
  const Point first_cell = desktop.find_after("Attraction", "0.9");
  desktop.drag(first_cell, {first_cell.x - 30, first_cell.y});
  const auto lowered = [](const Row& row) { return row.at("mark") == "attraction.aa 0.6"; };
  EXPECT_THAT(desktop.capture().rows, testing::Contains(testing::Truly(lowered)));
  desktop.click(first_cell);
  desktop.type("-0,25");
  EXPECT_TRUE(desktop.marks("attraction.aa -0.25"));
}

TEST(Window, AFaultPausesUntilAReset) {
  Desktop desktop({"dam-break", "--size", "640x480", "--particles", "500", "--fps", "15", "--set", "dt=0.02"});
  ASSERT_TRUE(desktop.says("dt is past the stable limit"));
  EXPECT_TRUE(desktop.reaches(limited_by("paused")));
  desktop.key("r");
  const auto twice = [&] {
    return desktop.program().err().find("paused: ") != desktop.program().err().rfind("paused: ");
  };
  EXPECT_TRUE(eventually(twice));
}

TEST(Window, ADroppedMeshJoinsTheTankAndIsSavedWithTheScene) {
  const Folder folder;
  Desktop desktop(small_window + Words{"flood"});
  desktop.drop(folder.write("cut.stl", binary_stl_of(box_corners({0, 0, 0}, {1, 1, 1})).substr(0, 200)));
  ASSERT_TRUE(desktop.says("cut.stl cannot be read as a mesh: it is truncated"));
  desktop.drop(folder.write("part.ply", ply_of(box_corners({1.2F, 0.3F, 0}, {1.6F, 0.7F, 0.5F}), true)));
  ASSERT_TRUE(desktop.says("the mesh 'part' is where its file puts it"));
  desktop.key("s");
  ASSERT_TRUE(desktop.says("saved the scene to flood-1.toml"));
  const nlohmann::json saved =
      run_substep({"simulate", desktop.program().folder() / "flood-1.toml", "--steps", "8", "--json"}).json();
  EXPECT_LT(saved["bodies"]["part"]["force"][0], -50.0);  // The flood has reached it.
  EXPECT_NEAR(desktop.quit()["bodies"]["part"]["centre"][0].get<double>(), 1.4, 1e-6);
}

TEST(Window, FilesAreDroppedAndTheSceneAndACheckpointSaved) {
  const Folder folder;
  Desktop desktop(small_window);
  desktop.drop(folder.write("bad.xyz", "1 2 3\n4 nan 6\n"));
  ASSERT_TRUE(desktop.says("bad.xyz:2: y is 'nan'"));
  desktop.drop(folder.write("good.xyz", "1 2 3 200 0 0\n4 5 6 0 0 9\n7 8 0 1 1 1\n"));
  ASSERT_TRUE(desktop.says("colour from columns 4, 5, 6"));
  EXPECT_TRUE(desktop.shows("good"));
  EXPECT_TRUE(desktop.marks("scene good with 3 particles"));

  const Point scene = desktop.on_scene();
  desktop.drag(scene, {scene.x, scene.y - 60});
  desktop.key("s");
  ASSERT_TRUE(desktop.says("saved the scene to good-1.toml"));
  const std::string saved = desktop.program().folder() / "good-1.toml";
  EXPECT_THAT(read_file(saved), testing::HasSubstr("elevation = 22\n"));
  EXPECT_EQ(run_substep({"simulate", saved, "--steps", "0", "--json"}).json()["particles"], 3);

  desktop.press("Pause");
  desktop.key("k");
  ASSERT_TRUE(desktop.says("to good-1.substep"));
  const std::string checkpoint = desktop.program().folder() / "good-1.substep";
  desktop.drop(checkpoint);
  EXPECT_TRUE(desktop.shows("good-1"));
  EXPECT_EQ(desktop.quit()["state_hash"],
            run_substep({"simulate", "--load", checkpoint, "--steps", "0", "--json"}).json()["state_hash"]);
}

}  // namespace
}  // namespace substep::test
