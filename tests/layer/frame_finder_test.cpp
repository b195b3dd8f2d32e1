// From the layer's messages to frame records, in virtual time.

#include "layer/outside/message_reader.hpp"
#include "support/frames.hpp"

#include <gmock/gmock.h>

#include <random>

namespace substep::test {
namespace {

using namespace std::chrono_literals;
using layer::FrameEnd;
using layer::Message;
using testing::HasSubstr;

/// Plays a program with one in-order queue to a MessageReader, as the layer would report it.
class VirtualProgram {
 public:
  explicit VirtualProgram(std::optional<FrameEnd> frame_end = {}) : reader_({60.0}, frame_end) {}

  void work(Milliseconds time) {
    now_ += time;
    for (FrameRecord& record : reader_.take_ready(now_)) frames_.push_back(std::move(record));
  }

  /// One launch in `timed_every` has an event.
  void launch(const char* name, Milliseconds run, int count = 1, int timed_every = 1) {
    for (int index = 0; index < count; ++index) {
      const bool timed = index % timed_every == 0;
      Message message{.kind = timed ? Message::Kind::enqueued : Message::Kind::group,
                      .follows_unseen = index > 0 && timed_every > 1,
                      .sequence = sequence_++,
                      .count = 1,
                      .items = items,
                      .begun = now_,
                      .returned = now_ + enqueue_time,
                      .in_calls = enqueue_time};
      message.set_name(name);
      const Instant started = std::max(busy_until_, now_ + enqueue_time);
      busy_until_ = started + run;
      if (timed) {
        const CommandTimes times{stamp(now_), stamp(now_), stamp(started), stamp(busy_until_)};
        outcomes_.push_back({.kind = Message::Kind::finished,
                             .sequence = message.sequence,
                             .times = has_timestamps ? times : CommandTimes{}});
      }
      now_ += enqueue_time;
      send(message);
    }
  }

  void call(FrameEnd end, std::uint64_t bytes = 0, std::uint32_t thread = 1) {
    Message message{.could_end = end, .thread = thread, .bytes = bytes, .begun = now_};
    message.call_kind = end == FrameEnd::flush ? HostCall::Kind::flush : HostCall::Kind::wait;
    message.set_name(describe(end));
    if (end != FrameEnd::flush) wait_for_queue();
    message.returned = now_;
    send(message);
  }

  void build(Milliseconds time) {
    const Instant begun = now_;
    work(time);
    send({.call_kind = HostCall::Kind::build, .begun = begun, .returned = now_});
  }

  /// Returns at the next refresh of a display at 60 Hz.
  void swap() {
    Message message{.could_end = FrameEnd::swap, .call_kind = HostCall::Kind::swap, .thread = 1, .begun = now_};
    const Milliseconds period = Hertz{60.0}.period();
    message.returned = now_ = Instant(period * (std::floor(now_.time_since_epoch() / period + 1e-6) + 1));
    send(message);
  }

  template <typename Turn>
  void repeat(int turns, Turn turn) {
    for (; turns > 0; --turns) {
      turn();
      work(0ms);
    }
  }

  const std::vector<FrameRecord>& finish() {
    for (FrameRecord& record : reader_.finish()) frames_.push_back(std::move(record));
    return frames_;
  }

  /// A frame well into the run.
  FrameRecord typical() { return finish().at(frames_.size() - 3); }
  [[nodiscard]] FrameEnd frame_end() const { return reader_.frame_end(); }

  Milliseconds enqueue_time{0.005};
  std::uint64_t items = 0;
  bool has_timestamps = true;

 private:
  static std::uint64_t stamp(Instant time) { return static_cast<std::uint64_t>(time.time_since_epoch().count() * 1e6); }

  void wait_for_queue() {
    now_ = std::max(now_, busy_until_) + 0.01ms;
    for (Message& outcome : std::exchange(outcomes_, {})) {
      outcome.returned = now_;
      send(outcome);
    }
  }

  void send(Message message) {
    message.sent = now_;
    reader_.add(message);
  }

