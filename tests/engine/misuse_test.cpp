// What a Pacer does for a caller that makes a mistake, or whose own code throws.

#include "support/counter_grid.hpp"
#include "support/devices.hpp"
#include "support/virtual_machine.hpp"

#include <substep/error.hpp>
#include <substep/pacer.hpp>

#include <gmock/gmock.h>

#include <atomic>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

/// Makes a call for each letter: Wait, Begin_frame, Drawn, End_frame, draiN, Rest, Last_frame, and with the capitals
/// S and F, end_frame with a SwapReport and drawing_finished.
void make_calls(Pacer& pacer, std::string_view letters) {
  const std::map<char, std::function<void()>> calls{{'w', [&] { pacer.wait(); }},
                                                    {'b', [&] { pacer.begin_frame(); }},
                                                    {'d', [&] { pacer.drawn(); }},
                                                    {'e', [&] { pacer.end_frame(); }},
                                                    {'n', [&] { pacer.drain(); }},
                                                    {'r', [&] { pacer.rest(); }},
                                                    {'l', [&] { pacer.last_frame(); }},
                                                    {'S', [&] { pacer.end_frame(SwapReport{}); }},
                                                    {'F', [&] { pacer.drawing_finished({}); }}};
  for (const char letter : letters) calls.at(letter)();
}

void repeat_calls(Pacer& pacer, std::string_view letters, int turns) {
  for (; turns > 0; --turns) make_calls(pacer, letters);
}

TEST(CallOrder, EveryLoopThatMadeFramesInTheReleaseStillDoes) {
  for (const char* loop : {"be",   "wbde", "wwbe", "eb",   "dewb", "bed", "bdde",   "bee",    "beee",  "bbe",
                           "bwbe", "bdbe", "bnde", "bdne", "ben",  "ber", "brdebe", "bdrebe", "blder", "webe"}) {
    VirtualMachine machine({});
    EXPECT_NO_THROW(repeat_calls(machine.pacer(), loop, 100)) << loop;
    machine.pacer().rest();
    EXPECT_GE(machine.pacer().summary().frames, 99U) << loop;
    EXPECT_GE(machine.pacer().status().step, 100U) << loop;
  }
}

TEST(CallOrder, AWindowMayBeHiddenForAnyNumberOfTurns) {
  for (const auto& [before, hidden] : {std::pair{"be", "b"}, {"be", "we"}, {"", "br"}, {"", "bre"}}) {
    VirtualMachine machine({});
    make_calls(machine.pacer(), before);
    EXPECT_NO_THROW(repeat_calls(machine.pacer(), hidden, 1000)) << hidden;
    EXPECT_GE(machine.run(10).size(), 8U);
  }
}

TEST(CallOrder, AWrongOrderNamesTheCallThatWasExpected) {
  struct Case {
    const char* loop;
    int turns;
    std::string called;
    std::string expected;
  };
  for (const Case& wrong : std::vector<Case>{{"e", 2, "end_frame", "begin_frame"},
                                             {"we", 2, "end_frame", "begin_frame"},
                                             {"wde", 2, "drawn", "begin_frame"},
                                             {"bd", 3, "begin_frame", "end_frame"},
                                             {"wbd", 3, "begin_frame", "end_frame"},
                                             {"wb", 100, "begin_frame", "end_frame"},
                                             {"S", 1, "end_frame", "begin_frame"},
                                             {"bSS", 1, "end_frame", "begin_frame"},
                                             {"bebF", 1, "drawing_finished", "end_frame"},
                                             {"bdF", 1, "drawing_finished", "end_frame"}}) {
    SCOPED_TRACE(wrong.loop);
    VirtualMachine machine({});
    EXPECT_THAT([&] { repeat_calls(machine.pacer(), wrong.loop, wrong.turns); },
                testing::ThrowsMessage<Error>(testing::AllOf(testing::StartsWith("Pacer::" + wrong.called + " "),
                                                             testing::HasSubstr("expected " + wrong.expected))));
    machine.pacer().rest();
    EXPECT_GE(machine.run(10).size(), 8U);  // The mistake has done no harm.
  }
}

TEST(CallOrder, ACallThatWouldWaitForItsOwnCallerIsRefused) {
  VirtualMachine machine({});
  Pacer& pacer = machine.pacer();
  const auto drain_inside = [&](const PacerStatus& /*status*/) {
    pacer.drain();
    return true;
  };
  EXPECT_THAT([&] { pacer.run_flat_out(1000, drain_inside); }, throws_with<Error>("Pacer::drain was called inside"));
  EXPECT_EQ(pacer.status().in_flight, 0U);
  EXPECT_LT(pacer.status().step, 1000U);

  const Compute compute(default_device());
  CounterGrid grid(compute.queue());
  Pacer threaded(compute.queue(), grid, nullptr, {});
  const auto rest_inside = [&] {
    make_calls(threaded, "be");
    threaded.post([&](cl_command_queue /*queue*/, std::uint64_t /*step*/) { threaded.rest(); });
    make_calls(threaded, "ben");
  };
  EXPECT_THAT(rest_inside, throws_with<Error>("Pacer::rest was called inside"));
}

