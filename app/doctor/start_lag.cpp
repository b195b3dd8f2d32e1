// A kernel that paints a texture in every frame, with each command's three intervals, beside a hand-off of as
// many bytes under the Pacer.

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "compute/events.hpp"
#include "doctor/texture_api.hpp"
#include "telemetry/verdict.hpp"

#include <substep/pacer.hpp>

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace substep::app {
namespace {

constexpr std::size_t most_turns = 100;  // For each size: ample for a median.

double median_or_nan(const std::vector<double>& values) {
  return values.empty() ? std::nan("") : percentile(values, 0.5);
}

/// One of a frame's commands, with its times in every frame so far.
struct TimedCommand {
  const char* name = "";
  cl::Event event;
  std::vector<double> calls;
  std::array<std::vector<double>, 3> intervals;

  // As the driver gives them, wherever it gives both ends in order. NVIDIA's gives an acquire or a release the times of
  // some earlier command, so one that ended before the frame before did is left out.
  void add_intervals(std::uint64_t last_frame_ended) {
    const CommandTimes times = command_times(event);
    if (times.ended <= last_frame_ended) return;
    const std::array stamps{times.queued, times.submitted, times.started, times.ended};
    for (std::size_t index = 0; index < intervals.size(); ++index) {
      if (stamps.at(index) == 0 || stamps.at(index + 1) < stamps.at(index)) continue;
      intervals.at(index).push_back(between(stamps.at(index), stamps.at(index + 1)).count());
    }
  }
};

/// The usual way: the host waits for each side in turn. Where the texture cannot be shared, it is copied.
class NaiveFrame {
 public:
  NaiveFrame(const TextureApi& api, render::Size size)
      : queue_(api.naive_painter.queue),
        texture_(api.make_naive(size)),
        pixels_(size.pixels()),
        mapped_(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, (shared() ? 1 : pixels_) * sizeof(cl_uint)),
        paint_(api.naive_painter.program, shared() ? "paint_image" : "paint_bytes") {
    cl_mem target = shared() ? texture_->shared() : mapped_();
    paint_.setArg(0, sizeof(cl_mem), &target);
    paint_.setArg(1, static_cast<cl_uint>(pixels_));
  }

  [[nodiscard]] bool shared() const { return texture_->shared() != nullptr; }

  [[nodiscard]] const std::vector<TimedCommand>& commands() const { return commands_; }

  void run() {
    next_ = 0;
    paint_.setArg(2, ++shade_);
    if (shared()) {
      texture_->finish_drawing();
      enqueue("acquire", [&](cl_event* event) { texture_->acquire(queue_(), event); });
    }
    enqueue("kernel", [&](cl_event* event) { launch_over(queue_, paint_, pixels_, event); });
    if (shared()) enqueue("release", [&](cl_event* event) { texture_->release(queue_(), event); });
    void* bytes = nullptr;
    enqueue("map", [&](cl_event* event) {
      cl_int status = CL_SUCCESS;
      bytes = clEnqueueMapBuffer(queue_(), mapped_(), CL_TRUE, CL_MAP_READ, 0, mapped_.getInfo<CL_MEM_SIZE>(), 0,
                                 nullptr, event, &status);
      check(status, "the map");
    });
    if (!shared()) texture_->upload(bytes);
    queue_.enqueueUnmapMemObject(mapped_, bytes);
    queue_.finish();

    if (texture_->read_red() != shade_ % 256) throw Error("the texture does not show what the kernel wrote");
    for (TimedCommand& command : commands_) command.add_intervals(last_frame_ended_);
    last_frame_ended_ = command_times(commands_.back().event).ended;
  }

 private:
  template <typename Call>
  void enqueue(const char* name, Call call) {
    if (next_ == commands_.size()) commands_.push_back({.name = name});
    TimedCommand& command = commands_[next_++];
    command.event = cl::Event();
    command.calls.push_back(time_of([&] { call(&command.event()); }).count());
  }

  cl::CommandQueue queue_;
  std::unique_ptr<NaiveTexture> texture_;
  std::size_t pixels_;
  cl::Buffer mapped_;
  cl::Kernel paint_;
  cl_uint shade_ = 0;
  std::vector<TimedCommand> commands_;
  std::size_t next_ = 0;
  std::uint64_t last_frame_ended_ = UINT64_MAX;  ///< On the device's clock. The first frame is left out.
};

/// The median over the frames, after the first. NaN if none has a value.
template <typename Value>
double median_of(const std::deque<FrameRecord>& frames, Value value) {
  std::vector<double> values;
  for (auto frame = frames.begin() + 1; frame != frames.end(); ++frame) {
    if (const std::optional<Milliseconds> time = value(*frame)) values.push_back(time->count());
  }
  return median_or_nan(values);
}

// The time that the frame thread spends on a snapshot of the same size, and the hand-off's cost on the device.
Row paced_cells(const TextureApi& api, render::Size size, Milliseconds time) {
  const auto& [queue, program] = api.paced_painter;
  SyntheticLoad load(queue, program, Milliseconds{0.1}, 4 * size.pixels());
  const PacedTexture texture = api.make_paced(size);
  Pacer pacer(queue(), load, texture.sink.get(), {.settings = {.steps_per_frame = 1}});
  for (int frame = 0; frame < std::max(time / Hertz{}.period(), 8.0); ++frame) {
    pacer.begin_frame();
    texture.draw();
    pacer.end_frame();
  }
  pacer.rest();
  return {{"substep_path", std::string(texture.path)},
          {"substep_frame_thread_ms", median_of(pacer.history(), [](const FrameRecord& r) { return r.draw; })},
          {"substep_handoff_ms", median_of(pacer.history(), [](const FrameRecord& r) { return r.handoff; })}};
}

std::vector<render::Size> sizes_for(std::optional<std::size_t> bytes) {
  if (!bytes) return {{1280, 720}, {1920, 1080}, {2560, 1440}, {3840, 2160}};
  const int side = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(*bytes) / 4)));
  return {{side, side}};
}

