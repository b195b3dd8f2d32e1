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
  Result run(const std::string& faults, const Words& arguments, Environment environment = {}) {
    environment.insert({{"OPENCL_LAYERS", driver_library()},
                        {"SUBSTEP_TEST_FAULTS", faults},
                        {"SUBSTEP_TEST_COUNTS", folder / "counts.json"}});
    Result result = run_substep(arguments, environment);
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

TEST_F(Faults, SharingIsNotTriedWhereItCouldDoHarm) {
  for (const auto& [fault, reason] :
       {std::pair{"pose_as_gpu", "on different devices"}, std::pair{"platform=intel", "would race with drawing"},
        std::pair{"platform=rusticl", "would race with drawing"}}) {
    const Result result = run_drawn(std::string("sharing=emulated,") + fault);
    EXPECT_EQ(result.json()["handoff"], "mapped-ring");
    EXPECT_THAT(result.err, testing::ContainsRegex(std::string("passed over the gl-sharing hand-off: .*") + reason));
    EXPECT_EQ(counts["acquires"], 0);
  }
}

TEST_F(Faults, TheDefaultDeviceIsTheOneMeasuredFastest) {
  for (const unsigned slow : {1U, 2U}) {
    const Folder cache;
    const Environment two_devices{{"POCL_DEVICES", "basic pthread"}, {"SUBSTEP_CACHE", cache.path()}};
    const auto list = [&](const std::string& faults) {
      return run(faults, {"devices", "--json"}, two_devices).json()["devices"];
    };
    const auto devices = list("pose_as_gpu,slow_device=" + std::to_string(slow));
    ASSERT_EQ(devices.size(), 2U);
    EXPECT_EQ(devices[2 - slow]["default"], true);
    EXPECT_EQ(list("pose_as_gpu"), devices);
    EXPECT_EQ(counts["launches"], 0);
  }
  run("", {"devices"});
  EXPECT_EQ(counts["launches"], 0) << "a lone device needs no measuring";
}

TEST_F(Faults, ADeviceThatIsTooOldIsPassedOverWithItsReason) {
  const Environment two_devices{{"POCL_DEVICES", "basic pthread"}};
  const auto devices = run("old_device=1", {"devices", "--json"}, two_devices).json()["devices"];
  EXPECT_EQ(devices[1]["default"], true);
  EXPECT_THAT(run("old_device=1", {"devices"}).out, HasSubstr("Cannot be used: it has only OpenCL 1.1"));

  const Result asked = run("old_device=1", {"simulate", "--steps", "1", "--device", "0"}, two_devices);
  EXPECT_EQ(asked.status, 2);
  EXPECT_THAT(asked.err, HasSubstr("only OpenCL 1.1"));
  const Result alone = run("old_device=1", {"simulate", "--steps", "1"});
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.err, testing::AllOf(HasSubstr("only OpenCL 1.1"), HasSubstr("pocl-opencl-icd")));
}

TEST_F(Faults, AnEmptyRusticlIsExplained) {
  EXPECT_THAT(run("platform=rusticl,no_devices", {"devices"}).err, HasSubstr("RUSTICL_ENABLE"));
  EXPECT_THAT(run("no_devices", {"devices"}).err, testing::Not(HasSubstr("RUSTICL_ENABLE")));
  EXPECT_THAT(run("platform=rusticl", {"devices"}).out, testing::Not(HasSubstr("RUSTICL_ENABLE")));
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
