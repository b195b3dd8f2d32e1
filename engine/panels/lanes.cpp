#include "panels/lanes.hpp"

#include "base/text.hpp"
#include "panels/widgets.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

namespace substep::panels {
namespace {

using Kind = CommandRecord::Kind;

constexpr std::size_t most_queues = 4;  // Any more share the last lanes.
// The zoom goes from a few launches to the whole history.
constexpr Seconds shortest_window{20e-6};
constexpr Seconds longest_window{10.0};

constexpr Term frames_lane{"Frames", "From one present to the next. Late frames are red."};
constexpr Term host_lane{"Frame thread", "Preparing the frame, waiting for its drawing, and the swap."};
constexpr Term calls_lane{
    "OpenCL calls", "Host time inside the calls that enqueue work. A recorded program's waits and swaps are named."};
constexpr Term waiting_lane{"Waiting",
                            "Commands in the queue: faint until submitted, and solid from then until started."};
constexpr Term samples_lane{"Samples", "Single kernels and reads within a batch. Only some batches are sampled."};
constexpr Term gl_lane{"OpenGL", "Drawing, from when the device was free for it until its fence passed."};

std::string describe_command(const CommandRecord& command) {
  const CommandRecord::Times& times = command.times;
  std::string lines = command.name;
  if (command.kind == Kind::steps && command.steps > 0.0) lines += fmt::format(": {:.0f}", command.steps);
  if (command.snapshot_step) lines += fmt::format(" of step {}", with_commas(*command.snapshot_step));
  if (command.items > 0) lines += fmt::format(", {} work-items", with_commas(command.items));
  if (command.bytes > 0) lines += fmt::format(", {} bytes", with_commas(command.bytes));
  if (command.call) lines += fmt::format("\nCall: {}", in_units(command.call->returned - command.call->begun));
  if (command.failed) return lines + "\nIt failed.";
  if (command.host_timed) {
    return lines +
           "\nThe driver's timestamps were missing or contradicted the host's clock. This is what the host saw.";
  }
  lines += fmt::format("\nQueued: at {:.6f} s\nSubmitted: {} later\nStarted: {} later\nEnded: {} later",
                       times.queued.count(), in_units(times.submitted - times.queued),
                       in_units(times.started - times.submitted), in_units(command.duration()));
  return command.estimate ? fmt::format("{}\nEstimated: {}", lines, in_units(*command.estimate)) : lines;
}

class Canvas {
 public:
  Canvas(TimeWindow window, std::size_t lanes)
      : window_(window),
        corner_(ImGui::GetCursorScreenPos()),
        pitch_(em(1.35F)),
        left_(corner_.x + em(6.4F)),
        right_(std::max(corner_.x + ImGui::GetContentRegionAvail().x, left_ + 1)),
        bottom_(top_of(lanes)),
        filled_(lanes) {}

  [[nodiscard]] float top_of(std::size_t lane) const { return corner_.y + pitch_ * static_cast<float>(lane + 1); }
  [[nodiscard]] float x_of(Seconds time) const {
    const double share = std::clamp((time - window_.end) / window_.length + 1.0, -1.0, 2.0);
    return std::round(left_ + (right_ - left_) * static_cast<float>(share));
  }
  [[nodiscard]] double share_of(float pixels) const { return static_cast<double>(pixels / (right_ - left_)); }
  [[nodiscard]] float right() const { return right_; }

  void label(std::size_t lane, Term term) const {
    ImGui::SetCursorScreenPos({corner_.x, top_of(lane)});
    text(term.label, palette::muted);
    tooltip(term.help);
    list_.AddRectFilled({left_, top_of(lane)}, {right_, top_of(lane + 1) - 2}, palette::well);
  }

  /// Makes the lanes the last item.
  void claim() const {
    ImGui::SetCursorScreenPos({left_, corner_.y});
    ImGui::InvisibleButton("lanes", {right_ - left_, bottom_ - corner_.y});
    list_.PushClipRect({left_, corner_.y}, {right_, bottom_}, true);
  }

