// `substep record` and `substep watch`, on programs that know nothing of them.

#include "support/desktop.hpp"
#include "support/devices.hpp"
#include "support/process.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

namespace substep::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string beside_tests(const std::string& name) {
  return substep_program().parent_path() / name;
}

Words subject(const std::string& part) {
  return {beside_tests("substep_test_subject"), part};
}

/// A finished `substep record`, over the test driver.
struct RecordedRun {
  explicit RecordedRun(const Words& program, const Words& options = {}, const std::string& faults = "",
                       Environment environment = {}) {
    environment.insert({{"OPENCL_LAYERS", driver_library()}, {"SUBSTEP_TEST_FAULTS", faults}});
    result =
        run_substep(Words{"record", "--capture", folder / "run.csv"} + options + Words{"--"} + program, environment);
    if (fs::exists(folder / "run.csv")) report = run_substep({"report", folder / "run.csv", "--json"}).json();
  }

  [[nodiscard]] nlohmann::json command(const std::string& name) const {
    for (const nlohmann::json& row : report.at("commands")) {
      if (row.at("command") == name) return row;
    }
    throw std::runtime_error("the capture has no " + name + ": " + result.err);
  }

  Folder folder;
  Result result;
  nlohmann::json report;
};

TEST(Record, CountsEveryCommandAndLeavesNoObjectBehind) {
  const Folder folder;
  const RecordedRun run(subject("frames"), {"--trace", folder / "run.json", "--html", folder / "run.html"}, "",
                        {{"SUBSTEP_TEST_COUNTS", folder / "counts.json"}});
  EXPECT_EQ(run.result.status, 0);
  EXPECT_EQ(run.result.out, "101000\n");
  EXPECT_THAT(run.result.err, HasSubstr("Verdict"));
  EXPECT_EQ(run.report["frames"], 21);
  EXPECT_EQ(run.report["properties"]["frame_end"], "a blocking read");
  EXPECT_EQ(run.command("add")["count"], 101'001);
  EXPECT_EQ(run.command("add")["failed"], 1);
  EXPECT_GT(run.command("add")["unsampled"], 0);
  EXPECT_EQ(run.command("clEnqueueReadBuffer")["bytes"], 4);
  EXPECT_THAT(nlohmann::json::parse(read_file(folder / "run.json")).dump(), HasSubstr("Host waits"));
  EXPECT_THAT(read_file(folder / "run.html"), HasSubstr("substep_test_subject"));
  const auto counts = nlohmann::json::parse(read_file(folder / "counts.json"));
  EXPECT_EQ(counts["live_objects"], 0);
  EXPECT_EQ(counts["flushes"], 0);
}

TEST(Record, WorksAsALayerAloneAndWhereTheLoaderIgnoresLayers) {
  for (const char* lacking : {"LD_PRELOAD", "OPENCL_LAYERS"}) {
    const Words without{"env", "-u", lacking};
    EXPECT_EQ(RecordedRun(without + subject("children")).command("add")["count"], 200) << lacking;
    const RecordedRun by_name(without + subject("looked-up"));
    EXPECT_EQ(by_name.command("add")["count"], 20) << lacking;
    EXPECT_EQ(by_name.command("clFinish")["count"], 20) << lacking;
  }
}

TEST(Record, TheProgramCannotTellFromItsAnswers) {
  const Result plain = Process(subject("questions")).wait();
  ASSERT_THAT(plain.out, HasSubstr("profiling -7"));
  EXPECT_EQ(RecordedRun(Words{"env", "-u", "OPENCL_LAYERS"} + subject("questions")).result.out, plain.out);
  const RecordedRun run(subject("questions"), {}, "", {{"OPENCL_LAYERS", ""}});
  EXPECT_EQ(run.result.out, plain.out);
  EXPECT_EQ(run.command("add")["failed"], 1);
}

TEST(Record, HoldsWithThreadsUserEventsCallbacksAndQueuesThatWaitForEachOther) {
  for (const auto& [part, sums, launches, faults] : {std::tuple{"threads", "1000\n1000\n1000\n1000\n4000\n", 8000, ""},
                                                     {"user-events", "200\n", 200, ""},
                                                     {"callbacks", "200\n", 200, ""},
                                                     {"two-queues", "200\n", 200, "lazy"}}) {
    const RecordedRun run(subject(part), {"--pace", "0.5", "--every-command"}, faults);
    EXPECT_EQ(run.result.out, sums) << part;
    EXPECT_EQ(run.command("add")["count"], launches) << part;
    EXPECT_THAT(run.result.err, testing::Not(HasSubstr("stopped holding"))) << part;
  }
}

TEST(Record, StreamsArgumentsAndTheExitStatusAreTheProgramsOwn) {
  Process process(Words{"sh", "-c", "echo typed | \"$@\"", "sh"} +
                  substep_with({"record", "--", "sh", "-c", R"(cat; printf '%s|' "$@"; echo own >&2; exit 7)", "sh",
                                "--pace", "--", "a b", ""}));
  const Result result = process.wait();
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out, "typed\n--pace|--|a b||");
  EXPECT_THAT(result.err, testing::StartsWith("own\nsubstep: no OpenCL call"));
  EXPECT_THAT(result.err, HasSubstr("sandbox"));

  const Words signals{"grep", "-E", "Sig(Blk|Ign)", "/proc/self/status"};
  const Words nohup{"sh", "-c", "trap '' INT HUP; exec \"$@\"", "sh"};
  EXPECT_EQ(Process(nohup + substep_with(Words{"record", "--"} + signals)).wait().out,
            Process(nohup + signals).wait().out);
}

