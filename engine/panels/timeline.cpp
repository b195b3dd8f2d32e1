#include <substep/panels.hpp>

#include "panels/lanes.hpp"
#include "panels/timeline_pages.hpp"
#include "panels/widgets.hpp"

#include <array>

namespace substep::panels {

struct Timeline::State {
  enum Page : std::size_t { frame_details, kernels, histogram, estimate };

  void toolbar(const History& history) {
    if (button({frozen ? "Resume###freeze" : "Pause###freeze", "Holds the timeline still. The simulation goes on."},
               em(5), frozen ? palette::accent : 0)) {
      frozen = frozen ? std::nullopt : std::optional(history);
      selected.reset();
    }
    ImGui::SameLine(0, em(2));
    const std::array<Option, 4> pages{{{"Frame", "The open frame, or the last late one, and why it was late."},
                                       {"Kernels", "The times of single kernels and reads."},
                                       {"Histogram", "How frame times are spread, with percentiles."},
                                       {"Estimate", "What the controller expected, beside what happened."}}};
    // A recorded program has no controller.
    page = segments(std::span(pages).first(history.back().paced ? pages.size() : estimate), page).value_or(page);
  }

  [[nodiscard]] std::optional<std::uint64_t> overview(const History& shown) const {
    // More would be too narrow to click.
    constexpr std::size_t most_frames = 300;
    const std::vector<Bar> bars = bars_of(shown, most_frames, frame_time_bar);
    Plot plot = frame_time_plot(bars, shown.back().period, em(3));
    plot.capacity = most_frames;
    if (selected) plot.selected = bars.size() - 1 - (shown.back().frame - *selected);
    return draw_frames(plot, shown);
  }

  [[nodiscard]] std::optional<std::uint64_t> draw_page(const History& shown) const {
    const float height = em(6.4F);
    std::optional<std::uint64_t> clicked;
    ImGui::BeginChild("page", {0, height});
    if (page == frame_details) frame_page(shown, selected);
    if (page == kernels) kernels_page(shown);
    if (page == histogram) histogram_page(shown, height);
    if (page == estimate) clicked = estimate_page(shown, height);
    ImGui::EndChild();
    return clicked;
  }

  std::optional<History> frozen;
  std::optional<std::uint64_t> selected;
  TimeWindow window;
  Seconds followed{};
  std::size_t page = frame_details;
};

Timeline::Timeline() : state_(std::make_unique<State>()) {}

Timeline::~Timeline() = default;

void Timeline::open(const History& history, std::uint64_t frame) {
  const auto record =
      std::find_if(history.begin(), history.end(), [&](const FrameRecord& r) { return r.frame == frame; });
  if (record == history.end()) return;
  State& s = *state_;
  const Seconds length = record->frame_time.value_or(record->period);
  s.window = {.end = record->time + length / 4, .length = 1.75 * length};
  s.selected = frame;
  s.page = State::frame_details;
  if (!s.frozen || &*s.frozen != &history) s.frozen = history;
}

void Timeline::draw(const History& history) {
  if (history.empty()) return text("Waiting for the first frame", palette::muted);
  State& s = *state_;
  s.toolbar(history);
  const History& shown = s.frozen ? *s.frozen : history;
  // Live, the view moves on twice a second. At every frame it would be a blur.
  if (!s.frozen) {
    if (shown.back().time - s.followed > Seconds{0.5} || s.followed < s.window.length ||
        s.followed < shown.front().time)
      s.followed = shown.back().time;
    s.window.end = s.followed;
  }

  const std::optional<std::uint64_t> in_overview = s.overview(shown);
  const bool dragged = draw_lanes(shown, s.window, s.selected);
  const std::optional<std::uint64_t> in_page = s.draw_page(shown);
  if (in_overview || in_page) open(shown, in_overview ? *in_overview : *in_page);
  if (dragged && !s.frozen) s.frozen = history;
}

}  // namespace substep::panels