  void ruler() const {
    const double unit = std::pow(10.0, std::ceil(std::log10(window_.length.count() * share_of(em(5)))));
    const double fifth = unit / 5 >= window_.length.count() * share_of(em(5)) ? unit / 5 : unit / 2;
    const Seconds tick{fifth >= window_.length.count() * share_of(em(5)) ? fifth : unit};
    for (int count = 0; tick * count < window_.length; ++count) {
      const float x = x_of(window_.end - window_.length + tick * count);
      list_.AddRectFilled({x, corner_.y}, {x + 1, bottom_}, palette::line);
      const std::string label = fmt::format("{:g} ms", Milliseconds(tick * count).count());
      if (x + em(0.25F) + width_of(label) <= right_) draw_text({x + em(0.25F), corner_.y}, palette::muted, label);
    }
  }

  /// `details` is called only for the slice under the mouse.
  template <typename Details>
  void slice(std::size_t lane, Seconds from, Seconds to, ImU32 colour, std::string_view caption, Details details) {
    const ImVec2 start{x_of(from), top_of(lane)};
    const ImVec2 end{std::max(x_of(to) - 1, start.x + 1), top_of(lane + 1) - 2};
    if (end.x < left_ || start.x > right_) return;
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    if (mouse.y >= start.y && mouse.y < end.y && mouse.x >= start.x - 2 && mouse.x <= end.x + 1) hovered_ = details();
    // Thousands of slices may fall on the same pixels.
    auto& [filled_from, filled_to] = filled_[lane];
    if (start.x >= filled_from && end.x <= filled_to && caption.empty()) return;
    filled_from = start.x;
    filled_to = end.x;
    list_.AddRectFilled(start, end, colour);
    const float text_left = std::max(start.x, left_) + em(0.2F);
    if (end.x - text_left > em(1) &&
        ImGui::CalcTextSize(caption.data(), caption.data() + caption.size()).x < end.x - text_left) {
      list_.AddText({text_left, start.y + 1}, palette::text, caption.data(), caption.data() + caption.size());
    }
  }

  void rule(Seconds time, ImU32 colour) const {
    list_.AddRectFilled({x_of(time), top_of(0)}, {x_of(time) + 1, bottom_}, colour);
  }

  void finish() const {
    list_.PopClipRect();
    tooltip(hovered_.empty() ? "Scroll to zoom, and drag to move." : hovered_);
  }

 private:
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  TimeWindow window_;
  ImVec2 corner_;
  float pitch_;
  float left_;
  float right_;
  float bottom_;
  std::vector<std::pair<float, float>> filled_;
  std::string hovered_;
};

/// Which lane is where. A Recorder's history has no frame thread, samples or drawing, and may have several queues.
struct LaneLayout {
  explicit LaneLayout(const History& history) : paced(history.back().paced), calls(paced ? 2 : 1) {
    for (const CommandRecord& command : history.back().commands)
      queues = std::max(queues, std::min(command.queue + 1, most_queues));
  }

  [[nodiscard]] std::size_t waiting(std::size_t queue) const { return calls + 1 + 2 * std::min(queue, queues - 1); }
  [[nodiscard]] std::size_t running(std::size_t queue) const { return waiting(queue) + 1; }
  [[nodiscard]] std::size_t samples() const { return running(queues) + 1; }
  [[nodiscard]] std::size_t count() const { return samples() + (paced ? 2 : 0); }

