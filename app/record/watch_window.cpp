#include "record/watch_window.hpp"

#include "base/clock.hpp"
#include "base/text.hpp"
#include "panels/frame_plots.hpp"
#include "panels/slider.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace substep::app {
namespace {

// The window shares the GPU and the cores with the program that it measures, so it draws no more often than it must.
constexpr Hertz watch_rate{20.0};
constexpr std::size_t watched_frames = 600;  // As far as the timeline zooms out.
constexpr Seconds averaged_time{1.0};
constexpr Milliseconds first_pace{8.0};  // Half a frame at 60 Hz.

/// Means over the latest frames.
struct RecentMeans {
  explicit RecentMeans(const panels::History& history) {
    for (auto record = history.rbegin(); record != history.rend() && frame < averaged_time; ++record) {
      if (!record->frame_time) continue;
      ++frames;
      frame += *record->frame_time;
      wait += record->wait.value_or(Milliseconds{});
      calls += record->enqueue;
      held += record->held.value_or(Milliseconds{});
      swap += record->present;
      device += record->simulation;
      device_known = device_known && record->simulation_known;
    }
  }

  double frames = 0.0;
  // These are sums, to be divided by `frames`.
  Milliseconds frame{};
  Milliseconds calls{};
  Milliseconds wait{};
  Milliseconds held{};
  Milliseconds swap{};
  Milliseconds device{};
  bool device_known = true;
};

void draw_time_shares(const RecentMeans& means) {
  using namespace panels;
  const auto row = [&](Term term, Milliseconds sum, ImU32 colour, bool known = true) {
    known = known && means.frames > 0.0;
    meter(term, known ? in_units(sum / means.frames) : "-", known ? sum / means.frame : 0.0, colour);
  };
  heading("Each frame");
  row({"Own code", "The host's time outside OpenCL and the swap, sleep included."},
      std::max(means.frame - means.calls - means.held - means.swap, Milliseconds{}), palette::muted);
  row({"Enqueue", "Inside calls that enqueue, flush or build."}, means.calls - means.wait, palette::muted);
  row({"Wait", "Inside clFinish, clWaitForEvents and blocking transfers."}, means.wait, palette::drawing);
  row({"Held", "Enqueues that the pace held back."}, means.held, palette::warning);
  row({"Swap", "Inside the program's swap, if it has a window."}, means.swap, palette::drawing);
  row({"Device", "The device's time on the frame's commands, which overlaps the rows above."}, means.device,
      palette::accent, means.device_known);
}

void draw_cause(const panels::History& history) {
  using namespace panels;
  const auto late = std::find_if(history.rbegin(), history.rend(), [](const FrameRecord& r) { return r.late(); });
  if (late == history.rend() || history.back().time - late->time > averaged_time)
    return paragraph("No frame of the last second was late.", palette::good);
  paragraph(fmt::format("{}: {}", name(late->cause), late->why), palette::warning);
  paragraph(advice(*late), palette::text);
}

}  // namespace

WatchWindow::WatchWindow(std::string program, layer::ProgramRecording& recording, std::optional<Milliseconds> pace)
    : program_(std::move(program)),
      recording_(recording),
      pace_(pace),
      surface_(render::open_window("Substep: " + program_, std::nullopt)),
      gui_(*surface_) {
  surface_->set_swap_interval(0);
}

void WatchWindow::add(const std::vector<FrameRecord>& frames, layer::FrameEnd frame_end) {
  const std::lock_guard lock(mutex_);
  arrivals_.insert(arrivals_.end(), frames.begin(), frames.end());
  while (arrivals_.size() > watched_frames) arrivals_.pop_front();
  arrived_frame_end_ = frame_end;
}

void WatchWindow::take_arrivals() {
  const std::lock_guard lock(mutex_);
  for (FrameRecord& record : std::exchange(arrivals_, {})) history_.push_back(std::move(record));
  while (history_.size() > watched_frames) history_.pop_front();
  frame_end_ = arrived_frame_end_;
}

void WatchWindow::draw_pace() {
  using namespace panels;
  const float toggle = em(3);
  if (const std::optional<SliderEdit> edit = slider(
          {"Pace",
           "The most work that a queue may have pending. Enqueues beyond it are held back, which cures a backlog."},
          {.value = pace_ ? pace_->count() : HUGE_VAL,
           .travel = {1.0, 200.0, Travel::Scale::logarithmic},
           .accepted = {.min = 0.1, .max = 10'000.0, .unit = "ms", .word = "off"},
           .shown = pace_ ? "" : "no limit",
           .spare = toggle + ImGui::GetStyle().ItemSpacing.x})) {
    pace_ = std::isinf(edit->value) ? std::nullopt : std::optional(Milliseconds{edit->value});
  }
  ImGui::SameLine();
  if (button({"Off", "Hold nothing back."}, toggle, pace_ ? 0 : palette::accent))
    pace_ = pace_ ? std::nullopt : std::optional(first_pace);
  recording_.set_pace(pace_);
}

void WatchWindow::draw_panels() {
  using namespace panels;
  const RecentMeans means(history_);
  // The timeline needs about this much, and the frame times get the rest.
  const float height = std::max(ImGui::GetContentRegionAvail().y - em(22), em(13));
  ImGui::BeginChild("figures", {em(20), height});
  headline(shortened(program_, em(10)));
  readout({"Frames a second", "Over the last second."},
          means.frames > 0.0 ? brief(means.frames / Seconds(means.frame).count()) : "-");
  readout({"Frames end at", "The call that is taken to end a turn of the program's loop. --frame-end chooses another."},
          history_.empty() ? "-" : describe(frame_end_));
  draw_time_shares(means);
  ImGui::EndChild();

  ImGui::SameLine(0, em(2));
  ImGui::BeginChild("frames", {0, height});
  draw_pace();
  if (history_.empty()) {
    paragraph("Waiting for the program's OpenCL commands, and for a call that recurs.");
  } else {
    const std::vector<Bar> bars = bars_of(history_, Plot().capacity, frame_time_bar);
    if (const auto clicked = draw_frames(frame_time_plot(bars, history_.back().period, height - em(7)), history_))
      timeline_.open(history_, *clicked);
    draw_cause(history_);
  }
  ImGui::EndChild();
  heading("Timeline");
  timeline_.draw(history_);
}

bool WatchWindow::draw_next() {
  sleep_until(due_);
  due_ = host_now() + watch_rate.period();
  const std::vector<render::Key> keys = surface_->poll(Seconds{});
  take_arrivals();
  if (surface_->size().empty()) return !surface_->closing();

  if (const std::optional<float> scale = gui_.rescale()) panels::apply_theme(*scale);
  gui_.begin_frame();
  render::Gui::pass_on_keys(keys);
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("watch", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBackground);
  draw_panels();
  ImGui::End();

  const Gl& gl = surface_->gl();
  const ImVec4 background = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
  gl.BindFramebuffer(GL_FRAMEBUFFER, surface_->framebuffer());
  gl.ClearColor(background.x, background.y, background.z, 1.0F);
  gl.Clear(GL_COLOR_BUFFER_BIT);
  gui_.end_frame();
  surface_->swap();
  return !surface_->closing();
}

}  // namespace substep::app
