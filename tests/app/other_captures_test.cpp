// `substep report` on frame times that other tools, and people's own programs, have written.

#include "support/process.hpp"

#include <gmock/gmock.h>

namespace substep::test {
namespace {

using testing::HasSubstr;

std::string everyday_capture(const std::string& name) {
  return read_file(fixture("everyday/captures/" + name));
}

Result report_on(const std::string& text) {
  return run_substep({"report", Folder().write("a.csv", text), "--json"});
}

TEST(OtherCaptures, FourFramesAtAHundredASecondInEveryForm) {
  for (const auto& [text, tool, note] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {everyday_capture("one-column.csv"), "unknown", ""},
           {everyday_capture("fraps-frametimes.csv"), "fraps", ""},
           {everyday_capture("capframex.json"), "capframex", ""},
           {"FPS,100\nframe_ms\n10\n12\n8\n10\n", "unknown", ""},
           {"frame_ms,\n10,\n12,\n8,\n10,\n", "unknown", ""},
           {"frame,frametime_ms\n1,10\n2,12\n3,\n4,8\n5,10\n", "unknown", "rows with no time were left out: 1"},
           {"10\n12\n8\n10\n", "unknown", "ms is a guess"},
           {"Frame time (s)\n0,01\n0,012\n0,008\n0,01\n", "unknown", ""},
           {"n,frametime_us,gpu\n1,10000,a\n2,12000,a\n3,8000,a\n4,10000,a\n", "unknown", ""},
           {"time,FrameTime\n0.01,10\n0.022,12\n0.03,8\n0.04,10\n", "unknown", "ms is a guess"},
           {"time_s\n5\n5.01\n5.022\n5.03\n5.04\n", "unknown", "the moments of frames"},
           {"Time (ms)\n10\n12\n8\n10\n", "unknown", "the durations of frames"},
           {"MsBetweenPresents,a\n10,1\n12,1\n8,1\n10,1\n", "unknown", ""},
           {"time_s,frame_ms\n1,10\n2,12\n3,8\n4,10\n", "unknown", "samples and not every frame"},
           {R"({"Runs":[{"CaptureData":{"MsBetweenPresents":[10,12]}},{"CaptureData":{"MsBetweenPresents":[8,10]}}]})",
            "capframex", "2 runs"},
       }) {
    SCOPED_TRACE(text);
    const auto json = report_on(text).json();
    EXPECT_EQ(json["frames"], 4);
    EXPECT_NEAR(json["fps"], 100.0, 1e-6);
    EXPECT_NEAR(json["frame_ms"]["max"], 12.0, 1e-6);
    EXPECT_EQ(json["tool"], tool);
    EXPECT_THAT(json["notes"].dump(), HasSubstr(note.empty() ? "[]" : note));
  }
}

TEST(OtherCaptures, SamplesAndDoubtfulTimesAreRefused) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {everyday_capture("afterburner-samples.hml"), "Its rows are samples"},
           {"Time,Framerate,Frametime [ms]\n9:00:01,100,20\n9:00:02,100,25\n9:00:03,100,15\n",
            "samples and not frames"},
           {"time_s,frametime_ms\n1,20\n2,25\n3,15\n", "samples and not frames"},
           {"FPS\n60\n59\n", "frame rates, which are averages"},
           {"Frames, Time (ms), Min, Max, Avg\n600, 10000, 58, 61, 60\n", "frame rates, which are averages"},
           {"frame_ms\n10\n#DIV/0!\n", "a.csv:3: frame_ms is '#DIV/0!'"},
           {"temperature\n60\n59\n", "not a capture"},
           {"0.016\n0.017\n0.016\n", "unlikely in ms"},
           {"10\n20\n30\n40\n50\n60\n70\n80\n", "moments or durations"},
           {R"({"traceEvents":[]})", "only CapFrameX's are read"},
           {R"({"Runs":[{"CaptureData":{"MsBetweenPresents":[10,)", "cut short at byte"},
           {R"({"Runs":[{"CaptureData":{"MsBetweenPresents":[10,"x"]}}]})", "value 2 of MsBetweenPresents"},
       }) {
    const Result result = report_on(text);
    EXPECT_EQ(result.status, 2) << text;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(OtherCaptures, DisplayTimesThatTellAnotherStoryAreReported) {
  const auto json = report_on(everyday_capture("frameview-generated.csv")).json();
  EXPECT_EQ(json["tool"], "unknown");
  EXPECT_NEAR(json["low_1_percent_fps"], 51.5, 0.1);
  EXPECT_DOUBLE_EQ(json["display_low_1_percent_fps"], 200.0);
  EXPECT_THAT(json["notes"].dump(), HasSubstr("200 fps reached the display, with a 1% low of 200"));
  EXPECT_TRUE(report_on("MsBetweenPresents,MsBetweenDisplayChange\n10,10.2\n10.4,10.2\n").json()["notes"].empty());
}

}  // namespace
}  // namespace substep::test
