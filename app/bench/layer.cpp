// What `substep record` costs a plain OpenCL program, and what `--pace` does for one. Each run is a process of its own.

#include "app_files.hpp"
#include "base/folders.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "bench/bench.hpp"
#include "common/summary.hpp"
#include "compute/program.hpp"
#include "platform/console.hpp"
#include "platform/helper_program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <random>

namespace substep::app {
namespace {

constexpr Milliseconds small_kernel{0.005};
constexpr Milliseconds backlog_kernel{1.0};
constexpr Milliseconds stream_length{5.0};  // Long beside the read at its end.
// The ways take turns, so that a change in the machine's speed falls on all of them. Single runs differ by 5%.
constexpr int layer_repeats = 9;

/// The doctor's kernel, whose length is its count of rounds, on a queue of its own.
class SpinKernel {
 public:
  SpinKernel(const DeviceInfo& device, cl_command_queue_properties properties)
      : context_(retained<cl::Device>(device.id)),
        queue_(context_, retained<cl::Device>(device.id), properties),
        result_(context_, CL_MEM_READ_WRITE, sizeof(float)),
        kernel_(build_program(queue_, std::string(app_files::read("kernels/doctor/load.cl"))), "spin"),
        shape_(device.kind == DeviceKind::gpu ? LaunchShape{device.compute_units, 32} : LaunchShape{}) {}

  void set_rounds(std::uint64_t rounds) { set_arguments(kernel_, result_, static_cast<cl_uint>(rounds)); }
  void run() const { launch(queue_(), kernel_, shape_); }
  void read() const {
    float value = 0.0F;
    queue_.enqueueReadBuffer(result_, CL_TRUE, 0, sizeof value, &value);
  }

  /// The fewest rounds, within a twentieth, for which each launch of a stream takes at least `length`. The driver's
  /// timestamps will not do: an event makes a small kernel take longer.
  [[nodiscard]] std::uint64_t rounds_for(Milliseconds length) {
    constexpr std::uint64_t most_rounds = 1'000'000;
    const int launches = static_cast<int>(stream_length / length);
    std::uint64_t rounds = 0;
    while (rounds < most_rounds && fastest_stream(rounds, launches) < launches * length) rounds += rounds / 20 + 1;
    return rounds;
  }

 private:
  Milliseconds fastest_stream(std::uint64_t rounds, int launches) {
    set_rounds(rounds);
    Milliseconds fastest = Milliseconds::max();
    for (int turn = 0; turn < 3; ++turn) {
      const Instant begun = host_now();
      for (int launch = 0; launch < launches; ++launch) run();
      read();
      fastest = std::min(fastest, host_now() - begun);
    }
    return fastest;
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Buffer result_;
  cl::Kernel kernel_;
  LaunchShape shape_;
};

using CommandWords = std::vector<std::string>;

CommandWords joined(CommandWords first, const CommandWords& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct LoopWay {
  const char* name;
  // What stands before and after the loop in the command.
  CommandWords prefix;
  CommandWords suffix;
  bool installed = true;
  std::vector<double> launch_rates;
  std::vector<double> frame_times;

  void run(const CommandWords& loop) {
    if (!installed || interrupted()) return;
    HelperProgram program(joined(joined(prefix, loop), suffix), HelperProgram::Kept::output);
    if (!program.wait()) return;
    const Json result = Json::parse(program.output(1000), nullptr, false);
    if (!result.is_object()) return;
    launch_rates.push_back(result.at("launches_per_s"));
    frame_times.push_back(result.at("frame_ms"));
  }
};

void report_ways(const char* loop, const std::vector<LoopWay>& ways, const Report& report) {
  const auto median = [](const std::vector<double>& values) {
    return values.empty() ? std::nan("") : percentile(values, 0.5);
  };
  for (const LoopWay& way : ways) {
    report({{"way", way.name},
            {"loop", loop},
            {"launches_per_s", median(way.launch_rates)},
            {"kept_percent", 100.0 * median(way.launch_rates) / median(ways.front().launch_rates)},
            {"frame_ms", median(way.frame_times)}});
  }
}

}  // namespace

void execute(const LaunchLoopCommand& command) {
  with_cl_errors([&] {
    SpinKernel spin(choose_device(list_devices(), command.device), command.profiling ? CL_QUEUE_PROFILING_ENABLE : 0);
    spin.set_rounds(command.rounds);
    const auto frame = [&] {
      const Instant until = host_now() + Hertz{60.0}.period();
      int launches = 0;
      for (; command.by_clock ? host_now() < until : launches < 1000; ++launches) spin.run();
      spin.read();
      return launches;
    };
    spin.run();  // The first launch may compile.
    spin.read();
    const Instant begun = host_now();
    int frames = 0;
    double launches = 0.0;
    for (; frames == 0 || host_now() - begun < command.seconds; ++frames) launches += frame();
    const Milliseconds time = host_now() - begun;
    print_json({{"launches_per_s", launches / Seconds(time).count()}, {"frame_ms", time.count() / frames}});
  });
}

void bench_layer(Bench& bench, const Report& report) {
  namespace fs = std::filesystem;
  const std::string self = own_program_path().string();
  // A real file, since writing the capture is part of the cost.
  const fs::path folder = fs::temp_directory_path() / fmt::format("substep-bench-{}", std::random_device()());
  fs::create_directory(folder);
  const auto record = [&](const CommandWords& options) {
    return joined(joined({self, "record", "--capture", (folder / "run.csv").string()}, options), {"--"});
  };
  const auto rounds_for = [&](Milliseconds kernel) {
    return with_cl_errors([&] { return SpinKernel(bench.device(), 0).rounds_for(kernel); });
  };
  const auto loop = [&](std::uint64_t rounds, Seconds length) {
    const std::optional<std::string>& device = bench.command().device;
    return joined(
        {self, "launch-loop", "--rounds", std::to_string(rounds), "--seconds", fmt::to_string(length.count())},
        device ? CommandWords{"--device", *device} : CommandWords{});
  };

  const auto in_turns = [&](std::vector<LoopWay> ways, std::uint64_t rounds) {
    for (int repeat = 0; repeat < layer_repeats; ++repeat) {
      for (LoopWay& way : ways) way.run(loop(rounds, bench.command().seconds / layer_repeats));
    }
    return ways;
  };
  const std::vector<LoopWay> stream =
      in_turns({{"plain"},
                {"record", record({})},
                {"record --pace 8", record({"--pace", "8"})},
                {"--every-command", record({"--every-command"})},
                {"cliloader -d", {"cliloader", "-q", "-d"}, {}, find_program("cliloader").has_value()}},
               rounds_for(small_kernel));
  // Here the host is the limit, so all that the layer does shows.
  const std::vector<LoopWay> empty =
      in_turns({{"plain"}, {"profiling queue", {}, {"--profiling"}}, {"record", record({})}}, 0);
  std::vector<LoopWay> backlog{{"plain"}, {"record --pace 8", record({"--pace", "8"})}};
  const CommandWords backlog_loop = joined(loop(rounds_for(backlog_kernel), bench.command().seconds), {"--by-clock"});
  for (LoopWay& way : backlog) way.run(backlog_loop);
  fs::remove_all(folder);

  report_ways("5 us", stream, report);
  report_ways("empty", empty, report);
  report_ways("by clock", backlog, report);
}

}  // namespace substep::app
