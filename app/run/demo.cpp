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

}  // namespace

Pacing pacing_of(const sim::Scene& scene) {
  return static_cast<Pacing>(scene.parameters.count("pacing"));
}

Demo::Demo(Graphics& graphics, const sim::Scene& scene, RunCommand command, DemoHooks hooks, const Layout& layout)
    : surface_(*graphics.surface),
      interop_(graphics.interop),
      command_(std::move(command)),
      hooks_(std::move(hooks)),
      viewer_(surface_.gl(), hooks_.method.value_or(render::method_for(surface_.gl(), interop_.software_gl())),
              interop_.software_gl() ? render::Quality::low : render::Quality::high, camera_for(scene.parameters)),
      gui_(surface_),
      overlay_({.layout = layout, .visible = command_.overlay}),
      recording_(notices_, command_.capture_seconds),
      world_(interop_, scene, interop_.choose(command_.handoff), pacer_options(scene), hooks_.wrapper),
      loader_(interop_.compute(), command_.scene.scene),
      saves_(notices_, command_.scene) {
  if (const auto note = note_on_device(scene, interop_.compute().device())) notices_.announce(*note);
  viewer_.governor().pin(command_.quality);
  PacingSettings limited = world_.pacer().settings();
  if (command_.video) start_film(*command_.video, limited);
  limited.last_step = last_step();
  world_.pacer().configure(limited);
  const PacingSettings& settings = world_.pacer().settings();
  if (command_.rate && std::abs(settings.target_rate().value / command_.rate->value - 1.0) > 0.005) {
    notices_.announce(fmt::format("with vsync on a {:g} Hz display, {:g} Hz becomes {:.4g} Hz; --vsync off keeps it",
                                  settings.vsync->value, command_.rate->value, settings.target_rate().value));
  } else if (!command_.rate && !film_ && interop_.software_gl()) {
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
  saves_.follow(world_);
  host_cpu_share_ = (process_cpu_time() - cpu_before) / (host_now() - started_);
}

bool Demo::should_end(const std::optional<Handoff::View>& view) const {
  const bool by_film = command_.video && film_;  // The limits are then the video's.
  const Seconds so_far = by_film ? film_->length() + film_->period() / 2 : Seconds(host_now() - started_);
  const std::uint64_t frames = by_film ? film_->frames() : frames_ + 1;
  return quitting_ || interrupted() || surface_.closing() || (command_.seconds && so_far >= *command_.seconds) ||
         (view && command_.steps && view->stamp.generation == world_.pacer().status().generation &&
          world_.simulation().steps_run(view->stamp.step) >= *command_.steps) ||
         (command_.frames && frames >= *command_.frames && !surface_.size().empty());
}

// Minimised, nothing runs. Paused and untouched, a frame is drawn only now and then.
void Demo::idle() {
  const PacerStatus status = world_.pacer().status();
  if (status.in_flight > 0 || loader_.busy()) last_activity_ = std::max(last_activity_, host_now() - idle_after / 2);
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
         !(command_.seconds && !film_ && host_now() - started_ >= *command_.seconds)) {
  }
  for (const render::Key key : surface_.poll(Seconds{})) keys_.push_back(key);
}

bool Demo::frame() {
  Pacer& pacer = world_.pacer();
  pacer.begin_frame();
  const std::optional<Handoff::View> view = world_.handoff().acquire();
  const Shown shown = show(view);
  if (view) film(shown, view->stamp);
  const bool last = should_end(view);
  if (last) pacer.last_frame();

  Requests requests = draw(shown, std::nullopt);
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
  if (!requests.open && !loader_.busy()) requests.open = surface_.take_dropped();
  carry_out(requests);
  follow_conditions();
  return true;
}

Shown Demo::show(const std::optional<Handoff::View>& view) const {
  return {world_.simulation(), view && view->stamp.generation >= scene_generation_ ? view : std::nullopt,
          world_.pacer().status().generation};
}

Requests Demo::draw(const Shown& shown, std::optional<render::Quality> kept) {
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
  return properties;
}

void Demo::on_record(const FrameRecord& record) {
  recording_.add(record);
  if (!film_) viewer_.governor().observe(record.draw, record.period, world_.simulation().count());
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
  const std::size_t stride = viewer_.governor().detail().stride;
  notices_.set_condition(
      "rate", film_ || status.paced_rate.value > 0.99 * target.value
                  ? ""
                  : fmt::format("drawing alone cannot keep {:.4g} Hz, so frames are paced at {:.3g} Hz", target.value,
                                status.paced_rate.value));
  notices_.set_condition("detail",
                         stride == 1 ? "" : fmt::format("drawing 1 particle in {}, to keep the frame rate", stride));
  notices_.set_condition("clock",
                         status.host_timed ? "the driver's timestamps are unusable; pacing on the host clock" : "");
  notices_.set_activity("film", film_ && !command_.video ? "making a video; M ends it" : "");
  notices_.set_activity("loading", loader_.busy() ? "preparing the scene" : "");
}

Outcome Demo::outcome() const {
  return outcome_of(world_.simulation(), interop_.compute().device(), world_.pacer().status());
}

DrawnOutcome Demo::drawn_outcome() const {
  const std::size_t stride = viewer_.governor().detail().stride;
  return {.handoff = std::string(name(world_.handoff().path())),
          .renderer = interop_.gl_renderer(),
          .settings = world_.pacer().settings(),
          .pacing = world_.pacer().summary(),
          .host_timed = world_.pacer().status().host_timed,
          .host_cpu_share = host_cpu_share_,
          .quality = std::string(render::name(viewer_.governor().detail().quality)),
          .particles_drawn = (world_.simulation().count() + stride - 1) / stride};
}

}  // namespace substep::app
