// A program with a loop of its own, and no Pacer.

#include "compute/program.hpp"
#include "driver/driver.hpp"
#include "support/devices.hpp"
#include "support/frames.hpp"
#include "support/process.hpp"

#include <substep/recorder.hpp>

#include <future>
#include <thread>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

class Recorded : public testing::Test {
 protected:
  Recorded() { set_arguments(kernel, buffer); }

  void turn(Recorder& recorder) {
    clEnqueueWriteBuffer(queue(), buffer(), CL_FALSE, 0, bytes, data.data(), 0, nullptr,
                         recorder.event("upload", bytes));
    cl::Event own;
    launch(queue(), kernel, {.groups = data.size()}, &own());
    recorder.add("double", own());
    clEnqueueReadBuffer(queue(), buffer(), CL_TRUE, 0, bytes, data.data(), 0, nullptr, recorder.event("read", bytes));
    recorder.end_frame();
  }

  std::vector<FrameRecord> run(int turns, Hertz rate = {}) {
    std::vector<FrameRecord> frames;
    Recorder recorder({.rate = rate, .on_frame = [&](const FrameRecord& record) { frames.push_back(record); }});
    for (; turns > 0; --turns) turn(recorder);
    recorder.close();
    return frames;
  }

  static constexpr std::size_t bytes = 4096;
  Compute compute{default_device()};
  cl::CommandQueue queue = retained<cl::CommandQueue>(compute.queue());
  cl::Buffer buffer{queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes};
  cl::Kernel kernel{build_program(queue, "kernel void twice(global uint* a) { a[get_global_id(0)] *= 2; }"), "twice"};
  std::vector<cl_uint> data = std::vector<cl_uint>(bytes / sizeof(cl_uint), 1);
};

TEST_F(Recorded, CommandsAreInOrderOnTheHostsClock) {
  const std::vector<FrameRecord> frames = run(200);
  ASSERT_EQ(frames.size(), 200U);
  for (const FrameRecord& record : frames) {
    ASSERT_EQ(record.commands.size(), 3U);
    const CommandRecord& read = record.commands[2];
    EXPECT_FALSE(record.host_timed);
    EXPECT_FALSE(record.commands[1].call.has_value());
    EXPECT_EQ(read.name, "read");
    EXPECT_EQ(read.bytes, bytes);
    EXPECT_LE(read.times.queued, read.times.submitted);
    EXPECT_LE(read.times.submitted, read.times.started);
    EXPECT_GE(read.times.queued, read.call->begun - 1ms);
    EXPECT_LE(read.times.ended, record.time + 1ms);
  }
}

TEST_F(Recorded, CommandsReachTheTraceAndTheReport) {
  const Folder folder;
  {
    Recorder recorder({.capture = folder / "a.csv", .trace = folder / "a.json"});
    recorder.mark("begun");
    for (int count = 0; count < 10; ++count) turn(recorder);
    EXPECT_EQ(test_driver::counts().flushes, 0);
    EXPECT_EQ(recorder.problem(), std::nullopt);
  }
  const auto report = run_substep({"report", folder / "a.csv", "--json"}).json();
  EXPECT_EQ(report["frames"], 10);
  EXPECT_FALSE(report.contains("steps"));
  EXPECT_EQ(report["marks"][0]["mark"], "begun");
  ASSERT_EQ(report["commands"].size(), 3U);
  const auto& read = report["commands"][2];
  EXPECT_EQ(read["command"], "read");
  EXPECT_EQ(read["count"], 10);
  EXPECT_EQ(read["bytes"], bytes);
  EXPECT_GE(read["call_ms"], read["run_ms"]);

  int reads = 0;
  const auto trace = nlohmann::json::parse(read_file(folder / "a.json"));
  for (const auto& event : trace["traceEvents"]) {
    if (event["name"] != "read" || !event["args"].contains("bytes")) continue;
    ++reads;
    for (const char* key : {"queued_us", "submitted_us", "started_us", "ended_us", "call_us"})
      EXPECT_TRUE(event["args"].contains(key));
  }
  EXPECT_EQ(reads, 10);
}

TEST_F(Recorded, TimestampsThatContradictTheHostAreFlagged) {
  using enum test_driver::Timestamps;
  for (const test_driver::Timestamps fault : {zero, too_fast, too_slow, reversed}) {
    test_driver::set_faults({.timestamps = fault});
    Recorder recorder;
    for (int count = 0; count < 5; ++count) {
      turn(recorder);
      std::this_thread::sleep_for(20ms);
    }
    recorder.close();
    EXPECT_TRUE(recorder.history().back().host_timed) << static_cast<int>(fault);
  }
}

TEST_F(Recorded, LateFramesGetACause) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  for (const auto& [faults, cause] : {std::pair{test_driver::Faults{.start_lag_ms = 20}, Cause::start_lag},
                                      {{.blocking_every = 3}, Cause::blocking_call}}) {
    run(1);
    test_driver::set_faults(faults);
    const std::vector<FrameRecord> frames = run(41, {200});
    EXPECT_GE(total(frames, [wanted = cause](const FrameRecord& r) { return r.cause == wanted; }), 36)
        << frames.back().why;
  }
}

