// What `substep report` concludes: its verdict, where the time went, and what changes did.

#include "support/process.hpp"
#include "support/virtual_machine.hpp"

#include <substep/capture.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace substep::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// A capture with a target of 20 ms, made a run of equal frames at a time.
class MadeCapture {
 public:
  /// `columns` follow time_s, frame_ms and target_ms.
  explicit MadeCapture(const std::string& columns, const std::string& properties = "", double start_s = 1.0)
      : text_(fmt::format("# substep-capture 1\n{}time_s,frame_ms,target_ms,{}\n", properties, columns)),
        now_s_(start_s) {}

  MadeCapture& add(int frames, double each_ms, const std::string& cells) {
    for (int frame = 0; frame < frames; ++frame)
      text_ += fmt::format("{:.6f},{},20,{}\n", now_s_ += each_ms / 1000.0, each_ms, cells);
    return *this;
  }

  [[nodiscard]] std::string write_in(const Folder& folder, const std::string& name = "a.csv") const {
    return folder.write(name, text_);
  }
  [[nodiscard]] nlohmann::json json() const { return run_substep({"report", write_in(Folder()), "--json"}).json(); }
  [[nodiscard]] std::string text() const { return run_substep({"report", write_in(Folder())}).out; }

 private:
  std::string text_;
  double now_s_;
};

std::string sentence_in(const nlohmann::json& report) {
  return report["verdict"]["sentence"];
}

TEST(ReportVerdict, AStrayOrTwoIsWellAndOneLateFrameInTwentyIsNot) {
  const auto with_late = [](int on_time, int late, double late_ms) {
    return MadeCapture("steps,cause").add(on_time, 20, "4,").add(late, late_ms, "4,driver-outlier").json();
  };
  EXPECT_EQ(with_late(100, 0, 0)["verdict"]["sentence"], "All is well: at 50.0 fps, none of 100 frames were late.");
  EXPECT_EQ(with_late(60, 2, 100)["verdict"]["cause"], "none");
  EXPECT_EQ(with_late(9, 2, 120)["verdict"]["cause"], "driver-outlier");
  EXPECT_EQ(with_late(57, 3, 28)["verdict"]["cause"], "driver-outlier");
  EXPECT_EQ(with_late(1900, 100, 28)["verdict"]["cause"], "driver-outlier");
  EXPECT_EQ(with_late(100, 1, 3000)["verdict"]["cause"], "driver-outlier");
  EXPECT_EQ(with_late(0, 2, 28)["verdict"]["cause"], "driver-outlier");
}

TEST(ReportVerdict, SaysWhereFramesEndedLast) {
  MadeCapture capture("mark", "# frame_end: clFinish\n");
  EXPECT_EQ(capture.add(10, 20, "").json()["frame_end"], "clFinish");
  EXPECT_EQ(capture.add(1, 20, "frames now end at the swap").json()["frame_end"],
            "the swap from 1.22 s on, and at first clFinish");
}

TEST(ReportVerdict, LeadsTheTextAndRanksCausesByTimeLost) {
  MadeCapture capture("steps,cause,why");
  capture.add(50, 20, "4,,").add(20, 25, "4,drawing,Slow drawing.");
  for (const int length : {120, 320, 220})
    capture.add(1, length, fmt::format("4,backlog,The frame took {} ms against 20 ms: much. Queue less.", length));
  const auto json = capture.json();
  EXPECT_EQ(json["verdict"]["cause"], "backlog");
  EXPECT_THAT(sentence_in(json), HasSubstr("23 of 73 frames were late and lost 700 ms, 86% of it for this reason. "
                                           "A typical one took 220 ms against 20 ms: much. Queue less."));
  EXPECT_EQ(json["causes"], (nlohmann::json{{"backlog", 3}, {"drawing", 20}}));
  EXPECT_EQ(json["time_lost_ms"], (nlohmann::json{{"backlog", 600.0}, {"drawing", 100.0}}));

  const std::string text = capture.text();
  EXPECT_THAT(text, StartsWith("Verdict: backlog\n  " + sentence_in(json)));
  EXPECT_LT(text.find("\n  backlog "), text.find("\n  drawing "));
}

TEST(ReportVerdict, AFewFramesOfSecondsAreEnough) {
  EXPECT_EQ(MadeCapture("cause", "", 0.0).add(3, 2000, "backlog").json()["verdict"]["cause"], "backlog");
  // All but the last frame fall in the warm-up.
  EXPECT_EQ(MadeCapture("cause", "", 0.0).add(3, 330, "backlog").add(1, 20, "").json()["verdict"]["cause"], "backlog");
}

