#include "overlay/baseline.hpp"

#include "base/text.hpp"
#include "overlay/overlay_view.hpp"
#include "panels/frame_plots.hpp"
#include "panels/widgets.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::app {
namespace {

using namespace panels;

constexpr Seconds longest_span{2.0};           // Steadies the figures, and still follows a change soon.
constexpr Seconds shortest_span{0.5};          // While a slider moves, every frame has a change.
constexpr Seconds figures_interval{0.25};      // Any faster and they cannot be read.
constexpr double fewest_counted_steps = 20.0;  // With fewer, one more or less is over 5%, so their cost gives the rate.
constexpr double noise_share = 0.03;           // A smaller difference is called neither better nor worse.
constexpr double late_noise = 0.005;           // The same for late frames, as a share of all frames.

// Over the frames since the last change of a setting, but from shortest_span to longest_span of them.
std::optional<Baseline::Figures> latest_figures(const OverlayView& view) {
  const Pacer& pacer = view.simulation.pacer();
  Seconds span{};
  Milliseconds simulation{};
  Milliseconds latency{};
  double frames = 0.0;
  double late = 0.0;
  double steps = 0.0;
  double latencies = 0.0;
  bool changed = false;
  for (auto record = pacer.history().rbegin(); record != pacer.history().rend() && span < longest_span; ++record) {
    const bool skipped = !record->frame_time || record->limit == Limit::paused;
    changed = changed || skipped || !record->mark.empty();
    if (changed && span >= shortest_span) break;
    if (skipped) continue;
    span += *record->frame_time;
    simulation += record->simulation;
    latency += record->latency.value_or(Milliseconds{});
    ++frames;
    late += record->late() ? 1.0 : 0.0;
    steps += static_cast<double>(record->steps);
    latencies += record->latency ? 1.0 : 0.0;
  }
  if (pacer.settings().paused || span <= Seconds{}) return std::nullopt;
  const std::optional<Milliseconds> cost = view.status.step_cost;
  if (steps < std::min(fewest_counted_steps, frames) && cost > Milliseconds{}) steps = simulation / *cost;
  return Baseline::Figures{.steps_per_second = steps / span.count(),
                           .latency = latencies > 0.0 ? std::optional(latency / latencies) : std::nullopt,
                           .late_share = late / frames};
}

/// One figure, then and now.
struct ThenAndNow {
  Term term;
  std::string now = "-";
  std::string then = "-";
  std::string difference;
  double gain = 0.0;  ///< Above 0 for the better, and 0 within the noise.
};

void compare_by_ratio(ThenAndNow& figure, double now, double then, bool more_is_better) {
  if (!(then > 0.0)) return;
  const double share = now / then - 1.0;
  figure.difference = share >= 1.0 ? fmt::format("{}\xC3\x97", rate_text(now / then))
                                   : fmt::format("{:+d}%", std::lround(100.0 * share));
  if (std::abs(share) >= noise_share) figure.gain = more_is_better ? share : -share;
}

std::string percent_text(double share) {
  return fmt::format("{:.1f}%", 100.0 * share);
}

std::array<ThenAndNow, 3> then_and_now(const std::optional<Baseline::Figures>& now, const Baseline::Figures& then) {
  ThenAndNow steps{.term = {"Steps/s", "Simulation steps finished each second."},
                   .then = rate_text(then.steps_per_second)};
  ThenAndNow latency{.term = {"Latency", "The mean time from enqueueing a step's last batch until it is shown."}};
  ThenAndNow late{
      .term = {"Late frames", "The share of frames that took over 1.2 times the target. The difference is in points."},
      .then = percent_text(then.late_share)};
  if (then.latency) latency.then = in_units(*then.latency);
  if (now) {
    steps.now = rate_text(now->steps_per_second);
    compare_by_ratio(steps, now->steps_per_second, then.steps_per_second, true);
    if (now->latency) latency.now = in_units(*now->latency);
    if (now->latency && then.latency) compare_by_ratio(latency, now->latency->count(), then.latency->count(), false);
    late.now = percent_text(now->late_share);
    const double more = now->late_share - then.late_share;
    late.difference = fmt::format("{:+.{}f}", 100.0 * more, std::abs(more) < 0.1 ? 1 : 0);
    if (std::abs(more) >= late_noise) late.gain = -more;
  }
  return {steps, latency, late};
}

void draw_then_and_now(const ThenAndNow& figure, float width) {
  const std::string then = "was " + figure.then;
  ImGui::BeginGroup();
  text(figure.term.label, palette::muted);
  ImGui::SameLine(0, em(0.5F));
  text(figure.difference, figure.gain > 0.0 ? palette::good : figure.gain < 0.0 ? palette::bad : palette::muted);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.35F));
  headline(figure.now);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.4F));
  text(shortened(then, width), palette::muted);
  ImGui::EndGroup();
  tooltip(fmt::format("{} It covers the last two seconds, or the time since the last change.", figure.term.help));
}

}  // namespace