TEST_F(Recorded, AProgramWithNoFramesAndSeveralThreadsLosesNothing) {
  const Folder folder;
  {
    Recorder recorder({.capture = folder / "a.csv"});
    const auto work = [&] {
      const cl::CommandQueue own(queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>(),
                                 CL_QUEUE_PROFILING_ENABLE);
      const cl::Buffer target(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, 4);
      for (int count = 0; count < 5000; ++count) {
        clEnqueueWriteBuffer(own(), target(), CL_FALSE, 0, 4, data.data(), 0, nullptr, recorder.event("write", 4));
      }
      own.finish();
    };
    const std::jthread other(work);
    work();
    recorder.add("nothing", nullptr);
    EXPECT_THAT(recorder.problem().value_or(""), testing::HasSubstr("1 commands were left out"));
  }
  int writes = 0;
  for (const auto& row : CaptureFile(folder / "a.csv").rows) {
    writes += std::stoi(row.at("commands").substr(std::string_view("write: n=").size()));
  }
  EXPECT_EQ(writes, 10'000);
}

TEST_F(Recorded, AFrameOfManyCommandsStaysOneFrameAndIsABacklog) {
  // Each launch has enough work that the queue, and not this loop, is most of the frame, even under a sanitizer.
  cl::Kernel churn(build_program(queue, R"(
    kernel void churn(global uint* a) {
      uint value = *a;
      for (int round = 0; round < 50000; ++round) value = value * value + 1;
      *a = value;
    })"),
                   "churn");
  set_arguments(churn, buffer);
  Recorder recorder({.rate = {10'000}});
  for (int frame = 0; frame < 3; ++frame) {
    cl::UserEvent gate(queue.getInfo<CL_QUEUE_CONTEXT>());  // So that they are all in the queue at once, on any device.
    clEnqueueBarrierWithWaitList(queue(), 1, &gate(), nullptr);
    for (int count = 0; count < 10'000; ++count) launch(queue(), churn, {}, recorder.event("churn"));
    gate.setStatus(CL_COMPLETE);
    clEnqueueReadBuffer(queue(), buffer(), CL_TRUE, 0, 4, data.data(), 0, nullptr, recorder.event("read", 4));
    recorder.end_frame();
  }
  recorder.close();
  ASSERT_EQ(recorder.history().size(), 3U);
  const FrameRecord& last = recorder.history().back();
  EXPECT_EQ(last.commands.size() + last.groups.at(0).count, 10'000U);
  EXPECT_GE(last.in_flight, 10'000U);
  EXPECT_EQ(name(last.cause), "backlog") << last.why;
  EXPECT_THAT(std::string(advice(last)), testing::HasSubstr("in the code"));
}

TEST_F(Recorded, WithoutProfilingTheDevicesTimeIsUnknown) {
  queue = cl::CommandQueue(queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>());
  const Folder folder;
  {
    Recorder recorder({.capture = folder / "a.csv"});
    turn(recorder);
  }
  EXPECT_EQ(CaptureFile(folder / "a.csv").rows.at(0).at("sim_ms"), "");
}

TEST_F(Recorded, AFailedCommandIsNotAFinishedOne) {
  const Folder folder;
  {
    Recorder recorder({.capture = folder / "a.csv"});
    cl::UserEvent doomed(queue.getInfo<CL_QUEUE_CONTEXT>());
    recorder.add("doomed", doomed());
    doomed.setStatus(CL_OUT_OF_RESOURCES);
    recorder.end_frame();
    EXPECT_TRUE(recorder.history().back().commands.at(0).failed);
  }
  EXPECT_EQ(CaptureFile(folder / "a.csv").rows.at(0).at("commands"), "doomed: n=1 failed=1");
}

// The command that close() waits for can finish only once another thread has added one of its own.
TEST_F(Recorded, AnotherThreadMayAddWhileCloseWaits) {
  Recorder recorder;
  cl::UserEvent gate(queue.getInfo<CL_QUEUE_CONTEXT>());
  cl::Event finished;
  launch(queue(), kernel, {.groups = data.size()}, &finished());
  finished.wait();
  clEnqueueWriteBuffer(queue(), buffer(), CL_FALSE, 0, bytes, data.data(), 1, &gate(), recorder.event("gated"));

  test_driver::set_faults({});
  auto closing = std::async(std::launch::async, [&] { recorder.close(); });
  EXPECT_TRUE(eventually([] { return test_driver::counts().blocking_calls > 0; }));
  auto adding = std::async(std::launch::async, [&] { recorder.add("meanwhile", finished()); });
  EXPECT_EQ(adding.wait_for(20s), std::future_status::ready);
  gate.setStatus(CL_COMPLETE);  // Even so, that a deadlock fails the test and does not hang it.
  closing.get();
  adding.get();

  recorder.close();
  ASSERT_EQ(recorder.history().size(), 2U);
  EXPECT_EQ(recorder.history().back().commands.at(0).name, "meanwhile");
}

}  // namespace
}  // namespace substep::test
