// The real program behind a desktop's display, and its motion as the pixels show it.

#include "base/statistics.hpp"
#include "support/display_servers.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <numbers>

namespace substep::test {
namespace {

using Table = std::vector<CaptureFile::Row>;

std::vector<double> column_of(const Table& rows, const std::string& name) {
  std::vector<double> values;
  for (const CaptureFile::Row& row : rows) values.push_back(std::stod(row.at(name)));
  return values;
}

/// `substep run` in a window whose display is a model. GLFW states its 19.6 Hz as 20, so a loop on its own clock gains
/// a whole frame on it in 50. The rate is low so that a busy machine keeps up.
class BehindADisplay {
 public:
  BehindADisplay(const std::string& display, const Words& arguments)
      : program_(substep_with(arguments + Words{"--size", "480x120", "--no-overlay", "--capture", "a.csv", "--json"}),
                 environment_for(display)) {}

  /// Ends the run once its last `count` frames all pass `test`, and keeps those.
  void run_until(std::size_t count, const std::function<bool(const CaptureFile::Row&)>& test) {
    ASSERT_TRUE(eventually([&] {
      frames = CaptureFile(program_.folder() / "a.csv").rows;
      frames.erase(frames.begin(), frames.end() - static_cast<std::ptrdiff_t>(std::min(count, frames.size())));
      return frames.size() == count && std::all_of(frames.begin(), frames.end(), test);
    })) << program_.err();
    program_.signal(SIGINT);
    summary = program_.wait().json();
    const Table all = CaptureFile(program_.folder() / "display.csv").rows;
    for (const CaptureFile::Row& frame : frames) images.push_back(all.at(std::stoul(frame.at("frame"))));
  }

  [[nodiscard]] std::string messages() const { return program_.err(); }

  Table frames;  ///< From the program's capture.
  Table images;  ///< The same frames, from the display's own record.
  nlohmann::json summary;

 private:
  [[nodiscard]] Environment environment_for(const std::string& display) const {
    Environment environment{{"LD_PRELOAD", substep_program().parent_path() / "libsubstep_test_display.so"},
                            {"ASAN_OPTIONS", "verify_asan_link_order=0"},
                            {"SUBSTEP_TEST_DISPLAY", display},
                            {"SUBSTEP_TEST_FIND_SPOT", "1"}};
    environment.insert(server_.environment().begin(), server_.environment().end());
    return environment;
  }

