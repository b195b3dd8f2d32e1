// A kernel that paints an OpenGL texture in every frame, with each command's three intervals, beside a hand-off of as
// many bytes under the Pacer.

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "compute/events.hpp"
#include "doctor/experiment.hpp"
#include "render_target.hpp"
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
  NaiveFrame(const ExperimentContext& context, render::Size size)
      : queue_(context.queue()),
        gl_(context.graphics()->surface->gl()),
        texture_(gl_, size, GL_RGBA8, GL_NEAREST),
        pixels_(size.pixels()),
        shared_(try_to_share(context)),
        mapped_(context.buffer(shared_ ? sizeof(cl_uint) : pixels_ * sizeof(cl_uint))),
        paint_(context.program(), shared_ ? "paint_image" : "paint_bytes") {
    paint_.setArg(0, sizeof(cl_mem), shared_ ? &(*shared_)() : &mapped_());
    paint_.setArg(1, static_cast<cl_uint>(pixels_));
  }

  [[nodiscard]] bool shared() const { return shared_.has_value(); }

  [[nodiscard]] const std::vector<TimedCommand>& commands() const { return commands_; }

  void run() {
    next_ = 0;
    paint_.setArg(2, ++shade_);
    if (shared_) {
      gl_.Finish();
      enqueue("acquire", [&](cl_event* event) {
        return clEnqueueAcquireGLObjects(queue_(), 1, &(*shared_)(), 0, nullptr, event);
      });
    }
    enqueue("kernel", [&](cl_event* event) {
      launch_over(queue_, paint_, pixels_, event);
      return CL_SUCCESS;
    });
    if (shared_) {
      enqueue("release", [&](cl_event* event) {
        return clEnqueueReleaseGLObjects(queue_(), 1, &(*shared_)(), 0, nullptr, event);
      });
    }
    void* bytes = nullptr;
    enqueue("map", [&](cl_event* event) {
      cl_int status = CL_SUCCESS;
      bytes = clEnqueueMapBuffer(queue_(), mapped_(), CL_TRUE, CL_MAP_READ, 0, mapped_.getInfo<CL_MEM_SIZE>(), 0,
                                 nullptr, event, &status);
      return status;
    });
    const render::Size size = texture_.size();
    gl_.BindTexture(GL_TEXTURE_2D, texture_.texture());
    if (!shared_) gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    queue_.enqueueUnmapMemObject(mapped_, bytes);
    queue_.finish();

    std::array<std::uint8_t, 4> corner{};
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, texture_.framebuffer());
    gl_.ReadPixels(size.width - 1, size.height - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, corner.data());
    if (corner[0] != shade_ % 256) throw Error("the texture does not show what the kernel wrote");
    for (TimedCommand& command : commands_) command.add_intervals(last_frame_ended_);
    last_frame_ended_ = command_times(commands_.back().event).ended;
  }

 private:
  template <typename Call>
  void enqueue(const char* name, Call call) {
    if (next_ == commands_.size()) commands_.push_back({.name = name});
    TimedCommand& command = commands_[next_++];
    command.event = cl::Event();
    command.calls.push_back(time_of([&] { check(call(&command.event()), fmt::format("the {}", name)); }).count());
  }

  [[nodiscard]] std::optional<cl::ImageGL> try_to_share(const ExperimentContext& context) const {
    const auto verdicts = context.graphics()->interop.verdicts();
    if (verdicts[static_cast<std::size_t>(HandoffPath::gl_sharing)].obstacle) return std::nullopt;
    try {
      gl_.Finish();
      return cl::ImageGL(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture_.texture());
    } catch (const cl::Error&) {
      return std::nullopt;  // The driver shares buffers, and not textures.
    }
  }

  cl::CommandQueue queue_;
  const Gl& gl_;
  render::RenderTarget texture_;
  std::size_t pixels_;
  std::optional<cl::ImageGL> shared_;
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
Row paced_cells(const ExperimentContext& context, std::size_t bytes, Milliseconds time) {
  const Interop& interop = context.graphics()->interop;
  SyntheticLoad load = context.load(Milliseconds{0.1}, bytes);
  const std::unique_ptr<Handoff> handoff = interop.make_handoff(interop.choose(std::nullopt), bytes);
  Pacer pacer(context.queue()(), load, handoff.get(), {.settings = {.steps_per_frame = 1}});
  for (int frame = 0; frame < std::max(time / Hertz{}.period(), 8.0); ++frame) {
    pacer.begin_frame();
    static_cast<void>(handoff->acquire());
    context.graphics()->surface->gl().Finish();
    pacer.end_frame();
  }
  pacer.rest();
  return {{"substep_path", std::string(name(handoff->path()))},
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

}  // namespace

Finding examine_start_lag(const ExperimentContext& context) {
  if (context.graphics() == nullptr) {
    return {.status = Finding::Status::skipped, .verdict = fmt::format("it needs OpenGL ({}).", context.no_graphics())};
  }
  std::vector<Row> commands;
  std::vector<Row> frames;
  std::set<std::string> untimed;
  Finding finding;
  for (const render::Size size : sizes_for(context.bytes())) {
    const std::string label = fmt::format("{}x{}", size.width, size.height);
    NaiveFrame naive(context, size);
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
    for (Cell& cell : paced_cells(context, 4 * size.pixels(), context.duration() / 4)) row.push_back(std::move(cell));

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

}  // namespace substep::app