TEST(ReportVerdict, ASlowStartHidesNothingAndIsNoFault) {
  const auto after_compiling = [](double each_ms, const std::string& cause) {
    return MadeCapture("cause", "", 0.0).add(1, 3000, "blocking-call").add(50, each_ms, cause).json();
  };
  EXPECT_EQ(after_compiling(30, "start-lag")["verdict"]["cause"], "start-lag");
  const auto healthy = after_compiling(20, "");
  EXPECT_EQ(healthy["verdict"]["cause"], "none");
  EXPECT_THAT(sentence_in(healthy), HasSubstr("A frame of 3.00 s at the start is left out"));
}

TEST(ReportVerdict, ARecordedProgramNeverGetsTheDemosAdvice) {
  const std::string demos = "Budget by finished device time and not by enqueue time: use the adaptive loop.";
  for (const std::string& why : {std::string(), "It was slow. " + demos}) {
    const std::string text = MadeCapture("steps,draw_ms,cause,why").add(5, 500, ",,backlog," + why).text();
    EXPECT_THAT(text, HasSubstr("Enqueue only as much as the device can finish"));
    EXPECT_THAT(text, Not(HasSubstr("adaptive")));
  }
  EXPECT_THAT(MadeCapture("steps,cause").add(5, 500, "9,backlog").text(), HasSubstr(demos));
}

TEST(ReportVerdict, AProgramWithNoFramesIsStillSummedUp) {
  const Folder folder;
  const std::string path = folder.write("a.csv",
                                        "# substep-capture 1\ntime_s,frame_ms,target_ms,sim_ms,commands\n"
                                        "1,,20,300,a: n=1 run=100 | b: n=4 run=50 unsampled=3\n"
                                        "2,,20,200,b: n=6 run=50 unsampled=3 failed=2\n");
  const auto json = run_substep({"report", path, "--json"}).json();
  EXPECT_EQ(json["verdict"]["cause"], "unknown");
  EXPECT_EQ(sentence_in(json),
            "No frames were found, so none can be late. The device was busy for 500 ms of 2.00 s. The costliest "
            "command was 'b', with 400 ms in all. 2 commands failed, such as 'b'.");
  EXPECT_THAT(run_substep({"report", path}).out, HasSubstr("none found in 2.00 s"));
}

TEST(ReportVerdict, OtherToolsCapturesGetWhatTheirDataAllows) {
  const Folder folder;
  const auto verdict = [&](const std::string& times, const Words& options = {}) {
    return run_substep(Words{"report", folder.write("a.csv", "frametime_ms\n" + times), "--json"} + options).json();
  };
  const std::string even = "10\n11\n9\n10\n10\n10\n10\n";
  EXPECT_EQ(verdict(even)["verdict"]["cause"], "none");
  EXPECT_THAT(sentence_in(verdict(even)), HasSubstr("No target is known"));
  EXPECT_EQ(verdict(even + "50\n50\n50\n")["verdict"]["cause"], "unknown");
  EXPECT_EQ(verdict(even, {"--fps", "100"})["verdict"]["cause"], "none");
  const auto late = verdict(even, {"--fps", "200"});
  EXPECT_EQ(late["verdict"]["cause"], "unknown");
  EXPECT_THAT(sentence_in(late), StartsWith("7 of 7 frames were late against a target of 5.00 ms, and lost 35.0 ms"));
}

TEST(ReportVerdict, NamesASharedGpuThoughNoFrameIsLate) {
  const std::string mark = "GPU shared: work waits";
  const auto midway = MadeCapture("steps,mark").add(100, 20, "100,").add(1, 20, "28," + mark).add(99, 20, "28,").json();
  EXPECT_EQ(midway["verdict"]["cause"], "shared-gpu");
  EXPECT_THAT(sentence_in(midway),
              HasSubstr("for 50% of the time, and none of 200 frames were late. Steps fell by 72%"));

  // Begun while it was shared, and saved after it no longer was.
  EXPECT_EQ(MadeCapture("steps", "# shared_gpu: yes\n").add(50, 20, "28").json()["shared_gpu_frames"], 50);
  MadeCapture ended("steps,mark");
  ended.add(30, 20, "28,").add(1, 20, "100,GPU no longer shared");
  EXPECT_EQ(ended.json()["verdict"]["cause"], "shared-gpu");
  const auto briefly = ended.add(969, 20, "100,").json();
  EXPECT_EQ(briefly["verdict"]["cause"], "none");
  EXPECT_THAT(sentence_in(briefly), HasSubstr("Another program used the GPU for 3% of the time"));
}