  XServer server_;
  Process program_;
};

Words one_star() {
  return {fixture("steady-star.toml"), "--quality", "low"};
}

bool on_the_display(const CaptureFile::Row& row) {
  return !row.at("display_ms").empty();
}

class RealWindow : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Vsync, RealWindow, testing::Values("blocking", "queued-1", "queued-2", "callbacks"));

// Medians, since a busy machine may hold up any one frame.
TEST_P(RealWindow, LocksToTheDisplayAndKeepsItsWaitsOutOfDrawing) {
  const double refresh_ms = 1000.0 / 19.6;
  BehindADisplay run(std::string(GetParam()) + " 19.6", one_star() + Words{"--fps", "20"});
  ASSERT_NO_FATAL_FAILURE(run.run_until(60, on_the_display));
  EXPECT_NEAR(percentile(column_of(run.frames, "target_ms"), 0.5), refresh_ms, 0.1);
  EXPECT_LT(percentile(column_of(run.frames, "draw_ms"), 0.5), refresh_ms / 2);

  const std::vector<double> shown = column_of(run.images, "shown_ms");
  const std::vector<double> swapped = column_of(run.images, "swapped_ms");
  std::vector<double> intervals;
  std::vector<double> waits;
  std::vector<double> misstated;
  for (std::size_t index = 1; index < shown.size(); ++index) {
    intervals.push_back(shown[index] - shown[index - 1]);
    waits.push_back(shown[index] - swapped[index]);
    misstated.push_back(std::abs(std::stod(run.frames[index].at("to_screen_ms")) - waits.back()));
  }
  EXPECT_NEAR(percentile(intervals, 0.5), refresh_ms, 0.01);
  EXPECT_LT(percentile(waits, 0.75), refresh_ms);
  EXPECT_LT(percentile(misstated, 0.5), 0.15 * refresh_ms);
}

TEST(Vsync, WhereNothingWaitsATimerKeepsTheRateAndTheSummarySaysSo) {
  BehindADisplay run("unsynced 19.6", one_star() + Words{"--fps", "15"});
  ASSERT_NO_FATAL_FAILURE(run.run_until(10, [](const auto& row) { return row.at("target_ms") == "66.6667"; }));
  EXPECT_EQ(run.summary["target_fps"], 15.0);
  EXPECT_THAT(run.messages(), testing::Not(testing::HasSubstr("becomes")));
}

TEST(Vsync, ARateIsSnappedWithAWordOnAFixedDisplayAndKeptOnAVariableOne) {
  BehindADisplay fixed("blocking 19.6", one_star() + Words{"--fps", "15"});
  ASSERT_NO_FATAL_FAILURE(fixed.run_until(20, on_the_display));
  EXPECT_THAT(fixed.messages(), testing::HasSubstr("15 Hz becomes 19.6 Hz"));

  BehindADisplay variable("variable 59.94", one_star() + Words{"--fps", "25", "--vsync", "variable"});
  ASSERT_NO_FATAL_FAILURE(variable.run_until(20, on_the_display));
  EXPECT_EQ(variable.summary["target_fps"], 25.0);
  EXPECT_EQ(variable.summary["display_sync"], "variable");
}

TEST(Vsync, TheWindowIsFollowedToAnotherMonitor) {
  BehindADisplay run("queued-2 19.6 40 24.6", one_star() + Words{"--fps", "24"});
  ASSERT_NO_FATAL_FAILURE(run.run_until(20, [](const auto& row) {
    return on_the_display(row) && std::abs(std::stod(row.at("target_ms")) - 1000.0 / 24.6) < 0.2;
  }));
}

// The pixels that a unit of length covers at the star, in a picture 120 high: the camera's field is 42 degrees.
const double pixels_per_length = 60.0 / std::tan(21.0 * std::numbers::pi / 180.0);

TEST(EvenMotion, InAWindowTheStarIsWhereTheCapturesTimePutsItAndBetweenSteps) {
  for (const char* pacing : {"realtime", "fill"}) {
    BehindADisplay run("blocking 19.6", {fixture("steady-star.toml"), "--fps", "20", "--set", "dt=0.2", "pace=0.05",
                                         "--pacing", pacing, "--steps-per-frame", "1"});
    ASSERT_NO_FATAL_FAILURE(run.run_until(30, [](const auto& row) { return !row.at("animation_error_ms").empty(); }));
    const std::vector<double> times = column_of(run.frames, "shown_time");
    const std::vector<double> spots = column_of(run.images, "spot_x");
    int between_steps = 0;
    for (std::size_t index = 0; index < times.size(); ++index) {
      EXPECT_NEAR(spots[index], 240.0 + (0.05 * times[index] - 1.0) * pixels_per_length, 0.2) << pacing;
      between_steps += std::abs(std::remainder(times[index], 0.2)) > 0.002 ? 1 : 0;
    }
    EXPECT_GT(between_steps, 15) << pacing;
  }
}

// How far the star moves from each frame of a video to the next, in pixels.
std::vector<double> moves_in_video(const Words& arguments) {
  const Folder folder;
  std::filesystem::permissions(folder.write("ffmpeg", "#!/bin/sh\nfor last; do :; done\ncat >${last#file:}\n"),
                               std::filesystem::perms::owner_all);
  Process process(substep_with(Words{fixture("steady-star.toml"), "--offscreen", "--size", "480x120", "--fps", "30",
                                     "--frames", "16", "--video", "a.mp4", "--set", "pace=1"} +
                               arguments),
                  {{"PATH", folder.path().string() + ":" + std::getenv("PATH")}});
  EXPECT_EQ(process.wait().status, 0) << process.err();
  const std::string rgb = read_file(process.folder() / "a.mp4");
  constexpr std::size_t pixels = std::size_t{480} * 120;
  std::vector<double> moves;
  double before = 0.0;
  for (std::size_t first = 0; 3 * first < rgb.size(); first += pixels) {
    double light = 0.0;
    double moment = 0.0;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      const double level = std::max(static_cast<unsigned char>(rgb[3 * (first + pixel) + 1]) - 40, 0);
      light += level;
      moment += level * static_cast<double>(pixel % 480);
    }
    if (first > 0) moves.push_back(moment / light - before);
    before = moment / light;
  }
  return moves;
}

TEST(EvenMotion, AVideoPlaysAtExactlyItsSpeedWhateverTheStep) {
  for (const char* step : {"dt=0.02", "dt=0.4", "dt=0.0007"}) {
    const std::vector<double> moves = moves_in_video({step});
    EXPECT_EQ(moves.size(), 15U);
    EXPECT_THAT(moves, testing::Each(testing::DoubleNear(pixels_per_length / 30, 0.15))) << step;
  }
  // Whole steps: two of them, where five in three frames would be right.
  EXPECT_THAT(moves_in_video({"--smooth", "off"}), testing::Each(testing::DoubleNear(0.04 * pixels_per_length, 0.15)));
}

TEST(EvenMotion, TheStateIsTheSameAndTheReportAgreesWithTheRun) {
  const auto run = [](const char* smooth) {
    Process process(substep_with({"fireflies", "--offscreen", "--size", "160x90", "--particles", "512", "--steps",
                                  "150", "--smooth", smooth, "--capture", "a.csv", "--json"}));
    const nlohmann::json summary = process.wait().json();
    const nlohmann::json report = run_substep({"report", process.folder() / "a.csv", "--json"}).json();
    EXPECT_NEAR(report.at("real_time_ratio").get<double>(), summary.at("real_time_ratio").get<double>(), 1e-4);
    for (const char* key : {"p50", "p99", "max"}) {
      EXPECT_NEAR(report.at("animation_error_ms").at(key).get<double>(),
                  summary.at("animation_error_ms").at(key).get<double>(), 1e-3);
    }
    return summary.at("state_hash");
  };
  EXPECT_EQ(run("on"), run("off"));
}

}  // namespace
}  // namespace substep::test
