#include "run/demo.hpp"

#include "common/interrupt.hpp"

#include <substep/error.hpp>
#include <substep/panels.hpp>

#include <fmt/core.h>
#include <imgui.h>

#include <ctime>

namespace substep::app {
namespace {

constexpr Hertz default_rate{60.0};
constexpr Hertz default_software_rate{30.0};
constexpr Seconds idle_after{0.75};
constexpr Seconds idle_nap{0.25};
constexpr Seconds diagnostic_interval{0.25};

render::OrbitCamera camera_for(const sim::Scene& scene) {
  const auto value = [&](const char* key) { return static_cast<float>(scene.parameters.number(key)); };
  return {{value("camera.azimuth")}, {value("camera.elevation")}, value("camera.distance")};
}

Seconds process_cpu_time() {
  return Seconds{static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

}  // namespace

Demo::Demo(Graphics& graphics, const sim::Scene& scene, RunCommand command, DemoHooks hooks)
    : surface_(*graphics.surface),
      interop_(graphics.interop),
      command_(std::move(command)),
      hooks_(std::move(hooks)),
      stars_(surface_.gl(), {.plain = interop_.software_gl()}),
      gui_(surface_),
      camera_(camera_for(scene)),
      recording_(notices_, command_.capture_seconds),
      world_(interop_, scene, interop_.choose(command_.handoff), pacer_options(scene), hooks_.wrapper) {
  const PacingSettings& settings = world_.pacer().settings();
  if (command_.rate && std::abs(settings.target_rate().value / command_.rate->value - 1.0) > 0.005) {
    notices_.announce(fmt::format("with vsync on a {:g} Hz display, {:g} Hz becomes {:.4g} Hz; --vsync off keeps it",
                                  settings.vsync->value, command_.rate->value, settings.target_rate().value));
  } else if (!command_.rate && interop_.software_gl()) {
    notices_.announce(fmt::format("OpenGL is drawing in software, so the target is {:.4g} Hz; --fps sets another",
                                  settings.target_rate().value));
  }
  // The first drawing compiles shaders and builds fonts, which is better done before the clock starts.
  if (!surface_.size().empty()) redraw();
}

PacerOptions Demo::pacer_options(const sim::Scene& scene) {
  const Hertz usual = interop_.software_gl() ? default_software_rate : surface_.refresh_rate().value_or(default_rate);
  return {.settings = {.rate = command_.rate.value_or(usual),
                       .vsync = command_.vsync ? surface_.refresh_rate() : std::nullopt,
                       .budget = command_.budget,
                       .pacing = command_.pacing,
                       .loop = command_.loop,
                       .steps_per_frame = command_.steps_per_frame,
                       .speed = scene.parameters.number("speed"),
                       .last_step = command_.steps,
                       .drawing = interop_.drawing_device()},
          .on_frame = [this](const FrameRecord& record) { on_record(record); }};
}

void Demo::run() {
  if (command_.capture || command_.trace) recording_.start({command_.capture, command_.trace}, properties());
  started_ = last_drawn_ = last_activity_ = host_now();
  const Seconds cpu_before = process_cpu_time();
  for (bool running = true; running;) {
    idle();
    wait_for_frame();
    running = surface_.size().empty() ? !should_end(std::nullopt) : frame();
  }
  world_.pacer().rest();
  host_cpu_share_ = (process_cpu_time() - cpu_before) / (host_now() - started_);
}

bool Demo::should_end(const std::optional<Handoff::View>& view) const {
  return quitting_ || interrupted() || surface_.closing() ||
         (command_.seconds && host_now() - started_ >= *command_.seconds) ||
         (view && command_.steps && view->stamp.step >= *command_.steps) ||
         (command_.frames && frames_ + 1 >= *command_.frames && !surface_.size().empty());
}

// Minimised, nothing runs. Paused and untouched, a frame is drawn only now and then.
void Demo::idle() {
  const PacerStatus status = world_.pacer().status();
  if (status.in_flight > 0 || world_.loading()) last_activity_ = std::max(last_activity_, host_now() - idle_after / 2);
  const bool unattended = world_.pacer().settings().paused && host_now() - last_activity_ > idle_after;
  if (!unattended && !surface_.size().empty()) return;

  world_.pacer().rest();
  const Instant asleep = host_now();
  keys_ = surface_.poll(idle_nap);
  if (host_now() - asleep < 0.9 * idle_nap) last_activity_ = host_now();
}

void Demo::wait_for_frame() {
  if (surface_.size().empty()) return;
  // A window is drawn while fixed pacing still owes steps, so that its sliders keep working. Offscreen, there is no
  // need.
  while (!world_.pacer().wait() && surface_.window() == nullptr && !interrupted() &&
         !(command_.seconds && host_now() - started_ >= *command_.seconds)) {
  }
  for (const render::Key key : surface_.poll(Seconds{})) keys_.push_back(key);
}

bool Demo::frame() {
  Pacer& pacer = world_.pacer();
  pacer.begin_frame();
  const std::optional<Handoff::View> view = world_.handoff().acquire();
  const bool last = should_end(view);
  if (last) pacer.last_frame();

  Requests requests = draw(view);
  const GlFence finished(surface_.gl());
  surface_.gl().Flush();
  const Instant submitted = host_now();
  finished.wait();
  pacer.drawn({.shown = view ? std::optional(view->stamp) : std::nullopt,
               .upload = view ? view->upload : Milliseconds{},
               .submitted = submitted,
               .swap_follows = surface_.window() != nullptr});

  surface_.set_swap_interval(pacer.settings().swap_interval());
  surface_.swap();
  pacer.end_frame();
  ++frames_;
  if (last) return false;

  check_gl(surface_.gl(), "drawing a frame");
  add_keys(requests);
  carry_out(requests);
  follow_conditions();
  return true;
}

Requests Demo::draw(const std::optional<Handoff::View>& view) {
  if (const std::optional<float> scale = gui_.rescale()) panels::apply_theme(*scale);
  gui_.begin_frame();
  steer_camera();

  const sim::Parameters& parameters = world_.simulation().scene().parameters;
  stars_.draw(surface_, camera_,
              {.snapshot = view ? view->buffer : 0,
               .snapshot_bytes = view ? view->stamp.bytes : 0,
               .look = {.size = static_cast<float>(parameters.number("look.size")),
                        .exposure = static_cast<float>(parameters.number("look.exposure"))},
               .detail = governor_.detail()});

  Requests requests;
  if (command_.overlay) {
    requests = draw_panels({.world = world_,
                            .interop = interop_,
                            .status = world_.pacer().status(),
                            .diagnostics = diagnostics_,
                            .recording = recording_,
                            .timeline_open = command_.timeline,
                            .vsync = surface_.refresh_rate() ? std::optional(command_.vsync) : std::nullopt},
                           timeline_);
  }
  if (command_.overlay || surface_.window() != nullptr) draw_notices(notices_.current(), command_.overlay);
  gui_.end_frame();
  return requests;
}

void Demo::redraw() {
  diagnostics_ = world_.simulation().solver().diagnostics();
  const std::optional<Handoff::View> view = world_.handoff().acquire();
  // ImGui sizes a panel in one frame and shows it in the next.
  for (int pass = 0; pass < 3; ++pass) draw(view);
  surface_.gl().Finish();
}

void Demo::steer_camera() {
  const ImGuiIO& io = ImGui::GetIO();
  const Instant now = host_now();
  const Seconds elapsed = frames_ > 0 ? std::min<Seconds>(now - last_drawn_, idle_nap) : Seconds{};
  last_drawn_ = now;
  const double spin = world_.simulation().scene().parameters.number("camera.spin");
  camera_.orbit({static_cast<float>(spin * elapsed.count())}, {});

  const bool touched =
      ImGui::IsAnyMouseDown() || io.MouseWheel != 0.0F || io.MouseDelta.x != 0.0F || io.MouseDelta.y != 0.0F;
  if (touched || spin != 0.0 || !keys_.empty()) last_activity_ = now;
  if (io.WantCaptureMouse) return;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    const float degrees_per_unit = 200.0F / io.DisplaySize.y;
    camera_.orbit({-io.MouseDelta.x * degrees_per_unit}, {io.MouseDelta.y * degrees_per_unit});
  }
  camera_.zoom(io.MouseWheel);
}

void Demo::add_keys(Requests& requests) {
  for (const render::Key key : std::exchange(keys_, {})) {
    switch (key) {
      case render::Key::space: requests.toggle_pause = !requests.toggle_pause; break;
      case render::Key::period: requests.step = true; break;
      case render::Key::r: requests.reset = true; break;
      case render::Key::c: requests.toggle_recording = !requests.toggle_recording; break;
      case render::Key::h: command_.overlay = !command_.overlay; break;
      case render::Key::t: requests.toggle_timeline = !requests.toggle_timeline; break;
      case render::Key::v: requests.save_recent = true; break;
      case render::Key::escape: quitting_ = true; break;
    }
  }
}

void Demo::carry_out(const Requests& requests) {
  Pacer& pacer = world_.pacer();
  PacingSettings settings = requests.settings.value_or(pacer.settings());
  command_.vsync = requests.vsync.value_or(command_.vsync);
  settings.vsync = command_.vsync ? surface_.refresh_rate() : std::nullopt;  // The window may be on another monitor.
  if (requests.step && settings.paused) pacer.step_once();
  settings.paused = requests.step || settings.paused != requests.toggle_pause;

  if (const auto& adjustment = requests.adjustment; adjustment && adjustment->key.starts_with("look.")) {
    world_.simulation().restyle(adjustment->key, adjustment->value);
  } else if (adjustment) {
    pacer.post(world_.simulation().adjust(adjustment->key, adjustment->value));
  }
  if (requests.adjustment) pacer.mark(fmt::format("{} {:g}", requests.adjustment->key, requests.adjustment->value));
  if (requests.reset) world_.reset();
  if (requests.handoff) world_.switch_handoff(*requests.handoff, notices_);
  record(requests);
  if (requests.scene) world_.load(sim::load_scene(*requests.scene));
  if (requests.particles) {
    sim::Scene scene = world_.simulation().scene();
    scene.parameters.set("particles.count", static_cast<double>(*requests.particles));
    world_.load(std::move(scene));
  }

  const std::string scene_before = world_.simulation().scene().name;
  if (world_.finish_loading(notices_) && world_.simulation().scene().name != scene_before) {
    camera_ = camera_for(world_.simulation().scene());
    settings.speed = world_.simulation().scene().parameters.number("speed");
  }
  pacer.configure(settings);
}

void Demo::record(const Requests& requests) {
  if (requests.recording_length) recording_.set_length(*requests.recording_length);
  if (requests.toggle_recording) recording_.toggle(properties());
  if (requests.save_recent) recording_.save_recent(properties());
  if (requests.open_frame) timeline_.open(world_.pacer().history(), *requests.open_frame);
  command_.timeline = requests.open_frame || command_.timeline != requests.toggle_timeline;
  recording_.follow();
}

void Demo::on_record(const FrameRecord& record) {
  recording_.add(record);
  governor_.observe(record.draw, record.period, world_.simulation().count());
  if (hooks_.on_frame) hooks_.on_frame(record);
}

void Demo::follow_conditions() {
  if (host_now() - diagnosed_ > diagnostic_interval) {
    diagnosed_ = host_now();
    // A change of parameters leaves none for a few steps, and the panel should not jump meanwhile.
    if (auto latest = world_.simulation().solver().diagnostics(); !latest.empty()) diagnostics_ = std::move(latest);
  }

  const PacerStatus status = world_.pacer().status();
  const Hertz target = world_.pacer().settings().target_rate();
  const std::size_t stride = governor_.detail().stride;
  notices_.set_condition(
      "rate", status.paced_rate.value > 0.99 * target.value
                  ? ""
                  : fmt::format("drawing alone cannot keep {:.4g} Hz, so frames are paced at {:.3g} Hz", target.value,
                                status.paced_rate.value));
  notices_.set_condition("detail",
                         stride == 1 ? "" : fmt::format("drawing 1 particle in {}, to keep the frame rate", stride));
  notices_.set_condition("clock",
                         status.host_timed ? "the driver's timestamps are unusable; pacing on the host clock" : "");
  notices_.set_condition("loading", world_.loading() ? "preparing the scene" : "");
}

Outcome Demo::outcome() const {
  return outcome_of(world_.simulation(), interop_.compute().device(), world_.pacer().status());
}

DrawnOutcome Demo::drawn_outcome() const {
  const std::size_t stride = governor_.detail().stride;
  return {.handoff = std::string(name(world_.handoff().path())),
          .renderer = interop_.gl_renderer(),
          .settings = world_.pacer().settings(),
          .pacing = world_.pacer().summary(),
          .host_timed = world_.pacer().status().host_timed,
          .host_cpu_share = host_cpu_share_,
          .particles_drawn = (world_.simulation().count() + stride - 1) / stride};
}

}  // namespace substep::app