Baseline::Settings Baseline::settings_in(const OverlayView& view) {
  const PacingSettings& pacing = view.simulation.pacer().settings();
  const PacedSimulation& simulation = view.simulation;
  Settings settings{{"scene", simulation.scene().name},
                    {"particles", with_commas(simulation.count())},
                    {"pacing", std::string(name(pacing.pacing))},
                    {"budget", pacing.budget ? in_units(*pacing.budget) : "auto"},
                    {"rate", fmt::format("{:.4g} Hz", pacing.target_rate().value)},
                    {"steps", pacing.steps_per_frame ? with_commas(*pacing.steps_per_frame) : "no cap"},
                    {"speed", fmt::format("{:g}", pacing.speed)},
                    {"loop", std::string(name(pacing.loop))},
                    {"hand-off", std::string(name(view.simulation.handoff().path()))},
                    {"smooth", pacing.smooth ? "on" : "off"},
                    {"vsync", pacing.vsync ? "on" : "off"},
                    {"quality", std::string(render::name(view.governor.detail().quality))}};
  for (const sim::ParameterSpec& spec : simulation.scene().parameters.all()) {
    if (spec.key != "particles.count" && spec.key != "pacing" && spec.key != "speed")
      settings.emplace_back(spec.key, spec.text());
  }
  return settings;
}

Notice Baseline::pin(const OverlayView& view) {
  const std::optional<Figures> figures = latest_figures(view);
  if (!figures) return {"a baseline needs running frames to measure; resume first", Notice::Tone::warning};
  pinned_ = figures;
  pinned_settings_ = settings_in(view);
  refresh(view);
  const auto [steps, latency, late] = then_and_now(figures, *figures);
  return {fmt::format("pinned a baseline: {} steps/s, latency {}, {} late", steps.then, latency.then, late.then),
          Notice::Tone::success};
}

void Baseline::refresh(const OverlayView& view) {
  refreshed_ = host_now();
  now_ = latest_figures(view);
  std::vector<std::string> changes;
  for (const auto& setting : settings_in(view)) {
    const auto then = std::find_if(pinned_settings_.begin(), pinned_settings_.end(),
                                   [&](const auto& pinned) { return pinned.first == setting.first; });
    if (then == pinned_settings_.end() || *then == setting) continue;
    changes.push_back(fmt::format("{} {} to {}", setting.first, then->second, setting.second));
    if (setting.first == "scene") break;  // Nearly all the rest then differs too.
  }
  changes_ = changes.empty() ? "nothing" : join(changes, "; ");
}

bool Baseline::draw(const OverlayView& view) {
  if (!pinned_) return false;
  if (host_now() - refreshed_ >= figures_interval) refresh(view);
  const float buttons = em(4.6F);
  const ImVec2 corner = ImGui::GetCursorPos();
  const float column = std::round((ImGui::GetContentRegionAvail().x - buttons) / 3);
  float left = corner.x;
  for (const ThenAndNow& figure : then_and_now(now_, *pinned_)) {
    ImGui::SetCursorPos({left, corner.y});
    draw_then_and_now(figure, column);
    left += column;
  }
  readout({"Changed", "The settings that differ from the baseline's."}, changes_);
  ImGui::SetCursorPos({left, corner.y});
  ImGui::BeginGroup();
  const bool again = button({"Pin again", "Make the present figures the baseline. Key: B."}, buttons);
  if (button({"Clear", "Forget the baseline."}, buttons)) clear();
  ImGui::EndGroup();
  return again;
}

}  // namespace substep::app