TEST(ReportVerdict, NamesTheSharedGpuInAPacersOwnCapture) {
  const Folder folder;
  FrameFile file(folder / "a.csv", FrameFormat::capture);
  VirtualMachine machine({.noise = 0.02, .draw = Milliseconds{3.0}});
  const auto compete = [&](std::size_t frame) {
    if (frame == 300) machine.hardware().time_slice = Milliseconds{2.0};
  };
  for (const FrameRecord& record : machine.run(600, compete)) file.add(record);
  file.close();
  const auto json = run_substep({"report", folder / "a.csv", "--json"}).json();
  EXPECT_EQ(json["verdict"]["cause"], "shared-gpu");
  EXPECT_THAT(sentence_in(json), HasSubstr("Steps fell by"));
  EXPECT_EQ(json["stretches"].at(1)["after"], "GPU shared");
}

TEST(ReportTime, ARecordedFramesPartsAddUpToIt) {
  MadeCapture capture("enqueue_ms,wait_ms,held_ms,present_ms,sim_ms,cause", "# frame_end: the swap\n");
  capture.add(9, 20, "6,4,1,3,5,").add(1, 120, "106,104,1,3,,readback");
  const auto spent = capture.json()["time_spent"];
  const auto parts = [](double whole, double waiting, const nlohmann::json& device) {
    return nlohmann::json{{"frame_ms", whole}, {"own_code_ms", 10}, {"enqueue_ms", 2},    {"wait_ms", waiting},
                          {"held_ms", 1},      {"present_ms", 3},   {"device_ms", device}};
  };
  EXPECT_EQ(spent["average_frame"], parts(30, 14, 5));
  EXPECT_EQ(spent["late_frame"], parts(120, 104, nullptr));
  EXPECT_THAT(capture.text(), testing::ContainsRegex("waiting for the device +14 +104\n"));
  EXPECT_THAT(capture.text(), HasSubstr("frames end at    the swap"));
}

TEST(ReportTime, APacedFramesPartsAddUpToIt) {
  const auto spent = MadeCapture("sim_ms,draw_ms,draw_wait_ms,present_ms").add(9, 20, "15,3,1,2").json()["time_spent"];
  EXPECT_EQ(spent["average_frame"], (nlohmann::json{{"frame_ms", 20},
                                                    {"between_frames_ms", 14},
                                                    {"draw_wait_ms", 1},
                                                    {"draw_ms", 3},
                                                    {"present_ms", 2},
                                                    {"device_ms", 15}}));
  EXPECT_TRUE(spent["late_frame"].is_null());
}

TEST(ReportTime, CommandsAreWeighedByAllTheirRunsAndNotOnlyTheSampled) {
  MadeCapture capture("commands");
  capture.add(10, 20, "big: n=1 run=3 | clFinish: n=1 call=9 unsampled=1 | small: n=101 run=0.2 unsampled=98 failed=1");
  const auto commands = capture.json()["commands"];
  EXPECT_EQ(commands[0]["command"], "big");
  EXPECT_TRUE(commands[1]["run_ms"].is_null());
  EXPECT_NEAR(commands[2]["run_ms"], 0.1, 1e-9);
  EXPECT_NEAR(commands[2]["device_ms_per_frame"], 10.0, 1e-9);
  EXPECT_EQ(commands[2]["unsampled"], 980);
  EXPECT_EQ(commands[2]["failed"], 10);
  EXPECT_THAT(capture.text(), testing::ContainsRegex("failed\n  small [^\n]*\n  big [^\n]*\n  clFinish "));

  // A Pacer's kernel that runs in few steps takes little of a frame, however long it runs.
  MadeCapture paced("steps,sim_ms,commands");
  const auto kernels = paced.add(9, 20, "8,16,forces: n=1 steps=1 run=1")
                           .add(1, 20, "8,16,energy: n=1 steps=1 run=3")
                           .json()["commands"];
  EXPECT_NEAR(kernels[0]["device_ms_per_frame"], 12.0, 1e-9);
  EXPECT_NEAR(kernels[1]["device_ms_per_frame"], 4.0, 1e-9);
}

