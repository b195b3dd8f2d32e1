#include <substep/presenter.hpp>

#include "gl/gpu_clock.hpp"
#include "gl/gpu_flag.hpp"
#include "handoff/gl_device.hpp"
#include "handoff/native.hpp"

#include <array>
#include <utility>

namespace substep {
namespace {

// After this many impossible times in a row, OpenGL's clock is given up. A suspend alone causes one.
constexpr int most_wrong_times = 3;

// Mesa's swap returns at once, and its wait for a free image falls in whatever first writes to the window. Clearing
// one pixel now brings that wait here, where it is known for what it is.
void claim_next_image(const Gl& gl) {
  GLint framebuffer = 0;
  std::array<GLint, 4> box{};
  gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
  gl.GetIntegerv(GL_SCISSOR_BOX, box.data());
  const bool scissored = gl.IsEnabled(GL_SCISSOR_TEST) != 0;
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  gl.Enable(GL_SCISSOR_TEST);
  gl.Scissor(0, 0, 1, 1);
  if (gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) gl.Clear(GL_COLOR_BUFFER_BIT);
  static_cast<void>(gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER));  // A driver with a thread of its own catches up.
  gl.Scissor(box[0], box[1], box[2], box[3]);
  if (!scissored) gl.Disable(GL_SCISSOR_TEST);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, static_cast<GLuint>(framebuffer));
}

}  // namespace

struct Presenter::State {
  State(GlLoader loader, Pacer& frame_pacer, std::optional<WindowCalls> calls)
      : gl(load_gl(loader)),
        pacer(frame_pacer),
        window(std::move(calls)),
        clock(gl),
        waits_for_drawing(is_software(gl)) {
    if (!waits_for_drawing && GpuFlag::supported(gl)) flag.emplace(gl);
    if (!window) return;
    writes_after_swap = first_write_may_wait();
    driver_refresh = find_refresh_reports();
  }

  void report_last_drawing() {
    if (!std::exchange(drawing_unreported, false)) return;
    const std::optional<Instant> finished = clock.passed();
    if (finished) pacer.drawing_finished(*finished);
    wrong_times = finished ? 0 : wrong_times + 1;
    waits_for_drawing = wrong_times >= most_wrong_times;
  }

  [[nodiscard]] SwapReport swap(int interval) {
    if (std::exchange(swap_interval, interval) != interval) window->set_swap_interval(interval);
    window->swap();
    if (interval == 0) return {};
    if (writes_after_swap) claim_next_image(gl);
    const std::optional<Refresh> refresh = window->last_refresh ? window->last_refresh() : std::nullopt;
    return {.refresh = refresh || !driver_refresh ? refresh : driver_refresh()};
  }

  Gl gl;
  Pacer& pacer;
  std::optional<WindowCalls> window;
  GpuClock clock;
  std::optional<GpuFlag> flag;
  /// For software OpenGL, which has no clock of its own and draws on the cores that the frame thread needs.
  bool waits_for_drawing;
  bool drawing_unreported = false;
  int wrong_times = 0;
  bool writes_after_swap = false;
  std::function<std::optional<Refresh>()> driver_refresh;
  std::optional<int> swap_interval;
};

Presenter::Presenter(GlLoader loader, Pacer& pacer, std::optional<WindowCalls> window)
    : state_(std::make_unique<State>(loader, pacer, std::move(window))) {}

Presenter::~Presenter() = default;

void Presenter::begin_frame() {
  state_->report_last_drawing();
  state_->pacer.begin_frame();
}

void Presenter::present(DrawReport report) {
  State& s = *state_;
  std::optional<GlFence> fence;
  if (s.waits_for_drawing) fence.emplace(s.gl);
  if (!s.waits_for_drawing && s.flag) report.has_finished = s.flag->mark();
  if (!s.waits_for_drawing) s.clock.mark();
  s.gl.Flush();
  report.submitted = host_now();
  report.unfinished = !s.waits_for_drawing;
  report.swap_follows = s.window.has_value();
  if (fence) fence->wait();

  const int interval = s.pacer.swap_interval();
  s.pacer.drawn(report);
  s.window ? s.pacer.end_frame(s.swap(interval)) : s.pacer.end_frame();
  s.drawing_unreported = report.unfinished;
}

void Presenter::rest() {
  state_->report_last_drawing();
  state_->pacer.rest();
}

}  // namespace substep
