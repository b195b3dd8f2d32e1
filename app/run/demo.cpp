#include "run/demo.hpp"

#include "common/interrupt.hpp"
#include "common/scene_setup.hpp"

#include <substep/error.hpp>
#include <substep/panels.hpp>

#include <fmt/format.h>
#include <imgui.h>

#include <ctime>

namespace substep::app {
namespace {

constexpr Hertz default_rate{60.0};
constexpr Hertz default_software_rate{30.0};
constexpr Seconds idle_after{0.75};
constexpr Seconds idle_nap{0.25};
constexpr Seconds diagnostic_interval{0.25};

Seconds process_cpu_time() {
  return Seconds{static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

std::optional<WindowCalls> calls_of(render::Surface& surface) {
  if (surface.window() == nullptr && !surface.refresh_rate()) return std::nullopt;
  return WindowCalls{.swap = [&surface] { surface.swap(); },
                     .set_swap_interval = [&surface](int refreshes) { surface.set_swap_interval(refreshes); },
                     .last_refresh = [&surface] { return surface.last_refresh(); }};
}

}  // namespace

Pacing pacing_of(const sim::Scene& scene) {
  return static_cast<Pacing>(scene.parameters.count("pacing"));
}

Demo::Demo(Graphics& graphics, const sim::Scene& scene, RunCommand command, DemoHooks hooks, const Layout& layout)
    : surface_(hooks.surface != nullptr ? *hooks.surface : *graphics.surface),
      interop_(graphics.interop),
      command_(std::move(command)),
      hooks_(std::move(hooks)),
      method_(hooks_.method.value_or(render::method_for(surface_.gl(), interop_.software_gl()))),
      viewer_(surface_.gl(), method_, interop_.software_gl() ? render::Quality::low : render::Quality::high,
              camera_for(scene.parameters)),
      history_(surface_.gl(), method_),
      gui_(surface_),
      overlay_({.layout = layout, .visible = command_.overlay}),
      recording_(notices_, command_.capture_seconds),
      world_(interop_, scene, interop_.choose(command_.handoff), pacer_options(scene), hooks_.wrapper),
      presenter_(surface_.loader(), world_.pacer(), calls_of(surface_)),
      loader_(interop_.compute(), command_.scene.scene),
      saves_(notices_, command_.scene) {
  if (const auto note = note_on_device(scene, interop_.compute().device())) notices_.announce(*note);
  viewer_.governor().pin(command_.quality);
  PacingSettings limited = world_.pacer().settings();
  if (command_.video) start_film(*command_.video, limited);
  limited.last_step = last_step();
  world_.pacer().configure(limited);
  const PacingSettings& settings = world_.pacer().settings();
  monitor_rate_ = surface_.refresh_rate();
  if (!command_.rate && !film_ && interop_.software_gl()) {
    notices_.announce(fmt::format("OpenGL is drawing in software, so the target is {:.4g} Hz; --fps sets another",
                                  settings.target_rate().value));
  }
  // The first drawing compiles shaders and builds fonts, which is better done before the clock starts.
  if (!surface_.size().empty()) redraw(std::nullopt);
}

PacerOptions Demo::pacer_options(const sim::Scene& scene) {
  const Hertz usual = command_.video           ? usual_film_rate
                      : interop_.software_gl() ? default_software_rate
                                               : surface_.refresh_rate().value_or(default_rate);
  return {.settings = {.rate = command_.rate.value_or(usual),
                       .vsync = command_.vsync ? surface_.refresh_rate() : std::nullopt,
                       .budget = command_.budget,
                       .pacing = command_.pacing.value_or(pacing_of(scene)),
                       .loop = command_.loop,
                       .steps_per_frame = command_.steps_per_frame,
                       .speed = scene.parameters.number("speed"),
                       .drawing = interop_.drawing_device(),
                       .smooth = command_.smooth,
                       .variable_refresh = command_.variable_refresh},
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
  presenter_.rest();
  saves_.follow(world_);
  host_cpu_share_ = (process_cpu_time() - cpu_before) / (host_now() - started_);
}

bool Demo::shows_last_step(const std::optional<Handoff::View>& view) const {
  return view && command_.steps && view->stamp.generation == world_.pacer().status().generation &&
         world_.simulation().steps_run(view->stamp.step) >= *command_.steps;
}

bool Demo::should_end(const std::optional<Handoff::View>& view) const {
  const bool by_film = command_.video && film_;  // The limits are then the video's.
  const Seconds so_far = by_film ? film_->length() + film_->period() / 2 : Seconds(host_now() - started_);
  const std::uint64_t frames = by_film ? film_->frames() : frames_ + 1;
  return quitting_ || interrupted() || surface_.closing() || (command_.seconds && so_far >= *command_.seconds) ||
         shows_last_step(view) || (command_.frames && frames >= *command_.frames && !surface_.size().empty());
}

// Minimised, nothing runs. Paused and untouched, a frame is drawn only now and then.
void Demo::idle() {
  const PacerStatus status = world_.pacer().status();
  if (status.in_flight > 0 || loader_.busy()) last_activity_ = std::max(last_activity_, host_now() - idle_after / 2);
  const bool unattended = world_.pacer().settings().paused && host_now() - last_activity_ > idle_after;
  if (!unattended && !surface_.size().empty()) return;

  presenter_.rest();
  const Instant asleep = host_now();
  keys_ = surface_.poll(idle_nap);
  if (host_now() - asleep < 0.9 * idle_nap) last_activity_ = host_now();
}

void Demo::wait_for_frame() {
  if (surface_.size().empty()) return;
  // A window is drawn while fixed pacing still owes steps, so that its sliders keep working. Offscreen, there is no
  // need.
  while (!world_.pacer().wait() && surface_.window() == nullptr && !interrupted() &&
         !(command_.seconds && !film_ && host_now() - started_ >= *command_.seconds)) {
  }
  for (const render::Key key : surface_.poll(Seconds{})) keys_.push_back(key);
}

bool Demo::frame() {
  Pacer& pacer = world_.pacer();
  presenter_.begin_frame();
  const std::optional<Handoff::View> view = world_.handoff().acquire();
  const Shown shown = show_moment(view);
  film(shown);
  const bool last = should_end(view);
  if (last) pacer.last_frame();

  Requests requests = draw(shown, std::nullopt);
  presenter_.present({.shown = shown.stamp,
                      .upload = view ? view->upload : Milliseconds{},
                      .position = shown.position,
                      .shown_time = film_ && film_->frames() > 0 ? film_->shown_time() : shown.time});
  ++frames_;
  if (last) return false;

  check_gl(surface_.gl(), "drawing a frame");
  if (!requests.open && !loader_.busy()) requests.open = surface_.take_dropped();
  carry_out(requests);
  follow_monitor();
  follow_conditions();
  return true;
}

Shown Demo::show(const std::optional<Handoff::View>& view) const {
  return {world_.simulation(), view && view->stamp.generation >= scene_generation_ ? view : std::nullopt,
          world_.pacer().status().generation};
}

Shown Demo::show_moment(const std::optional<Handoff::View>& view) {
  Shown newest = show(view);
  const std::optional<std::uint64_t> generation = newest.stamp ? std::optional(newest.stamp->generation) : std::nullopt;
  newest.continues = std::exchange(drawn_generation_, generation) == generation;
  const std::optional<double> playhead = world_.pacer().playhead();
  if (playhead && generation == world_.pacer().status().generation && !film_ && !shows_last_step(view)) {
    return history_.at(std::move(newest), *playhead);
  }
  history_.clear();
  return newest;
}

Requests Demo::draw(Shown shown, std::optional<render::Quality> kept) {
  if (const std::optional<float> scale = gui_.rescale()) panels::apply_theme(*scale);
  gui_.begin_frame();
  const Seconds elapsed = steer(shown);
  const bool noticed = !kept && (overlay_.state().visible || surface_.window() != nullptr);
  Requests requests = overlay_.draw({.world = world_,
                                     .interop = interop_,
                                     .status = world_.pacer().status(),
                                     .shown = shown,
                                     .governor = viewer_.governor(),
                                     .diagnostics = diagnostics_,
                                     .recording = recording_,
                                     .filmed = film_ ? std::optional(film_->length()) : std::nullopt,
                                     .loading = loader_.busy(),
                                     .vsync = surface_.refresh_rate() ? std::optional(command_.vsync) : std::nullopt},
                                    noticed ? &notices_ : nullptr, std::exchange(keys_, {}));
  if (requests.frame_all) viewer_.frame_all(shown);

  // OpenGL's calls come last and together. A driver may start on them early, and the device would then leave the steps
  // to wait for the host.
  history_.blend(shown);
  const bool paused = world_.pacer().settings().paused;
  if (film_ && film_->frames() > 0 && !paused) {
    film_->show(surface_);
  } else {
    viewer_.draw(shown, {surface_.framebuffer(), surface_.size(), paused ? Seconds{} : elapsed, kept, true});
  }
  gui_.end_frame();
  return requests;
}

void Demo::redraw(std::optional<render::Quality> kept) {
  if (auto latest = world_.simulation().solver().diagnostics(); !latest.empty()) diagnostics_ = std::move(latest);
  history_.clear();
  const Shown shown = show(world_.handoff().acquire());
  // ImGui sizes a panel in one frame and shows it in the next.
  for (int pass = 0; pass < 3; ++pass) {
    last_drawn_ = host_now();
    draw(shown, pass < 2 ? std::nullopt : kept);
  }
  surface_.gl().Finish();
}

render::Image Demo::screenshot() {
  redraw(render::Quality::high);
  return render::read_pixels(surface_);
}

Seconds Demo::steer(const Shown& shown) {
  const ImGuiIO& io = ImGui::GetIO();
  const Instant now = host_now();
  const Seconds elapsed = std::min<Seconds>(now - std::exchange(last_drawn_, now), idle_nap);
  Steering& steering = viewer_.steering();
  const double spin = shown.parameters.number("camera.spin");
  if (!film_ && frames_ > 0) steering.goal().orbit({static_cast<float>(spin * elapsed.count())}, {});

  // The window shows a video as it is being made, and that has the whole picture.
  const Gesture gesture =
      steering.follow(shown, overlay_.state().tool, film_ ? std::nullopt : overlay_.room(), elapsed);
  const bool running = !world_.pacer().settings().paused;
  if (running && gesture.touch) world_.pacer().post(world_.simulation().touch(*gesture.touch));
  if (running && gesture.drag)
    world_.pacer().post(world_.simulation().drag(gesture.drag->obstacle, gesture.drag->place));

  const bool touched =
      ImGui::IsAnyMouseDown() || io.MouseWheel != 0.0F || io.MouseDelta.x != 0.0F || io.MouseDelta.y != 0.0F;
  if (touched || spin != 0.0 || !keys_.empty() || steering.easing()) last_activity_ = now;
  return elapsed;
}

Properties Demo::properties() const {
  Properties properties = describe_run(world_, interop_, surface_.size());
  const std::optional<render::Quality> quality = viewer_.governor().pinned();
  properties.emplace_back("quality", quality ? render::name(*quality) : "auto");
  properties.emplace_back("smooth", world_.pacer().settings().smooth ? "on" : "off");
  return properties;
}

void Demo::on_record(const FrameRecord& record) {
  recording_.add(record);
  // A search for the display's refreshes fills its queue, and some drivers then wait for it on the GPU.
  if (!film_ && world_.pacer().status().sync != DisplaySync::seeking)
    viewer_.governor().observe(record.draw, record.period, world_.simulation().count());
  if (hooks_.on_frame) hooks_.on_frame(record);
}

// A target that is the monitor's rate stays so on another monitor.
void Demo::follow_monitor() {
  const std::optional<Hertz> now = surface_.refresh_rate();
  if (!now || now == monitor_rate_) return;
  PacingSettings settings = world_.pacer().settings();
  const Hertz before = std::exchange(monitor_rate_, now).value_or(default_rate);
  if (settings.rate == before && !command_.rate && !interop_.software_gl()) settings.rate = *now;
  world_.pacer().configure(settings);
}

void Demo::follow_conditions() {
  if (host_now() - diagnosed_ > diagnostic_interval) {
    diagnosed_ = host_now();
    // A change of parameters leaves none for a few steps, and the panel should not jump meanwhile.
    if (auto latest = world_.simulation().solver().diagnostics(); !latest.empty()) diagnostics_ = std::move(latest);
  }

  const PacerStatus status = world_.pacer().status();
  const Hertz target = status.target_rate;
  const Hertz asked = world_.pacer().settings().rate;
  const std::size_t stride = viewer_.governor().detail().stride;
  notices_.set_condition(
      "rate", film_ || status.paced_rate.value > 0.99 * target.value
                  ? ""
                  : fmt::format("drawing alone cannot keep {:.3g} Hz, so frames are paced at {:.3g} Hz", target.value,
                                status.paced_rate.value));
  // Less is the rounding of the monitor's rate.
  const bool snapped =
      status.refresh_rate && std::abs(target.value / asked.value - 1.0) > 0.03 && command_.rate == asked;
  notices_.set_condition(
      "snap", snapped
                  ? fmt::format("with vsync on a {:.3g} Hz display, {:g} Hz becomes {:.3g} Hz; --vsync off keeps it",
                                status.refresh_rate->value, asked.value, target.value)
                  : "");
  const bool as_stated = world_.pacer().settings().pacing == Pacing::realtime &&
                         world_.pacer().settings().speed == world_.simulation().scene().parameters.number("speed");
  notices_.set_condition("speed", as_stated ? world_.simulation().speed_shortfall().value_or("") : "");
  notices_.set_condition("detail",
                         stride == 1 ? "" : fmt::format("drawing 1 particle in {}, to keep the frame rate", stride));
  notices_.set_condition("clock",
                         status.host_timed ? "the driver's timestamps are unusable; pacing on the host clock" : "");
  notices_.set_activity("film", film_ && !command_.video ? "making a video; M ends it" : "");
  notices_.set_activity("loading", loader_.busy() ? "preparing the scene" : "");
}

Outcome Demo::outcome() const {
  return outcome_of(world_.simulation(), interop_.compute().device(), world_.status_since_start());
}

DrawnOutcome Demo::drawn_outcome() const {
  const std::size_t stride = viewer_.governor().detail().stride;
  return {.handoff = std::string(name(world_.handoff().path())),
          .renderer = interop_.gl_renderer(),
          .settings = world_.pacer().settings(),
          .pacing = world_.pacer().summary(),
          .status = world_.pacer().status(),
          .host_cpu_share = host_cpu_share_,
          .quality = std::string(render::name(viewer_.governor().detail().quality)),
          .particles_drawn = (world_.simulation().count() + stride - 1) / stride};
}

}  // namespace substep::app