  layer::MessageReader reader_;
  Instant now_{1000ms};
  Instant busy_until_;
  std::uint64_t sequence_ = 0;
  std::vector<Message> outcomes_;
  std::vector<FrameRecord> frames_;
};

double timed_frames(const std::vector<FrameRecord>& frames) {
  return total(frames, [](const FrameRecord& record) { return record.frame_time.has_value(); });
}

TEST(FrameFinding, TakesTheCallThatRecursAtTheTargetRate) {
  VirtualProgram program;
  int turn = 0;
  program.repeat(200, [&] {
    for (int step = 0; step < 10; ++step) {
      program.launch("step", 1ms);
      program.call(FrameEnd::finish);
    }
    for (int plane = 0; plane < 3; ++plane) program.call(FrameEnd::map, 100);
    if (++turn % 20 == 0) program.call(FrameEnd::read, 4);
    program.work(5ms);
  });
  EXPECT_EQ(timed_frames(program.finish()), 199);
  EXPECT_EQ(program.frame_end(), FrameEnd::map);
}

TEST(FrameFinding, TakesTheCallThatItIsGiven) {
  VirtualProgram program(FrameEnd::finish);
  program.repeat(30, [&] {
    for (int step = 0; step < 10; ++step) {
      program.launch("step", 1ms);
      program.call(FrameEnd::finish);
    }
    program.swap();
  });
  EXPECT_EQ(timed_frames(program.finish()), 299);
}

TEST(FrameFinding, PassesOverTheCallsOfASetUpBeforeFramesOfSeconds) {
  VirtualProgram program;
  program.repeat(6, [&] {
    program.launch("measure", 10ms);
    program.call(FrameEnd::finish);
  });
  program.repeat(3, [&] {
    program.launch("step", 4ms, 1000, 10);
    for (int tick = 0; tick < 390; ++tick) program.work(10ms);  // The reader is polled while the program waits.
    program.call(FrameEnd::read, 4);
  });
  EXPECT_EQ(timed_frames(program.finish()), 2);
  EXPECT_EQ(program.frame_end(), FrameEnd::read);
}

TEST(FrameFinding, WaitsForTheSwapOfAProgramThatIsStillBuilding) {
  VirtualProgram program;
  program.repeat(4, [&] {
    program.build(600ms);
    program.repeat(5, [&] { program.launch("measure", 1ms), program.call(FrameEnd::finish); });
  });
  program.repeat(10, [&] { program.launch("step", 1ms), program.swap(); });
  EXPECT_EQ(timed_frames(program.finish()), 9);
}

TEST(FrameFinding, ChangesWhenTheProgramDoesAndSaysSo) {
  VirtualProgram program;
  for (const FrameEnd end : {FrameEnd::finish, FrameEnd::wait, FrameEnd::swap}) {
    program.repeat(300, [&] {
      program.launch("step", 10ms);
      program.call(end == FrameEnd::swap ? FrameEnd::wait : end);
      if (end == FrameEnd::swap) program.swap();
    });
    EXPECT_EQ(program.frame_end(), end);
  }
  std::string marks;
  for (const FrameRecord& record : program.finish()) {
    marks += record.mark;
    EXPECT_FALSE(record.late()) << record.why;
  }
  EXPECT_EQ(marks, "frames now end at clWaitForEventsframes now end at the swap");
  EXPECT_NEAR(timed_frames(program.finish()), 900, 4);
}

TEST(FrameFinding, FollowsOneOfSeveralThreads) {
  VirtualProgram program;
  program.repeat(100, [&] {
    for (std::uint32_t thread = 1; thread <= 4; ++thread) {
      program.launch("step", 25ms);
      program.call(FrameEnd::finish, 0, thread);
    }
  });
  EXPECT_EQ(timed_frames(program.finish()), 99);
}

TEST(FrameFinding, AProgramThatNeverWaitsStillGetsRowsAsItRuns) {
  VirtualProgram program;
  program.repeat(12'000, [&] {
    program.launch("step", 1ms, 2, 2);
    program.work(10ms);
  });
  const std::vector<FrameRecord>& frames = program.finish();
  EXPECT_GE(frames.size(), 20U);
  EXPECT_EQ(timed_frames(frames), 0);
  EXPECT_EQ(total(frames, [](const FrameRecord& record) { return record.groups.at(0).count; }), 24'000);
}

TEST(FrameFinding, NoOrderOfCallsLosesACommand) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    VirtualProgram program;
    double launched = 0.0;
    program.repeat(400, [&] {
      const int count = static_cast<int>(random() % 20);
      launched += count;
      program.launch("step", 0.3ms, count, 1 + static_cast<int>(random() % 4));
      const auto end = static_cast<FrameEnd>(random() % (2 + seed % 6) + seed % 2);
      if (end == FrameEnd::swap) program.swap();
      if (end != FrameEnd::swap) program.call(end, 4, 1 + static_cast<std::uint32_t>(random() % 3));
      program.work(random() % 100 == 0 ? 8000ms : 3ms);
    });
    double counted = 0.0;
    Seconds last{};
    for (const FrameRecord& record : program.finish()) {
      counted += static_cast<double>(record.commands.size());
      for (const CommandGroup& group : record.groups)
        counted += group.name == "step" ? static_cast<double>(group.count) : 0.0;
      EXPECT_GE(record.time, std::exchange(last, record.time));
    }
    EXPECT_EQ(counted, launched) << seed;
  }
}