  bool paced;
  std::size_t calls;
  std::size_t queues = 1;
};

void draw_labels(const Canvas& canvas, const LaneLayout& lanes) {
  canvas.label(0, frames_lane);
  canvas.label(lanes.calls, calls_lane);
  for (std::size_t queue = 0; queue < lanes.queues; ++queue) {
    canvas.label(lanes.waiting(queue), waiting_lane);
    canvas.label(lanes.running(queue), {lanes.queues > 1 ? fmt::format("Queue {}", queue) : "OpenCL queue",
                                        "Commands on the device. Amber ones have only the host's timings."});
  }
  if (!lanes.paced) return;
  canvas.label(1, host_lane);
  canvas.label(lanes.samples(), samples_lane);
  canvas.label(lanes.samples() + 1, gl_lane);
}

void draw_command(Canvas& canvas, const LaneLayout& lanes, const CommandRecord& command) {
  const auto details = [&] { return describe_command(command); };
  const CommandRecord::Times& times = command.times;
  const bool moves_bytes = command.kind == Kind::snapshot || command.bytes > 0;
  const ImU32 colour = command.host_timed ? palette::warning : moves_bytes ? palette::good : palette::accent;
  canvas.slice(command.kind == Kind::sample ? lanes.samples() : lanes.running(command.queue), times.started,
               times.ended, palette::with_alpha(colour, moves_bytes ? 220 : 130), command.name, details);
  if (command.call) {
    canvas.slice(lanes.calls, command.call->begun, command.call->returned, palette::with_alpha(palette::muted, 190), "",
                 details);
  }
  if (command.host_timed || command.kind == Kind::sample || command.kind == Kind::snapshot) return;
  canvas.slice(lanes.waiting(command.queue), times.queued, times.submitted, palette::with_alpha(palette::muted, 24), "",
               details);
  canvas.slice(lanes.waiting(command.queue), times.submitted, times.started, palette::with_alpha(palette::muted, 56),
               "", details);
}

// Without this, the queue would look idle between two commands that were sampled.
void draw_unsampled(Canvas& canvas, const LaneLayout& lanes, const FrameRecord& record) {
  const auto details = [] { return std::string("Commands that were not sampled, or a wait for a user event."); };
  std::array<Seconds, most_queues> busy_until{};
  for (const CommandRecord& command : record.commands) {
    const Seconds free = std::exchange(busy_until.at(std::min(command.queue, most_queues - 1)), command.times.ended);
    if (!command.follows_unseen || command.host_timed) continue;
    canvas.slice(lanes.running(command.queue), std::max(free, command.times.queued), command.times.started,
                 palette::with_alpha(palette::accent, 48), "", details);
  }
}

void draw_frame(Canvas& canvas, const LaneLayout& lanes, const FrameRecord& record, bool selected) {
  const ImU32 colour = palette::with_alpha(record.late() ? palette::bad : palette::good, selected ? 150 : 64);
  canvas.slice(0, record.frame_time ? Seconds(record.time - *record.frame_time) : record.begun, record.time, colour,
               record.late() ? name(record.cause) : with_commas(record.frame), [&] { return describe(record); });
  if (!record.mark.empty()) canvas.rule(record.begun, palette::change);
  for (const HostCall& call : record.calls) {
    const ImU32 shade = call.kind == HostCall::Kind::hold ? palette::warning : palette::drawing;
    canvas.slice(lanes.calls, call.begun, call.returned, palette::with_alpha(shade, 110), call.name,
                 [&] { return fmt::format("{}: {}", call.name, in_units(call.duration())); });
  }
  if (!lanes.paced) return;
  const auto part = [&](std::size_t lane, const char* caption, Seconds from, Seconds to, ImU32 alpha) {
    canvas.slice(lane, from, to, palette::with_alpha(palette::drawing, alpha), caption,
                 [&] { return fmt::format("{}: {}", caption, in_units(to - from)); });
  };
  const Seconds drawn = record.time - record.present;
  part(1, "prepare", record.begun, record.submitted, 150);
  part(1, "wait", record.submitted, drawn, 50);
  part(1, "swap", drawn, record.time, 200);
  part(lanes.samples() + 1, "draw", record.submitted + record.draw_wait, drawn, 150);
}

}  // namespace

bool draw_lanes(const History& history, TimeWindow& window, std::optional<std::uint64_t> selected) {
  const LaneLayout lanes(history);
  Canvas canvas(window, lanes.count());
  draw_labels(canvas, lanes);
  canvas.claim();
  canvas.ruler();
  for (const FrameRecord& record : history) {
    const bool over = std::max(record.time, record.commands.empty() ? Seconds{} : record.commands.back().times.ended) <
                      window.end - window.length;
    if (over || record.begun - record.frame_time.value_or(record.period) > window.end) continue;
    draw_unsampled(canvas, lanes, record);
    for (const CommandRecord& command : record.commands) draw_command(canvas, lanes, command);
    draw_frame(canvas, lanes, record, record.frame == selected);
  }
  canvas.finish();

  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && io.MouseWheel != 0.0F) {
    const Seconds length = std::clamp(window.length * std::pow(0.8, io.MouseWheel), shortest_window, longest_window);
    window.end += (length - window.length) * canvas.share_of(canvas.right() - io.MousePos.x);
    window.length = length;
  }
  const bool dragged = ImGui::IsItemActive() && !ImGui::IsItemActivated();
  if (dragged) window.end -= window.length * canvas.share_of(io.MouseDelta.x);
  return dragged;
}

}  // namespace substep::panels
