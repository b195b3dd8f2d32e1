// The program, as a script uses it.

#include "support/devices.hpp"
#include "support/process.hpp"

#include <stb_image.h>

#include <csignal>

namespace substep::test {
namespace {

using testing::HasSubstr;

const Words small_run{"run", "--offscreen", "--size", "320x180", "--particles", "700"};

void expect_refusal(const Result& result, int status, const std::string& message) {
  EXPECT_EQ(result.status, status) << result.err;
  EXPECT_THAT(result.err, HasSubstr(message));
  EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  EXPECT_EQ(result.out, "");
}

TEST(Commands, SimulateGivesItsSummary) {
  const auto json = run_substep({"simulate", "plummer", "--particles", "300", "--steps", "50", "--json"}).json();
  EXPECT_EQ(json["scene"], "plummer");
  EXPECT_EQ(json["device"], default_device().name);
  EXPECT_EQ(json["particles"], 300);
  EXPECT_EQ(json["steps"], 50);
  EXPECT_DOUBLE_EQ(json["sim_time"], 0.1);
  EXPECT_DOUBLE_EQ(json["steps_per_s"], 50 / json["seconds"].get<double>());
  EXPECT_THAT(json["state_hash"], testing::MatchesRegex("[0-9a-f]{16}"));
}

TEST(Commands, RunWritesItsSummaryCaptureAndScreenshot) {
  Process process(
      substep_with(small_run + Words{"--frames", "20", "--capture", "a.csv", "--screenshot", "a.png", "--json"}));
  const auto json = process.wait().json();
  for (const char* key : {"scene", "device", "particles", "steps", "seconds", "steps_per_s", "sim_time", "state_hash",
                          "handoff", "late_frames", "fresh_frames", "fps", "low_1_percent_fps"}) {
    EXPECT_FALSE(json.at(key).is_null()) << key;
  }
  EXPECT_EQ(json["frames"], 20);
  EXPECT_LE(json["frame_ms"]["p50"], json["frame_ms"]["p99"]);
  EXPECT_LE(json["latency_ms"]["p99"], json["latency_ms"]["max"]);

  const CaptureFile capture(process.folder() / "a.csv");
  EXPECT_EQ(capture.version_line, "# substep-capture 1");
  EXPECT_EQ(capture.properties.at("particles"), "700");
  EXPECT_EQ(capture.rows.size(), 20U);
  EXPECT_EQ(capture.sum("steps"), json["steps"]);

  int width = 0;
  int height = 0;
  ASSERT_TRUE(stbi_info((process.folder() / "a.png").c_str(), &width, &height, nullptr));
  EXPECT_EQ(std::pair(width, height), std::pair(320, 180));
}

TEST(Commands, RunEndsInTheStateThatSimulateDoes) {
  const auto expected = run_substep({"simulate", "--particles", "700", "--steps", "30", "--json"}).json()["state_hash"];
  for (const Words& options : {Words{"--handoff", "mapped-ring"},
                               {"--budget-ms", "0.2", "--fps", "120"},
                               {"--pacing", "fixed", "--steps-per-frame", "4"},
                               {"--loop", "wall-clock", "--no-overlay"}}) {
    const auto json = run_substep(small_run + options + Words{"--steps", "30", "--json"}).json();
    EXPECT_EQ(json["steps"], 30);
    EXPECT_EQ(json["state_hash"], expected) << options[0];
  }
}

TEST(Commands, ASavedRunResumesExactly) {
  const Folder folder;
  const auto simulate = [](const Words& options) { return run_substep(Words{"simulate", "--json"} + options).json(); };
  simulate({"--particles", "300", "--steps", "10", "--save", folder / "a.csv"});
  EXPECT_EQ(simulate({"--load", folder / "a.csv", "--steps", "15"})["state_hash"],
            simulate({"--particles", "300", "--steps", "25"})["state_hash"]);
}

TEST(Commands, NoStepsOnlyConverts) {
  const Folder folder;
  const std::string path = folder.write("a.csv", "mass;z;y;x\r\n2;0,1;5400000,123456789;3\r\n");
  EXPECT_EQ(run_substep({"simulate", "--load", path, "--save", path, "--steps", "0"}).status, 0);
  EXPECT_EQ(read_file(path), "x,y,z,vx,vy,vz,mass\n3,5400000.123456789,0.1,0,0,0,2\n");
}

TEST(Commands, ListDevicesAndScenes) {
  EXPECT_THAT(run_substep({"devices"}).out, HasSubstr(default_device().name));
  EXPECT_FALSE(run_substep({"devices", "--json"}).json()["devices"].empty());
  EXPECT_THAT(run_substep({"scenes"}).out, HasSubstr("solar-system"));
  EXPECT_THAT(run_substep({"scenes", "galaxy"}).out, HasSubstr("gravity.softening"));
  EXPECT_THAT(run_substep({"run", "--help"}).out, HasSubstr("--budget-ms"));
}

TEST(Commands, BadArgumentsAreOneClearMessage) {
  const Folder folder;
  for (const auto& [arguments, message] : std::vector<std::pair<Words, std::string>>{
           {{"--partciles", "5"}, "did you mean '--particles'"},
           {{"galaxi"}, "did you mean 'galaxy'"},
           {{"galaxy", "plummer"}, "unexpected argument 'plummer'"},
           {{"--particles", "0"}, "--particles must be"},
           {{"--particles", "-5"}, "--particles must be"},
           {{"--particles", "99999999999"}, "from 1 to 134217728"},
           {{"--fps", "nan"}, "--fps must be"},
           {{"--budget-ms", "0"}, "--budget-ms must be"},
           {{"--pacing", "fast"}, "realtime"},
           {{"--size", "640"}, "WIDTHxHEIGHT"},
           {{"--set", "dt"}, "KEY=VALUE"},
           {{"--set", "gravity.softning=1"}, "did you mean 'gravity.softening'"},
           {{"--device", "no such"}, "no OpenCL device matches"},
           {{"--load", folder / "absent.csv"}, "No such file"},
           {{"--capture", folder / "absent/a.csv"}, "its folder does not exist"},
           {{"--screenshot", folder.path()}, "it is a folder"},
           {{"--capture", "a", "--save", "./a"}, "named by two options"},
           {{"simulate"}, "--steps"},
           {{"simulate", "--steps", "1000000000", "--save", folder / "absent/a.csv"}, "cannot write"},
           {{"doctor", "baclog"}, "did you mean 'backlog'"},
           {{"report"}, "CAPTURE"},
           {{"report", "a.csv", "--fail-above", "5"}, "needs two captures"},
           {{"report", "a.csv", "--export", "excel", "b.csv"}, "presentmon or mangohud"},
           {{"report", "a.csv", "--html", "a.csv"}, "which is a capture to be read"},
           {{"bench", "pacnig"}, "did you mean 'pacing'"},
       }) {
    SCOPED_TRACE(arguments[0]);
    expect_refusal(run_substep(arguments), 2, message);
  }
}

TEST(Commands, TooManyParticlesForTheDeviceAreRefused) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  expect_refusal(run_substep({"simulate", "--steps", "1", "--particles", "100000000"}, {{"POCL_MEMORY_LIMIT", "1"}}), 2,
                 "too many");
}

TEST(Commands, AMissingDriverOrDisplayIsOneClearMessage) {
  const Folder empty;
  expect_refusal(run_substep({"run"}, {{"OCL_ICD_VENDORS", empty.path()}, {"OCL_ICD_FILENAMES", ""}}), 1,
                 "no OpenCL driver");
  expect_refusal(run_substep({"run"}, {{"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}}), 1, "--offscreen");
}

TEST(Commands, ARefusedRunLeavesEarlierFilesAlone) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const Folder folder;
  const std::string path = folder.write("a.csv", "precious");
  expect_refusal(run_substep(small_run + Words{"--handoff", "gl-sharing", "--capture", path}), 1, "cl_khr_gl_sharing");
  EXPECT_EQ(read_file(path), "precious");
}

TEST(Commands, ABenchmarkGivesItsRowsAsJson) {
  const auto rows = run_substep({"bench", "fixed", "--seconds", "0.2", "--json"}).json().at("fixed");
  EXPECT_EQ(rows.at(0)["steps_per_frame"], "adaptive");
  for (const auto& row : rows) EXPECT_GT(row["kept_percent"], 0.0);

  // The first count that is tried is the one that fills a frame at the flat-out speed.
  const double flat_out = 100 * rows[0].value("steps_per_s", 0.0) / rows[0].value("kept_percent", 0.0);
  const double first_tried = rows.size() > 1 ? std::stod(rows[1].value("steps_per_frame", "")) : 0.0;
  EXPECT_NEAR(first_tried, flat_out / rows[0].value("target_hz", 0.0) - 0.5, 0.51);
}

TEST(Commands, CtrlCEndsARunWithItsCaptureWhole) {
  Process process(substep_with(small_run + Words{"--seconds", "600", "--capture", "a.csv", "--json"}));
  ASSERT_TRUE(eventually([&] { return CaptureFile(process.folder() / "a.csv").rows.size() > 3; }));
  process.signal(SIGINT);
  const auto json = process.wait().json();
  EXPECT_EQ(CaptureFile(process.folder() / "a.csv").rows.size(), json["frames"]);
}

TEST(Commands, AfterAKillTheCaptureAndTheTraceOpen) {
  Process process(substep_with(small_run + Words{"--seconds", "600", "--capture", "a.csv", "--trace", "a.json"}));
  ASSERT_TRUE(eventually([&] { return CaptureFile(process.folder() / "a.csv").rows.size() > 20; }));
  process.signal(SIGKILL);
  process.wait();
  EXPECT_GT(run_substep({"report", process.folder() / "a.csv", "--json"}).json()["frames"], 20);
  EXPECT_GT(nlohmann::json::parse(read_file(process.folder() / "a.json"))["traceEvents"].size(), 20U);
}

TEST(Commands, ATimedCaptureEndsBeforeTheRunDoes) {
  Process process(substep_with(
      small_run + Words{"--frames", "40", "--fps", "40", "--capture", "a.csv", "--capture-seconds", "0.3"}));
  EXPECT_EQ(process.wait().status, 0);
  const CaptureFile capture(process.folder() / "a.csv");
  EXPECT_LE(capture.rows.size(), 14U);
  EXPECT_GE(capture.largest("time_s"), 0.3);
}

TEST(Commands, AFullDiskIsReportedAndTheRunGoesOn) {
  const Result result = run_substep(small_run + Words{"--frames", "10", "--capture", "/dev/full", "--json"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("No space left on device; the run goes on"));
  EXPECT_EQ(nlohmann::json::parse(result.out)["frames"], 10);
}

TEST(Commands, SlowDrawingIsThinnedAndSaysSo) {
  if (!on_pocl()) GTEST_SKIP() << "needs software OpenGL";
  Process process(substep_with({"run", "--offscreen", "--particles", "100000", "--fps", "1000", "--seconds", "600"}));
  EXPECT_TRUE(eventually([&] { return process.err().find("drawing 1 particle in 2") != std::string::npos; }));
  EXPECT_TRUE(eventually([&] { return process.err().find("frames are paced at") != std::string::npos; }));
}

}  // namespace
}  // namespace substep::test