Change throwing_change(const char* message) {
  return [message](cl_command_queue /*queue*/, std::uint64_t /*step*/) { throw std::out_of_range(message); };
}

TEST(ThrowingChange, ReachesTheCallerOnceAndTheRunGoesOn) {
  const Compute compute(default_device());
  for (const bool threaded : {false, true}) {
    CounterGrid grid(compute.queue());
    Pacer pacer(compute.queue(), grid, nullptr,
                {.settings = {.rate = {500}, .pacing = Pacing::fixed}, .submit_thread = threaded});
    std::atomic<bool> later_change_ran = false;
    make_calls(pacer, "be");
    pacer.post(throwing_change("first"));
    pacer.post(throwing_change("second"));
    pacer.post([&](cl_command_queue /*queue*/, std::uint64_t /*step*/) { later_change_ran = true; });

    std::vector<std::string> caught;
    for (int frame = 0; frame < 20; ++frame) {
      try {
        make_calls(pacer, "be");
      } catch (const std::out_of_range& error) {
        caught.emplace_back(error.what());
      }
    }
    ASSERT_THAT(caught, testing::ElementsAre("first", "second"));
    EXPECT_TRUE(later_change_ran);
    pacer.run_flat_out(100);
    EXPECT_TRUE(grid.readback().latest()->bytes == CounterGrid::expected(100));
  }
}

TEST(ThrowingChange, ARestartThatThrowsItHasNotRestarted) {
  VirtualMachine machine({});
  machine.run(5);
  machine.pacer().post(throwing_change("refused"));
  CounterGrid other(Compute(default_device()).queue());
  EXPECT_THAT([&] { machine.pacer().restart(other, nullptr); }, throws_with<std::out_of_range>("refused"));
  EXPECT_EQ(machine.pacer().status().generation, 0U);
  ASSERT_NO_THROW(machine.restart());
  EXPECT_EQ(machine.pacer().status().generation, 1U);
}

/// Counts the calls that reach it on another thread while it is the test's own.
class WatchedWorkload final : public Workload {
 public:
  [[nodiscard]] double time_step() const override {
    note_call();
    return 1.0;
  }
  void enqueue(cl_command_queue /*queue*/, const Slice& /*slice*/) override { note_call(); }
  void note_call() const { intrusions += lent && std::this_thread::get_id() != owner_ ? 1 : 0; }

  std::atomic<bool> lent = false;
  mutable std::atomic<int> intrusions = 0;

 private:
  std::thread::id owner_ = std::this_thread::get_id();
};

TEST(Drain, TheSubmitThreadThenLeavesTheWorkloadAlone) {
  const Compute compute(default_device());
  WatchedWorkload workload;
  Pacer pacer(compute.queue(), workload, nullptr, {.settings = {.rate = {500}}});
  for (int turn = 0; turn < 100; ++turn) {
    make_calls(pacer, "ben");
    workload.lent = true;
    std::this_thread::sleep_for(2ms);  // For a wake-up that the thread had already planned.
    workload.lent = false;
  }
  EXPECT_EQ(workload.intrusions, 0);
}

TEST(Drain, AChangePostedAfterItRunsOnTheCallersThread) {
  const Compute compute(default_device());
  WatchedWorkload workload;
  Pacer pacer(compute.queue(), workload, nullptr, {.settings = {.rate = {500}}});
  make_calls(pacer, "ben");
  workload.lent = true;
  std::atomic<bool> ran = false;
  pacer.post([&](cl_command_queue /*queue*/, std::uint64_t /*step*/) {
    workload.note_call();
    ran = true;
  });
  EXPECT_TRUE(ran);
  pacer.step_once();
  std::this_thread::sleep_for(20ms);
  EXPECT_EQ(workload.intrusions, 0);
}

/// A user's own sink, which does not say how much it holds.
class OneBufferSink final : public SnapshotSink {
 public:
  OneBufferSink(const Compute& compute, std::size_t bytes)
      : buffer_(retained<cl::Context>(compute.context()), CL_MEM_READ_WRITE, bytes) {}

  [[nodiscard]] std::optional<Slot> reserve() override { return Slot{}; }
  [[nodiscard]] cl_mem begin_write(cl_command_queue /*queue*/, Slot /*slot*/) override { return buffer_(); }
  void end_write(cl_command_queue /*queue*/, Slot /*slot*/, std::size_t /*bytes*/) override {}
  void publish(Slot /*slot*/, const SnapshotStamp& /*stamp*/) override {}

 private:
  cl::Buffer buffer_;
};

TEST(SnapshotSize, IsCheckedAgainstTheBufferOfAnySink) {
  const Compute compute(default_device());
  CounterGrid grid(compute.queue());
  OneBufferSink sink(compute, CounterGrid::bytes - 4);
  Pacer pacer(compute.queue(), grid, &sink, {});
  EXPECT_THAT([&] { pacer.run_flat_out(1); },
              throws_with<InputError>("a snapshot of 8,192 bytes does not fit its sink, which holds 8,188"));
}

}  // namespace
}  // namespace substep::test
