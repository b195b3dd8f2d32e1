// The Pacer on a real queue, with a workload that has no particles and no window.

#include "driver/driver.hpp"
#include "support/counter_grid.hpp"
#include "support/devices.hpp"

#include <substep/pacer.hpp>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

// Checks every copy that reaches the host on the way.
void run_to_last_step(Pacer& pacer, CounterGrid& grid) {
  for (std::uint64_t seen = 0; seen < pacer.settings().last_step;) {
    pacer.begin_frame();
    if (const auto copy = grid.readback().latest()) {
      ASSERT_GE(copy->step, seen);
      ASSERT_TRUE(copy->bytes == CounterGrid::expected(copy->step)) << "at step " << copy->step;
      seen = copy->step;
    }
    pacer.end_frame();
  }
}

TEST(OpenCl, AGridRunsWithAndWithoutASubmitThread) {
  const Compute compute(default_device());
  for (const bool threaded : {true, false}) {
    for (const Milliseconds budget : {0.02ms, 2.0ms}) {
      CounterGrid grid(compute.queue());
      Pacer pacer(compute.queue(), grid, nullptr,
                  {.settings = {.rate = {400}, .budget = budget, .last_step = budget > 1ms ? 2000 : 5},
                   .submit_thread = threaded});
      run_to_last_step(pacer, grid);
      pacer.rest();
      EXPECT_EQ(pacer.status().step, pacer.settings().last_step);
      EXPECT_TRUE(grid.readback().latest()->transfer.has_value());
    }
  }
}

TEST(OpenCl, AQueueWithoutProfilingIsTimedOnTheHost) {
  const Compute compute(default_device());
  const cl::CommandQueue queue(retained<cl::Context>(compute.context()), retained<cl::Device>(compute.device().id));
  CounterGrid grid(queue());
  Pacer pacer(queue(), grid, nullptr, {.settings = {.rate = {200}, .last_step = 500}});
  run_to_last_step(pacer, grid);
  EXPECT_TRUE(pacer.status().host_timed);
  EXPECT_FALSE(grid.readback().latest()->wait.has_value());
}

TEST(OpenCl, AnOutOfOrderQueueIsRefused) {
  const Compute compute(default_device());
  const cl::CommandQueue queue(retained<cl::Context>(compute.context()), retained<cl::Device>(compute.device().id),
                               CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  CounterGrid grid(compute.queue());
  EXPECT_THAT([&] { Pacer(queue(), grid, nullptr, {}); }, throws_with<InputError>("in-order"));
}

TEST(OpenCl, FramesNeverBlockAndFlushOnceABatch) {
  const Compute compute(default_device());
  CounterGrid grid(compute.queue());
  Pacer pacer(compute.queue(), grid, nullptr, {.settings = {.rate = {200}, .last_step = 3000}});
  test_driver::set_faults({.lazy = on_pocl()});
  run_to_last_step(pacer, grid);
  pacer.rest();

  ASSERT_TRUE(test_driver::loaded());
  const test_driver::Counts counts = test_driver::counts();
  EXPECT_EQ(counts.blocking_calls, 0);
  EXPECT_GT(counts.flushes, 0);
  EXPECT_GE(counts.launches - 6000, 2 * counts.flushes);  // Two marks to a batch, beside the steps' own launches.
}

TEST(OpenCl, SomeKernelsAreSampledWithinTheirBatches) {
  const Compute compute(default_device());
  CounterGrid grid(compute.queue());
  Pacer pacer(compute.queue(), grid, nullptr, {.settings = {.rate = {100}, .steps_per_frame = 50, .last_step = 2000}});
  run_to_last_step(pacer, grid);
  pacer.rest();

  std::map<std::string, int> samples;
  for (const FrameRecord& record : pacer.history()) {
    const CommandRecord* batch = nullptr;
    for (const CommandRecord& command : record.commands) {
      if (command.kind == CommandRecord::Kind::steps) batch = &command;
      if (command.kind != CommandRecord::Kind::sample) continue;
      ++samples[command.name];
      ASSERT_NE(batch, nullptr);
      EXPECT_GE(command.times.started, batch->times.started - 1us);
      EXPECT_EQ(command.times.ended <= batch->times.ended, command.name != "readback");
    }
  }
  EXPECT_GT(samples["keep"], 2);
  EXPECT_LT(samples["add"], 500);
}

TEST(OpenCl, AFailureInTheWorkloadReachesTheFrameThread) {
  struct Broken : Workload {
    void enqueue(cl_command_queue /*queue*/, const Slice& slice) override {
      if (slice.step == 20) throw Error("step 20 is broken");
    }
  } workload;
  const Compute compute(default_device());
  Pacer pacer(compute.queue(), workload, nullptr, {.settings = {.rate = {500}, .steps_per_frame = 2}});
  const auto run = [&] {
    for (int frame = 0; frame < 10'000; ++frame) {
      pacer.begin_frame();
      pacer.end_frame();
    }
  };
  EXPECT_THAT(run, throws_with<Error>("step 20 is broken"));
  EXPECT_GE(pacer.history().size(), 9U);
}

TEST(OpenCl, ABuildErrorCarriesTheCompilersLog) {
  const Compute compute(default_device());
  const auto build = [&] {
    return build_program(retained<cl::CommandQueue>(compute.queue()), "kernel void f() { oops; }");
  };
  EXPECT_THAT(build, throws_with<Error>("oops"));
}

}  // namespace
}  // namespace substep::test