std::string frame_verdict(const std::string& size, std::optional<double> kernel_ms, double frame_ms, bool shared) {
  return fmt::format("at {} a kernel{} costs the frame {}, with the texture {}.", size,
                     kernel_ms ? " of " + plain_ms(Milliseconds{*kernel_ms}) : "", plain_ms(Milliseconds{frame_ms}),
                     shared ? "shared" : "copied, since it cannot be shared");
}

Finding examine_textures(const ExperimentContext& context, const TextureApi& api) {
  std::vector<Row> commands;
  std::vector<Row> frames;
  std::set<std::string> untimed;
  Finding finding;
  for (const render::Size size : sizes_for(context.bytes())) {
    const std::string label = fmt::format("{}x{}", size.width, size.height);
    NaiveFrame naive(api, size);
    std::vector<double> turns;
    for (const Instant begun = host_now();
         turns.size() < 5 || (turns.size() < most_turns && host_now() - begun < context.duration() / 4);) {
      turns.push_back(time_of([&] { naive.run(); }).count());
    }
    const double frame_ms = median_or_nan(turns);
    std::optional<double> kernel_ms;
    for (const TimedCommand& command : naive.commands()) {
      const double run_ms = median_or_nan(command.intervals[2]);
      if (std::string_view(command.name) == "kernel" && run_ms > 0.0 && run_ms < frame_ms) kernel_ms = run_ms;
      commands.push_back({{"size", label},
                          {"command", command.name},
                          {"call_ms", median_or_nan(command.calls)},
                          {"queued_to_submit_ms", median_or_nan(command.intervals[0])},
                          {"submit_to_start_ms", median_or_nan(command.intervals[1])},
                          {"run_ms", run_ms}});
      if (std::isnan(run_ms)) untimed.insert(command.name);
    }
    Row& row = frames.emplace_back(
        Row{{"size", label}, {"naive_way", naive.shared() ? "shared" : "copied"}, {"naive_frame_ms", frame_ms}});
    for (Cell& cell : paced_cells(api, size, context.duration() / 4)) row.push_back(std::move(cell));

    // The last size is the largest, and decides.
    // Over 2 ms beyond the kernel is an eighth of a frame at 60 Hz.
    const bool seen = frame_ms - kernel_ms.value_or(0.0) > 2.0;
    finding.status = Finding::reproduced_if(seen);
    finding.verdict = frame_verdict(label, kernel_ms, frame_ms, naive.shared());
    finding.advice = seen ? "The rest is waiting and copying. Draw the last finished picture while the next is made, "
                            "pass as few bytes as you can, and use the cheapest hand-off that works."
                          : "";
  }
  if (!untimed.empty())
    finding.verdict += fmt::format(" The driver gives no usable timestamps for: {}.", join(untimed));
  finding.tables = {{"commands", commands}, {"frames", frames}};
  return finding;
}

// Its tables follow OpenGL's, under keys of their own.
void add_direct3d(const ExperimentContext& context, Finding& finding) {
  try {
    const std::optional<TextureApi> api = direct3d_textures(context.wanted_device());
    if (!api) return;
    Finding own = with_cl_errors([&] { return examine_textures(context, *api); });
    for (auto& [key, rows] : own.tables) {
      for (Row& row : rows) row.insert(row.begin(), Cell{"api", "d3d11"});
      finding.tables.emplace_back("d3d11_" + key, std::move(rows));
    }
    finding.verdict += " In Direct3D 11, " + own.verdict;
    if (finding.status == Finding::Status::reproduced) return;
    finding.status = own.status;
    finding.advice = own.advice;
  } catch (const Error& error) {
    finding.verdict += fmt::format(" Direct3D 11 was skipped: {}.", error.what());
  }
}

}  // namespace

Finding examine_start_lag(const ExperimentContext& context) {
  Finding finding = context.graphics() != nullptr
                        ? examine_textures(context, opengl_textures(context))
                        : Finding{.status = Finding::Status::skipped,
                                  .verdict = fmt::format("it needs OpenGL ({}).", context.no_graphics())};
  add_direct3d(context, finding);
  return finding;
}

}  // namespace substep::app