TEST(Record, AKilledProgramLeavesEveryFrameThatItFinished) {
  const RecordedRun run(subject("crash"));
  EXPECT_EQ(run.result.status, 128 + SIGKILL);
  EXPECT_GE(run.report["frames"], 20);
  EXPECT_GE(run.command("add")["count"], 200);
}

TEST(Record, ASignalGoesOnToTheProgram) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    Process process(substep_with(Words{"record", "--capture", "run.csv", "--"} + subject("endless")));
    ASSERT_TRUE(eventually([&] { return process.out() == "running\n"; }));
    process.signal(signal);
    EXPECT_EQ(process.wait().status, 128 + signal);
    EXPECT_FALSE(CaptureFile(process.folder() / "run.csv").rows.empty());
  }
}

TEST(Record, AProgramThatOutlivesTheRecorderRunsOn) {
  Process process(
      substep_with(Words{"record", "--every-command", "--", "sh", "-c",
                         "\"$@\" & until [ -s .out ]; do sleep 0.01; done; kill -KILL $PPID; wait; echo end", "sh",
                         beside_tests("substep_test_subject"), "many", "200000"}));
  EXPECT_TRUE(eventually([&] { return process.out().ends_with("end\n"); }));
}

TEST(Record, MemoryStaysFlat) {
  const RecordedRun run(subject("many") + Words{"300000"}, {"--every-command"}, "", {{"OPENCL_LAYERS", ""}});
  std::istringstream lines(run.result.out);
  const std::vector<double> kibibytes{std::istream_iterator<double>(lines), {}};
  ASSERT_EQ(kibibytes.size(), 10U);
  EXPECT_LT(kibibytes.back() - kibibytes[2], 1024);  // Five bytes for each command would be more.
  EXPECT_EQ(run.command("add")["count"], 300'000);
}

TEST(Record, WorksFromAFolderWithASpaceInItsName) {
  const Folder folder;
  const fs::path home = folder / "my programs";
  fs::create_directory(home);
  fs::copy(substep_program(), home);
  const Words command = Words{home / "substep", "record", "--"} + subject("looked-up");
  EXPECT_THAT(Process(command).wait().err, HasSubstr("the OpenCL layer is missing"));
  fs::copy(beside_tests("libsubstep_layer.so"), home);
  EXPECT_THAT(Process(command).wait().err, testing::StartsWith("substep: saved 21 frames to substep-"));
}

TEST(Record, MistakesAreNamedBeforeTheProgramStarts) {
  for (const auto& [arguments, message] :
       {std::pair<Words, std::string>{{"record"}, "name the program after --"},
        {{"record", "touch", "ran"}, "name the program after --"},
        {{"record", "--pase", "8", "--", "touch", "ran"}, "did you mean '--pace'"},
        {{"record", "--pace", "0", "--", "touch", "ran"}, "--pace"},
        {{"record", "--capture", "no/folder.csv", "--", "touch", "ran"}, "no/folder.csv"},
        {{"record", "--capture", "ran", "--", "touch", "ran"}, "named in the program's command"},
        {{"record", "--", "./absent"}, "cannot start './absent': No such file"}}) {
    Process process(substep_with(arguments));
    const Result result = process.wait();
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_FALSE(fs::exists(process.folder() / "ran"));
  }
}

TEST(Record, AWindowsFramesEndAtItsSwap) {
  const XServer server;
  const RecordedRun run(substep_with({"run", "--particles", "64", "--size", "160x90", "--frames", "40", "--json"}), {},
                        "", server.environment());
  EXPECT_EQ(run.result.json()["frames"], 40);
  EXPECT_EQ(run.report["properties"]["frame_end"], "the swap");
  const CaptureFile capture(run.folder / "run.csv");
  const auto swapped = [](const CaptureFile::Row& row) { return !row.at("present_ms").empty(); };
  EXPECT_GE(std::count_if(capture.rows.begin(), capture.rows.end(), swapped), 40);
}

TEST(Record, WatchShowsTheFramesAndItsSliderPacesTheProgram) {
  Desktop desktop(Desktop::Command{Words{"watch", "--capture", "run.csv", "--"} + subject("endless")});
  EXPECT_TRUE(desktop.shows("a blocking read"));
  EXPECT_EQ(desktop.capture().sum("held_ms"), 0.0);
  desktop.press("no limit");
  desktop.type("0.5");
  EXPECT_TRUE(desktop.marks("pace 0.5 ms"));
  EXPECT_TRUE(desktop.reaches([](const CaptureFile::Row& row) { return !row.at("held_ms").empty(); }));
  desktop.press("Off");
  EXPECT_TRUE(desktop.marks("pace off"));

  desktop.key("alt+F4");
  EXPECT_TRUE(desktop.says("the recording goes on"));
  desktop.await_frames(3);
}

struct ProblemCase {
  const char* program;
  const char* frames;
  const char* faults;
  const char* rate;
  const char* cause;
};

TEST(FiveProblems, EachGetsItsVerdict) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  // The healthy one is judged at a rate that leaves room for a busy machine.
  for (const auto& [program, frames, faults, rate, cause] :
       {ProblemCase{"start_lag", "80", "start_lag_ms=20", "60", "start-lag"},
        {"tiny_copy", "150", "slow_copy_every=5", "60", "driver-outlier"},
        {"flush", "80", "lazy", "60", "flush"},
        {"readback", "60", "", "60", "readback"},
        {"healthy", "100", "lazy", "20", "none"}}) {
    const Words command{beside_tests("problems/") + program, frames};
    const RecordedRun run(command, {"--fps", rate}, faults);
    EXPECT_EQ(run.report["verdict"]["cause"], cause) << run.result.err;
    EXPECT_THAT(run.result.out, testing::MatchesRegex("[1-9][0-9]* steps\n"));
  }
}

TEST(FiveProblems, ABacklogIsNamedAndPacingBoundsIt) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const RecordedRun plain({beside_tests("problems/backlog"), "2"}, {}, "lazy");
  EXPECT_EQ(plain.report["verdict"]["cause"], "backlog") << plain.result.err;
  EXPECT_THAT(plain.report["verdict"]["sentence"], HasSubstr("--pace 8"));
  const RecordedRun paced({beside_tests("problems/backlog"), "40"}, {"--pace", "8"}, "lazy");
  EXPECT_GT(CaptureFile(plain.folder / "run.csv").largest("in_flight"), 200);
  EXPECT_LT(CaptureFile(paced.folder / "run.csv").largest("in_flight"), 100);
}

}  // namespace
}  // namespace substep::test
