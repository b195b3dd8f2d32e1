#include "simulate/progress_bar.hpp"

#include "base/text.hpp"
#include "platform/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace substep::app {
namespace {

constexpr std::size_t bar_width = 20;
constexpr const char* clear_line = "\r\x1B[K";

std::string in_words(Seconds time) {
  if (time < Seconds{100}) return fmt::format("{:.0f} s", time.count());
  return time < Seconds{6000} ? fmt::format("{:.0f} min", time.count() / 60) : brief(time.count() / 3600) + " h";
}

}  // namespace

ProgressBar::ProgressBar(std::uint64_t steps) : steps_(steps), terminal_(errors_go_to_terminal()) {}

ProgressBar::~ProgressBar() {
  if (terminal_ && shown_at_ > Seconds{}) std::fputs(clear_line, stderr);
}

void ProgressBar::update(const PacerStatus& status) {
  const double done = static_cast<double>(status.step) + status.step_progress;
  if (status.stepping_time - shown_at_ < Seconds{terminal_ ? 0.1 : 10.0} || done <= 0.0) return;
  shown_at_ = status.stepping_time;

  const double share = std::min(done / static_cast<double>(steps_), 1.0);
  std::string bar(static_cast<std::size_t>(share * bar_width), '#');
  bar.resize(bar_width, '-');
  const std::string line = fmt::format("{}[{}] {:3.0f}%  step {}  {} steps/s  {} left{}", terminal_ ? clear_line : "",
                                       bar, 100.0 * share, with_commas(status.step), brief(done / shown_at_.count()),
                                       in_words(shown_at_ * (1.0 / share - 1.0)), terminal_ ? "" : "\n");
  std::fputs(line.c_str(), stderr);  // fmt::print would throw once the terminal has closed, and lose the run.
}

}  // namespace substep::app
