#include "support/devices.hpp"
#include "support/process.hpp"
#include "support/virtual_machine.hpp"

#include <substep/capture.hpp>
#include <substep/error.hpp>

#include <csignal>

#include <sys/resource.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

TEST(Capture, AnUnknownValueIsEmptyAndTextStaysText) {
  const Folder folder;
  {
    FrameFile capture(folder / "a.csv", FrameFormat::capture, {{"scene", "two\nlines,=1+1"}});
    capture.add({.frame = 0, .steps = 3, .mark = "=1+1,\"x\""});
    capture.add({.frame = 1, .frame_time = 16.5ms, .cause = Cause::start_lag, .commands = {{.name = "@a|b"}}});
  }
  const CaptureFile file(folder / "a.csv");
  EXPECT_EQ(file.properties.at("scene"), "two lines =1+1");
  ASSERT_EQ(file.rows.size(), 2U);
  EXPECT_EQ(file.rows[0].at("frame_ms"), "");
  EXPECT_EQ(file.rows[0].at("steps"), "3");
  EXPECT_EQ(file.rows[0].at("mark"), "'=1+1  x ");
  EXPECT_EQ(file.rows[1].at("frame_ms"), "16.5000");
  EXPECT_EQ(file.rows[1].at("cause"), "start-lag");
  EXPECT_EQ(file.rows[1].at("commands"), "'@a/b: n=1");
}

TEST(Capture, KeepsEveryColumnOfVersion1InPlace) {
  const Folder folder;
  FrameFile(folder / "a.csv", FrameFormat::capture).close();
  const CaptureFile released(fixture("capture-v1.csv"));
  CaptureFile now(folder / "a.csv");
  EXPECT_EQ(now.version_line, released.version_line);
  now.columns.resize(released.columns.size());
  EXPECT_EQ(now.columns, released.columns);
}

TEST(Capture, EarlierFilesAreKept) {
  const Folder folder;
  folder.write("a.1.csv", "oldest");
  const FrameFile capture(folder.write("a.csv", "earlier"), FrameFormat::capture);
  EXPECT_EQ(capture.earlier_file(), folder / "a.2.csv");
  EXPECT_EQ(read_file(folder / "a.1.csv"), "oldest");
  EXPECT_EQ(read_file(folder / "a.2.csv"), "earlier");
  EXPECT_THAT([&] { FrameFile(folder / "absent/a.csv", FrameFormat::capture); },
              throws_with<InputError>("No such file"));
}

TEST(Capture, ADiskThatFillsLeavesWholeFiles) {
  const Folder folder;
  FrameFile capture(folder / "a.csv", FrameFormat::capture);
  FrameFile trace(folder / "a.json", FrameFormat::trace);
  const auto add = [&](int frames) {
    for (FrameRecord record; frames > 0; --frames, record.time += 1s) {
      capture.add(record);
      trace.add(record);
    }
  };
  add(3);
  ASSERT_TRUE(eventually([&] { return CaptureFile(capture.path()).rows.size() == 3; }));

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{.rlim_cur = 20'000, .rlim_max = usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  add(1000);
  capture.close();
  trace.close();
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_THAT(capture.problem().value_or(""), testing::HasSubstr("a.csv is incomplete: File too large"));
  EXPECT_TRUE(read_file(capture.path()).ends_with('\n'));
  EXPECT_GE(CaptureFile(capture.path()).rows.size(), 3U);
  EXPECT_TRUE(nlohmann::json::accept(read_file(trace.path())));
}

/// A trace, checked against what Perfetto and Tracy's importer require.
class TraceFile {
 public:
  explicit TraceFile(const std::string& path) : events(nlohmann::json::parse(read_file(path))["traceEvents"]) {
    for (const auto& event : events) {
      EXPECT_TRUE(event["pid"].is_number_integer() && event["tid"].is_number_integer());
      if (event["ph"] == "X") slices_[event["tid"]][event["ts"]] = event;
      if (event["ph"] == "M" && event["name"] == "thread_name") names_[event["tid"]] = event["args"]["name"];
    }
    std::size_t slices = 0;
    for (const auto& [track, by_start] : slices_) {
      std::int64_t end = 0;
      for (const auto& [start, slice] : by_start) {
        EXPECT_GE(start, std::exchange(end, start + slice["dur"].get<std::int64_t>())) << slice;
        ++slices;
      }
    }
    EXPECT_EQ(slices, count("X"));
    EXPECT_EQ(count("b"), count("e"));
  }

  [[nodiscard]] std::size_t count(const char* phase) const {
    return static_cast<std::size_t>(
        std::count_if(events.begin(), events.end(), [&](const auto& e) { return e["ph"] == phase; }));
  }

  /// How many flows run from each kind of slice to each other kind.
  [[nodiscard]] std::map<std::string, int> flows() const {
    std::map<std::string, int> routes;
    std::map<std::string, std::string> sources;
    for (const auto& event : events) {
      if (event["ph"] != "s" && event["ph"] != "f") continue;
      const std::string key = nlohmann::json{event["id"], event["cat"], event["name"]}.dump();
      const std::string slice =
          names_.at(event["tid"]) + "/" + slices_.at(event["tid"]).at(event["ts"])["name"].get<std::string>();
      if (event["ph"] == "s") {
        EXPECT_TRUE(sources.emplace(key, slice).second);
      } else {
        EXPECT_EQ(event["bp"], "e");
        ++routes[sources.at(key).append(" > ").append(slice)];
      }
    }
    return routes;
  }

  nlohmann::json events;

 private:
  std::map<int, std::map<std::int64_t, nlohmann::json>> slices_;
  std::map<int, std::string> names_;
};

TEST(Trace, FlowsRunFromEnqueueToExecutionToPresent) {
  const Folder folder;
  VirtualMachine machine({.noise = 0.05, .outlier_every = 50});
  machine.pacer().mark("a \"quoted\" \\ \xFF mark");
  {
    FrameFile file(folder / "a.json", FrameFormat::trace, {{"scene", "\"\n"}});
    for (const FrameRecord& record : machine.run(101)) file.add(record);
  }
  const TraceFile trace(folder / "a.json");
  std::map<std::string, int> flows = trace.flows();
  EXPECT_GT(flows["Submit thread/steps > OpenCL queue 0/steps"], 300);
  EXPECT_GT(flows["OpenCL queue 0/steps > OpenCL queue 0/snapshot"], 90);
  EXPECT_GT(flows["OpenCL queue 0/snapshot > Frame thread/present"], 90);
  EXPECT_EQ(trace.count("i"), 1U);
  EXPECT_GT(trace.count("b"), 300U);
}

TEST(Trace, CommandsThatOverlapGetTracksOfTheirOwn) {
  const Folder folder;
  FrameRecord record{.time = 1s, .paced = false};
  for (int index = 0; index < 5; ++index) {
    record.commands.push_back({.name = "a", .times = {0s, 0s, 1ms * index, 1ms * index + 2500us}});
  }
  FrameFile(folder / "a.json", FrameFormat::trace).add(record);
  const TraceFile trace(folder / "a.json");
  const auto whole = [](const auto& event) { return event["name"] == "a" && event["dur"] == 2500; };
  EXPECT_EQ(std::count_if(trace.events.begin(), trace.events.end(), whole), 5);
}

}  // namespace
}  // namespace substep::test
