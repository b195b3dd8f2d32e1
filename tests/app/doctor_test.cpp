// The doctor must find what the test driver does wrong.

#include "support/devices.hpp"
#include "support/process.hpp"

namespace substep::test {
namespace {

using testing::HasSubstr;

nlohmann::json examine(const std::string& problem, const std::string& faults, const Words& options = {}) {
  const Environment environment{{"OPENCL_LAYERS", driver_library()}, {"SUBSTEP_TEST_FAULTS", faults}, {"DISPLAY", ""}};
  const auto json = run_substep(Words{"doctor", problem, "--seconds", "0.6", "--json"} + options, environment).json();
  EXPECT_EQ(json["problems"].size(), 1U);
  return json["problems"][problem];
}

TEST(Doctor, EndsWithAdviceOnEveryProblem) {
  const Result result = run_substep({"doctor", "--seconds", "0.3", "--bytes", "40000"}, {{"DISPLAY", ""}});
  ASSERT_EQ(result.status, 0) << result.err;
  const std::string advice = result.out.substr(result.out.find("\nAdvice\n"));
  for (const char* problem : {"start-lag", "tiny-copy", "flush", "driver"}) EXPECT_THAT(advice, HasSubstr(problem));
  EXPECT_THAT(advice, HasSubstr("backlog    reproduced"));
  EXPECT_THAT(advice, HasSubstr("readback   reproduced"));
  EXPECT_THAT(result.out, HasSubstr("100x100"));
}

TEST(Doctor, WithoutOpenGlSkipsOnlyWhatNeedsIt) {
  const Environment no_gl{
      {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}, {"__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent.json"}};
  const auto problems = run_substep({"doctor", "--seconds", "0.2", "--json"}, no_gl).json()["problems"];
  ASSERT_EQ(problems.size(), 6U);
  for (const auto& [name, finding] : problems.items()) EXPECT_EQ(finding["status"] == "skipped", name == "start-lag");
}

TEST(Doctor, FindsADriverThatWaitsForAFlush) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const auto finding = examine("flush", "lazy");
  EXPECT_EQ(finding["status"], "reproduced");
  EXPECT_GT(finding["batches"][0]["wait_ms"], finding["batches"][1]["wait_ms"]);
}

TEST(Doctor, FindsAStartLag) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const auto finding = examine("start-lag", "start_lag_ms=10,sharing=emulated", {"--bytes", "4096"});
  EXPECT_EQ(finding["status"], "reproduced");
  const auto& kernel = finding["commands"][0];
  EXPECT_GE(kernel["queued_to_submit_ms"].get<double>() + kernel["submit_to_start_ms"].get<double>(), 10.0);
  EXPECT_EQ(finding["frames"][0]["substep_path"], "gl-sharing");
}

// As on llvmpipe, which compiles at the first launch and ends long loops early.
TEST(Doctor, GivesAPositiveStepTimeWhereWorkSeemsToTakeNone) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const auto loop = examine("backlog", "idle_kernels,slow_first_launches=16")["loops"][0];
  EXPECT_GT(loop["step_ms"], 0.0);
  EXPECT_GT(loop["steps_per_frame"], 1.0);
}

TEST(Doctor, LeavesOutTimesThatCannotBeTrue) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const auto kernel = examine("start-lag", "timestamps=start_before_submit", {"--bytes", "4096"})["commands"][0];
  EXPECT_TRUE(kernel["submit_to_start_ms"].is_null());
  EXPECT_GE(kernel["run_ms"], 0.0);
  EXPECT_THAT(examine("start-lag", "timestamps=zero", {"--bytes", "4096"})["verdict"], HasSubstr("a kernel costs"));
}

TEST(Doctor, FindsOutliersAndWrongTimestamps) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const auto finding = examine("tiny-copy", "blocking_every=100");
  EXPECT_EQ(finding["status"], "reproduced");
  EXPECT_GE(finding["copies"][1]["max_ms"], 20.0);
  EXPECT_THAT(examine("tiny-copy", "timestamps=zero")["advice"], HasSubstr("Do not trust"));
  EXPECT_THAT(examine("driver", "timestamps=too_fast", {"--bytes", "64"})["verdict"], HasSubstr("in the wrong unit"));
}

}  // namespace
}  // namespace substep::test