TEST(ProgramCauses, SampledCommandsStandForTheRest) {
  VirtualProgram program;
  program.repeat(100, [&] {
    program.launch("tiny", 0.01ms, 1000, 100);
    program.call(FrameEnd::finish);
  });
  const FrameRecord record = program.typical();
  EXPECT_EQ(record.commands.size(), 10U);
  EXPECT_NEAR(record.simulation.count(), 10.0, 0.01);
}

TEST(ProgramCauses, ABacklogIsToldWhetherPacingCanHelp) {
  for (const bool by_clock : {true, false}) {
    VirtualProgram program;
    int turn = 0;
    program.repeat(8, [&] {
      program.launch("step", 1ms, by_clock ? 3333 + ++turn % 2 : 200);
      program.call(FrameEnd::read, 4);
    });
    const FrameRecord record = program.typical();
    EXPECT_EQ(name(record.cause), "backlog");
    EXPECT_THAT(record.remedy,
                HasSubstr(by_clock ? "--pace 8` cures it" : "cannot help: in the code enqueue at most 16"));
  }
}

TEST(ProgramCauses, AHeavyFilterIsOnlyHeavy) {
  for (const int passes : {1, 12}) {
    VirtualProgram program;
    program.repeat(40, [&] {
      for (int pass = 0; pass < passes; ++pass)
        program.launch(("pass " + std::to_string(pass)).c_str(), 48.0ms / passes);
      program.call(FrameEnd::read, 33'177'600);
    });
    const FrameRecord record = program.typical();
    EXPECT_EQ(name(record.cause), "step-cost");
    EXPECT_THAT(record.why, HasSubstr("the device worked for 48.0 ms"));
    EXPECT_THAT(std::string(advice(record)), HasSubstr("make that command cheaper"));
  }
}

TEST(ProgramCauses, TheLargestPlaneOfAPictureIsNoOutlier) {
  VirtualProgram program;
  program.repeat(40, [&] {
    for (const std::uint64_t items : {400U, 100U, 100U}) {
      program.items = items;
      program.launch("blur", 0.05ms * static_cast<double>(items));
    }
    program.call(FrameEnd::finish);
  });
  EXPECT_EQ(name(program.typical().cause), "step-cost");
}

TEST(ProgramCauses, EachWayOfLosingTimeOnTheHostIsNamed) {
  struct Case {
    void (*turn)(VirtualProgram&);
    const char* cause;
    const char* words;
  };
  for (const auto& [turn, cause, words] :
       std::vector<Case>{{[](VirtualProgram& p) { p.launch("step", 1ms), p.work(30ms), p.call(FrameEnd::finish); },
                          "host-work", "30.0 ms outside OpenCL"},
                         {[](VirtualProgram& p) { p.work(12ms), p.launch("step", 12ms), p.call(FrameEnd::finish); },
                          "blocking-call", "stood still"},
                         {[](VirtualProgram& p) { p.work(12ms), p.launch("step", 12ms), p.call(FrameEnd::read, 4); },
                          "readback", "of 4 bytes"},
                         {[](VirtualProgram& p) { p.launch("step", 18ms), p.call(FrameEnd::finish), p.swap(); },
                          "step-cost", "'step' took 18.0 ms"},
                         {[](VirtualProgram& p) {
                            p.repeat(2000, [&] { p.launch("step", 0.001ms), p.call(FrameEnd::finish); });
                            p.launch("pack", 0.001ms), p.call(FrameEnd::read, 4);
                          },
                          "blocking-call", "waited 2001 times"}}) {
    VirtualProgram program;
    program.repeat(40, [&, each = turn] { each(program); });
    const FrameRecord record = program.typical();
    EXPECT_EQ(name(record.cause), cause) << record.why;
    EXPECT_THAT(record.why, HasSubstr(words));
    EXPECT_THAT(record.why + std::string(advice(record)), testing::Not(HasSubstr(",")));
  }
}

TEST(ProgramCauses, WithoutTimestampsTheWaitsStillShowABacklog) {
  VirtualProgram program;
  program.has_timestamps = false;
  program.repeat(20, [&] {
    program.launch("step", 1ms, 200);
    program.call(FrameEnd::finish);
  });
  const FrameRecord record = program.typical();
  EXPECT_FALSE(record.simulation_known);
  EXPECT_EQ(name(record.cause), "backlog");
}

}  // namespace
}  // namespace substep::test
