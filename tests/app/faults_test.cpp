// The program on the test driver. How well it paces under each fault is tested in virtual time.

#include "support/devices.hpp"
#include "support/process.hpp"

namespace substep::test {
namespace {

using testing::HasSubstr;

const Words short_job{"--particles", "700", "--steps", "150", "--json"};

class Faults : public testing::Test {
 protected:
  void SetUp() override {
    if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  }

  // Whatever happens, the program gives back all that it took.
  Result run(const std::string& faults, const Words& arguments) {
    Result result = run_substep(arguments, {{"OPENCL_LAYERS", driver_library()},
                                            {"SUBSTEP_TEST_FAULTS", faults},
                                            {"SUBSTEP_TEST_COUNTS", folder / "counts.json"}});
    counts = nlohmann::json::parse(read_file(folder / "counts.json"));
    EXPECT_EQ(counts["live_objects"], 0);
    EXPECT_EQ(counts["open_maps"], 0);
    EXPECT_EQ(counts["violations"], nlohmann::json::array());
    return result;
  }

  Result run_drawn(const std::string& faults, const Words& options = {}) {
    return run(faults, Words{"run", "--offscreen", "--size", "160x90", "--steps-per-frame", "10", "--capture",
                             folder / "a.csv"} +
                           short_job + options);
  }

  void expect_the_true_state(const Result& result) {
    const auto json = result.json();
    EXPECT_EQ(json["state_hash"], run_substep(Words{"simulate"} + short_job).json()["state_hash"]);
    const CaptureFile capture(folder / "a.csv");
    EXPECT_EQ(capture.rows.size(), json["frames"]);
    EXPECT_EQ(capture.sum("steps"), 150);
    EXPECT_EQ(capture.rows.back().at("shown_step"), "150");
    EXPECT_LE(capture.largest("in_flight"), 8);
  }

  Folder folder;
  nlohmann::json counts;
};

TEST_F(Faults, NothingStartsUntilFlushed) {
  for (const char* loop : {"adaptive", "wall-clock", "finish-each", "finish-batch"}) {
    expect_the_true_state(run_drawn("lazy", {"--loop", loop}));
  }
}

TEST_F(Faults, WrongTimestampsFallBackToTheHostClock) {
  for (const std::string kind : {"zero", "too_fast", "too_slow", "reversed"}) {
    SCOPED_TRACE(kind);
    const Result result = run_drawn("timestamps=" + kind);
    expect_the_true_state(result);
    EXPECT_THAT(result.err, HasSubstr("pacing on the host clock"));
    EXPECT_EQ(result.json()["clock"], "host");
  }
}

TEST_F(Faults, StartLagShowsAsQueueWait) {
  expect_the_true_state(run_drawn("start_lag_ms=10"));
  EXPECT_GE(CaptureFile(folder / "a.csv").largest("queue_wait_ms"), 10.0);
}

TEST_F(Faults, RareOutliers) {
  expect_the_true_state(run_drawn("outlier_every=50"));
  EXPECT_GE(CaptureFile(folder / "a.csv").largest("sim_ms"), 8.0);
}

TEST_F(Faults, AnEnqueueThatBlocksShowsAsEnqueueTime) {
  expect_the_true_state(run_drawn("blocking_every=50"));
  EXPECT_GE(CaptureFile(folder / "a.csv").largest("enqueue_ms"), 20.0);
}

TEST_F(Faults, SharingThatFailsIsPassedOverWithItsReason) {
  const Result result = run_drawn("sharing=hollow");
  expect_the_true_state(result);
  EXPECT_EQ(result.json()["handoff"], "mapped-ring");
  EXPECT_THAT(result.err, HasSubstr("passed over the gl-sharing hand-off: bytes written by OpenCL did not reach"));
}

TEST_F(Faults, SharingKeepsTheRulesAndDrawsTheRingsPicture) {
  for (const std::string path : {"gl-sharing", "mapped-ring"}) {
    const Result result =
        run_drawn("lazy,sharing=emulated", {"--handoff", path, "--no-overlay", "--screenshot", folder / path});
    expect_the_true_state(result);
    EXPECT_EQ(counts["acquires"] > 15, path == "gl-sharing");
  }
  EXPECT_TRUE(read_file(folder / "gl-sharing") == read_file(folder / "mapped-ring"));
}

TEST_F(Faults, WorkGroupsOfOne) {
  expect_the_true_state(run_drawn("single_item_groups"));
  const double energy = run("", Words{"simulate"} + short_job).json()["energy"];
  EXPECT_NEAR(run("single_item_groups,pose_as_gpu", Words{"simulate"} + short_job).json()["energy"], energy, 1e-3);
}

TEST_F(Faults, AFailedAllocationIsAClearMessage) {
  const Result result = run("failing_allocation=2", Words{"simulate"} + short_job);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("the device is out of memory"));
}

TEST_F(Faults, ALostDeviceEndsWithAMessageAndAWholeCapture) {
  const Result result = run_drawn("lost_after_flushes=25", {"--steps", "100000", "--steps-per-frame", "1"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("the device was lost"));
  EXPECT_THAT(result.err, HasSubstr("frames to"));
  const CaptureFile capture(folder / "a.csv");
  ASSERT_GE(capture.rows.size(), 5U);
  EXPECT_EQ(capture.rows.back().at("frame"), std::to_string(capture.rows.size() - 1));
  EXPECT_TRUE(read_file(folder / "a.csv").ends_with('\n'));
}

}  // namespace
}  // namespace substep::test
