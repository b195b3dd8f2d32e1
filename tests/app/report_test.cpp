#include "support/process.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

namespace substep::test {
namespace {

using testing::HasSubstr;

nlohmann::json report_of(const std::string& path, const Words& options = {}) {
  return run_substep(Words{"report", path, "--json"} + options).json();
}

struct MadeRun {
  double step_ms = 2.0;
  int late_every = 100;
  std::string particles = "4096";
  int frames = 200;

  // At 50 Hz from 2 s on, with 16 ms of steps in each frame.
  [[nodiscard]] std::string text() const {
    std::string text = fmt::format(
        "# substep-capture 1\n# scene: galaxy\n# particles: {}\n"
        "frame,time_s,frame_ms,steps,sim_ms,latency_ms,shown_step,cause,target_ms,why\n",
        particles);
    for (int frame = 1; frame <= frames; ++frame) {
      const bool late = frame % late_every == 0;
      text += fmt::format("{0},{1:.3f},{2},{3},16.0,12.5,{0},{4},20.0,{5}\n", frame, 2 + 0.02 * frame,
                          late ? "45.5" : "20.0", 16 / step_ms, late ? "drawing" : "", late ? "It was slow." : "");
    }
    return text;
  }
};

TEST(Report, GivesTheFiguresOfAKnownCapture) {
  const Folder folder;
  const auto json = report_of(folder.write("a.csv", MadeRun().text()));
  EXPECT_EQ(json["scene"], "galaxy");
  EXPECT_EQ(json["particles"], 4096);
  EXPECT_EQ(json["frames"], 200);
  EXPECT_EQ(json["steps"], 1600);
  EXPECT_EQ(json["late_frames"], 2);
  EXPECT_EQ(json["causes"]["drawing"], 2);
  EXPECT_EQ(json["hitches"][0]["why"], "It was slow.");
  EXPECT_DOUBLE_EQ(json["step_cost_ms"], 2.0);
  EXPECT_NEAR(json["fps"], 200'000 / (198 * 20 + 2 * 45.5), 1e-9);
  EXPECT_NEAR(json["low_1_percent_fps"], 1000 / (20 + 0.01 * 25.5), 1e-9);
  EXPECT_THAT(run_substep({"report", folder / "a.csv"}).out, HasSubstr("lower the target rate"));
}

TEST(Report, AgreesWithTheRunThatMadeTheCapture) {
  Process process(substep_with({"--offscreen", "--size", "160x90", "--particles", "700", "--frames", "60", "--fps",
                                "40", "--capture", "a.csv", "--json"}));
  const auto run = process.wait().json();
  const auto report = report_of(process.folder() / "a.csv");
  for (const char* key :
       {"scene", "device", "particles", "steps", "handoff", "frames", "fresh_frames", "late_frames", "judged_frames"}) {
    EXPECT_EQ(report[key], run[key]) << key;
  }
  EXPECT_NEAR(report["fps"], run["fps"], 1e-3);
  EXPECT_NEAR(report["latency_ms"]["p99"], run["latency_ms"]["p99"], 1e-3);
  EXPECT_THAT(report["commands"].dump(), HasSubstr("\"forces\""));
}

TEST(Report, Version1StillOpens) {
  const CaptureFile fixture_rows(fixture("capture-v1.csv"));
  const auto json = report_of(fixture("capture-v1.csv"));
  EXPECT_EQ(json["frames"], fixture_rows.rows.size());
  EXPECT_EQ(json["steps"], fixture_rows.sum("steps"));
  EXPECT_EQ(json["causes"]["step-cost"], json["late_frames"]);
  EXPECT_GE(json["commands"].size(), 3U);
}

TEST(Report, ReadsACaptureAfterATripThroughASpreadsheet) {
  const Folder folder;
  const std::string clean = MadeRun().text();
  const auto edit = [](const std::string& text, const char* from, const char* to) {
    return std::regex_replace(text, std::regex(from), to);
  };
  const std::string padded = edit(clean, "(#[^\n]*)", "$1,,,,,,,,,");
  auto expected = report_of(folder.write("a.csv", clean));
  for (const std::string& text : {
           edit(padded, "\n", "\r\n").insert(0, "\xEF\xBB\xBF"),
           edit(edit(padded, ",", ";"), "([0-9])\\.([0-9])", "$1,$2"),
           edit(padded, ",", "\t"),
           edit(padded, "([^,\n]+)", "\"$1\""),
           edit(clean, "\\.0,", ",").append(",,,,,,,,,\n"),
       }) {
    EXPECT_EQ(report_of(folder.write("a.csv", text)), expected) << text.substr(0, 300);
  }
}

TEST(Report, ARowThatIsCutShortIsLeftOut) {
  const Folder folder;
  const auto json = report_of(folder.write("a.csv", MadeRun().text() + "201,6.02,2"));
  EXPECT_EQ(json["frames"], 200);
  EXPECT_THAT(json["notes"][0], HasSubstr("cut short"));
}

TEST(Report, ARowOfTotalsIsNotAFrame) {
  const Folder folder;
  const auto json = report_of(folder.write("a.csv", MadeRun().text() + "Total,,4051,1600\n"));
  EXPECT_EQ(json["frames"], 200);
  EXPECT_THAT(json["notes"][0], HasSubstr("no time"));
}

TEST(Report, BadInputNamesItsLineAndCause) {
  const Folder folder;
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "not a capture"},
           {"x,y,z\n1,2,3\n", "not a capture"},
           {"# substep-capture 2\nframe,frame_ms\n", "version 2 capture"},
           {"frame,frame_ms\n", "no frames"},
           {"frame,frame_ms\n1,16\n2,fast\n", "a.csv:3: frame_ms is 'fast'"},
           {"frame,frame_ms\n1,nan\n", "a.csv:2: frame_ms is 'nan'"},
           {"frame,frame_ms\n1,-4\n", "from 0 up"},
           {std::string(3U << 20U, 'x'), "limit of 1 MiB"},
       }) {
    const Result result = run_substep({"report", folder.write("a.csv", text)});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(Report, ASlowerKernelFailsThoughFrameTimesAreTheSame) {
  const Folder folder;
  const std::string before = folder.write("a.csv", MadeRun().text());
  const std::string slower = folder.write("b.csv", MadeRun{.step_ms = 4.0}.text());
  const auto json = report_of(before, {slower});
  EXPECT_DOUBLE_EQ(json["comparison"]["step_cost_ms"]["change_percent"], 100.0);
  EXPECT_DOUBLE_EQ(json["comparison"]["frame_mean_ms"]["change_percent"], 0.0);
  EXPECT_TRUE(json["warnings"].empty());

  const Result failed = run_substep({"report", before, slower, "--fail-above", "10"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("step_cost_ms went from 2.00 to 4.00"));
  EXPECT_EQ(run_substep({"report", before, slower, "--fail-above", "101"}).status, 0);
  EXPECT_EQ(run_substep({"report", slower, before, "--fail-above", "0"}).status, 0);
}

TEST(Report, MoreLateFramesFailAndOtherSettingsWarn) {
  const Folder folder;
  const Result result =
      run_substep({"report", folder.write("a.csv", MadeRun().text()),
                   folder.write("b.csv", MadeRun{.late_every = 10, .particles = "8192"}.text()), "--fail-above", "5"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("late_percent went from 1.00 to 10.0"));
  EXPECT_THAT(result.err, HasSubstr("particles is '4096' in the first and '8192' in the second"));
}

TEST(Report, ExportsReadBackWithTheSameFrames) {
  const Folder folder;
  const auto own = report_of(folder.write("a.csv", MadeRun().text()));
  for (const std::string tool : {"presentmon", "mangohud"}) {
    report_of(folder / "a.csv", {"--export", tool, folder / tool});
    const auto json = report_of(folder / tool, {"--fps", "50"});
    EXPECT_EQ(json["tool"], tool);
    for (const char* key : {"frames", "late_frames", "fps", "frame_ms"}) EXPECT_EQ(json[key], own[key]) << key;
  }
  EXPECT_TRUE(read_file(folder / "presentmon").starts_with("Application,"));
  EXPECT_TRUE(read_file(folder / "mangohud").starts_with("os,cpu,gpu,ram,kernel,driver,cpuscheduler\n"));
}

TEST(Report, ReadsMangoHudsMicrosecondsAndNoticesSamples) {
  const Folder folder;
  const auto json = report_of(
      folder.write("a.csv",
                   "v1\n0.6.8\n---SYSTEM INFO---\nos,cpu,gpu,ram,kernel,driver\nLinux,a,b,1,c,d\n---FRAME METRICS---\n"
                   "fps,frametime,cpu_load,elapsed\n100,10000,1,100000000\n50,20000,1,200000000\n"));
  EXPECT_DOUBLE_EQ(json["frame_ms"]["max"], 20.0);
  EXPECT_FALSE(json.contains("late_frames"));
  EXPECT_THAT(json["notes"][0], HasSubstr("samples"));
}

// Files from GameTechDev/PresentMon and CXWorld/CapFrameX, which are not part of this repository.
TEST(Report, GivesTheKnownFiguresOfPublicPresentMonFiles) {
  const std::filesystem::path samples = fixture("../../../shared/samples/captures");
  if (!std::filesystem::exists(samples)) GTEST_SKIP() << "no sample files";
  for (const auto& [file, frames, fps, low] : {std::tuple{"presentmon_test_case_0.csv", 197, 41.007, 3.513},
                                               {"presentmon_test_case_0_v1.csv", 199, 40.858, 3.513},
                                               {"presentmon_test_case_0_v2.csv", 197, 41.008, 3.511},
                                               {"presentmon_2019_farcry.csv", 1171, 76.757, 59.439}}) {
    const auto json = report_of(samples / file);
    EXPECT_EQ(json["frames"], frames) << file;
    EXPECT_NEAR(json["fps"], fps, 5e-4) << file;
    EXPECT_NEAR(json["low_1_percent_fps"], low, 5e-4) << file;
  }
}

TEST(Report, OfSeveralSwapChainsTakesTheOneWithMostFrames) {
  const Folder folder;
  const auto json =
      report_of(folder.write("a.csv",
                             "Application,ProcessID,SwapChainAddress,MsBetweenPresents\n"
                             "a,1,0x1,5\n\"b, c\",1,0x2,10\n\"b, c\",1,0x2,NA\n\"b, c\",1,0x2,30,extra\n"));
  EXPECT_EQ(json["application"], "b, c");
  EXPECT_DOUBLE_EQ(json["fps"], 50.0);
  EXPECT_THAT(json["notes"][0], HasSubstr("of 2 swap chains"));
}

}  // namespace
}  // namespace substep::test