TEST(ReportChanges, ADragIsOneChangeAndEachStretchGetsARow) {
  MadeCapture capture("steps,sim_ms,draw_ms,mark");
  capture.add(50, 20, "8,16,2,");
  for (int notch = 1; notch <= 600; ++notch) capture.add(1, 20, fmt::format("1,1,1,budget {} ms", notch));
  capture.add(20, 20, "4,16,3,").add(1, 20, "4,16,3,screenshot").add(29, 20, "4,16,3,");
  capture.add(1, 20, "1,1,1,dt 0.5 | smooth on").add(40, 20, "2,16,4,");
  const auto json = capture.json();
  std::vector<std::string> rows;
  for (const auto& row : json["stretches"]) {
    rows.push_back(fmt::format("{}: {:g} frames, {:g} a second at {:g}, drawing {:g}", row["after"].get<std::string>(),
                               row["frames"].get<double>(), row["steps_per_s"].get<double>(),
                               row["step_cost_ms"].get<double>(), row["draw_mean_ms"].get<double>()));
  }
  EXPECT_THAT(rows, testing::ElementsAre("the start: 50 frames, 400 a second at 2, drawing 2",
                                         "budget 600 ms: 50 frames, 200 a second at 4, drawing 3",
                                         "dt 0.5, smooth on: 40 frames, 100 a second at 8, drawing 4"));
  EXPECT_EQ(json["marks"].size(), 500U);
  EXPECT_THAT(capture.text(), HasSubstr("\n  budget 600 ms "));

  const Folder folder;
  const std::string path = capture.add(1, 20, "1,1,1,dt 0.25").write_in(folder);
  EXPECT_THAT(run_substep({"report", path, path}).err, HasSubstr("a.csv: budget 600 ms, smooth on, dt 0.25\n"));
}

TEST(ReportChanges, AComparisonHasStepsDrawingPointsAndEverySetting) {
  const Folder folder;
  const std::string columns = "steps,draw_ms,cause";
  const Words report{
      "report",
      MadeCapture(columns, "# started: a\n# size: 1\n# same: 2\n# gone: 3\n").add(100, 20, "8,2,").write_in(folder),
      MadeCapture(columns, "# started: b\n# size: 4\n# same: 2\n# new: 5\n")
          .add(90, 20, "4,3,")
          .add(10, 20, "4,3,drawing")
          .write_in(folder, "b.csv")};
  const auto json = run_substep(report + Words{"--json"}).json();
  EXPECT_NEAR(json["comparison"]["steps_per_s"]["change_percent"], -50.0, 1e-6);
  EXPECT_EQ(json["comparison"]["draw_mean_ms"]["change_percent"], 50.0);
  EXPECT_EQ(json["comparison"]["late_percent"]["change_percent"], 10.0);
  EXPECT_EQ(json["comparison"]["late_percent"]["change_unit"], "points");
  EXPECT_EQ(json["changed_settings"], nlohmann::json::parse(R"({"size": {"first": "1", "second": "4"},
      "gone": {"first": "3", "second": null}, "new": {"first": null, "second": "5"}})"));

  const std::string text = run_substep(report).out;
  for (const char* part : {"-50.0%\n", "+10.00 points\n", "Settings that changed", "\n  gone ", "\n  new "})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_EQ(run_substep(report + Words{"--fail-above", "11"}).status, 0);  // Drawing is not judged.
}

TEST(ReportVerdict, OddNumbersGiveAReportInEveryForm) {
  const Folder folder;
  const std::string header =
      "# substep-capture 1\ntime_s,frame_ms,target_ms,steps,sim_ms,display_ms,cause,mark,why,commands\n";
  for (const char* rows : {"0,0,0,0,0,0,backlog,|,,a: n=0\n",
                           "9e29,9e29,1e-30,9e29,9e29,9e29,flush,GPU shared,\xFF,a: n=inf run=nan failed=inf\n"
                           "0,0,,,,,nonsense,a |,x,b: n=-1 run=1e308 unsampled=-1e308 steps=nan\n",
                           "5,,,,,,drawing,GPU shared:,x,a: n=1 failed=3\n5,1e-300,,,,,,GPU no longer shared,,\n"}) {
    const std::string path = folder.write("a.csv", header + rows);
    EXPECT_NE(sentence_in(run_substep({"report", path, path, "--json"}).json()), "") << rows;
    EXPECT_EQ(run_substep({"report", path, path, "--html", folder / "a.html"}).status, 0) << rows;
  }
}

}  // namespace
}  // namespace substep::test
