#include "window/wayland_frames.hpp"

#include <poll.h>
#include <presentation-time.h>

#include <algorithm>
#include <string_view>

namespace substep::render {
namespace {

// The protocol's header gives this name to a function too.
using Feedback = struct wp_presentation_feedback;

// A compositor chooses its own clock. Weston's can be CLOCK_MONOTONIC_RAW, which drifts from the host's steady clock.
Instant on_host_clock(clockid_t clock, std::chrono::nanoseconds time) {
  if (clock == CLOCK_MONOTONIC) return Instant{time};
  timespec now{};
  clock_gettime(clock, &now);
  return host_now() - (std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec) - time);
}

}  // namespace

// A stand-in for `object`. What is made through it has its events on this queue.
template <typename Object>
WaylandFrames::Owned<Object> WaylandFrames::on_own_queue(Object* object) const {
  void* wrapper = wl_proxy_create_wrapper(object);
  wl_proxy_set_queue(static_cast<wl_proxy*>(wrapper), queue_.get());
  return {static_cast<Object*>(wrapper), [](Object* owned) { wl_proxy_wrapper_destroy(owned); }};
}

WaylandFrames::WaylandFrames(wl_display* display, wl_surface* surface)
    : display_(display),
      queue_(wl_display_create_queue(display), wl_event_queue_destroy),
      surface_(on_own_queue(surface)) {
  bind_presentation();
}

// No wl_output is bound here. GLFW 3.3 takes every output that a surface enters for one of its own, and would crash.
void WaylandFrames::bind_presentation() {
  static constexpr wp_presentation_listener on_presentation{
      .clock_id = [](void* self, wp_presentation* /*presentation*/, std::uint32_t clock) {
        static_cast<WaylandFrames*>(self)->clock_ = static_cast<clockid_t>(clock);
      }};
  static constexpr wl_registry_listener on_registry{
      .global =
          [](void* self, wl_registry* registry, std::uint32_t name, const char* interface, std::uint32_t /*version*/) {
            if (std::string_view(interface) != wp_presentation_interface.name) return;
            auto* bound =
                static_cast<wp_presentation*>(wl_registry_bind(registry, name, &wp_presentation_interface, 1));
            static_cast<WaylandFrames*>(self)->presentation_ = {bound, wp_presentation_destroy};
            wp_presentation_add_listener(bound, &on_presentation, self);
          },
      .global_remove = [](void* /*self*/, wl_registry* /*registry*/, std::uint32_t /*name*/) {}};
  const Owned<wl_registry> registry(wl_display_get_registry(on_own_queue(display_).get()), wl_registry_destroy);
  wl_registry_add_listener(registry.get(), &on_registry, this);
  wl_display_roundtrip_queue(display_, queue_.get());
}

// One callback is asked for at a time. Frames that come faster than the screen's refreshes share it.
void WaylandFrames::present(const std::function<void()>& commit) {
  receive();
  const bool asking = !callback_;
  if (asking) ask_for_callback();
  if (presentation_) ask_for_feedback();
  commit();
  if (asking) callback_asked_ = host_now();
}

void WaylandFrames::ask_for_callback() {
  static constexpr wl_callback_listener listener{
      .done = [](void* self, wl_callback* /*callback*/, std::uint32_t /*milliseconds*/) {
        static_cast<WaylandFrames*>(self)->callback_.reset();
      }};
  callback_ = {wl_surface_frame(surface_.get()), wl_callback_destroy};
  wl_callback_add_listener(callback_.get(), &listener, this);
}

void WaylandFrames::ask_for_feedback() {
  static constexpr wp_presentation_feedback_listener listener{
      .sync_output = [](void* self, Feedback* /*feedback*/,
                        wl_output* output) { static_cast<WaylandFrames*>(self)->output_ = output; },
      .presented =
          [](void* data, Feedback* feedback, std::uint32_t seconds_high, std::uint32_t seconds_low,
             std::uint32_t nanoseconds, std::uint32_t period_ns, std::uint32_t /*count_high*/,
             std::uint32_t /*count_low*/, std::uint32_t /*flags*/) {
            auto& self = *static_cast<WaylandFrames*>(data);
            const std::chrono::seconds seconds(std::int64_t{seconds_high} << 32 | seconds_low);
            // The period is zero on a screen whose rate varies.
            self.last_refresh_ = {.at = on_host_clock(self.clock_, seconds + std::chrono::nanoseconds(nanoseconds)),
                                  .rate = period_ns > 0 ? std::optional(Hertz{1e9 / period_ns}) : std::nullopt};
            self.forget(feedback);
          },
      .discarded = [](void* self, Feedback* feedback) { static_cast<WaylandFrames*>(self)->forget(feedback); }};
  feedbacks_.emplace_back(wp_presentation_feedback(presentation_.get(), surface_.get()),
                          wp_presentation_feedback_destroy);
  wp_presentation_feedback_add_listener(feedbacks_.back().get(), &listener, this);
}

void WaylandFrames::forget(const Feedback* feedback) {
  std::erase_if(feedbacks_, [&](const Owned<Feedback>& owned) { return owned.get() == feedback; });
}

void WaylandFrames::receive() {
  receive_until([] { return false; }, Seconds{});
}

bool WaylandFrames::wait_for_callback(Seconds timeout) {
  receive_until([this] { return !callback_; }, timeout);
  return !callback_;
}

void WaylandFrames::wait_for_feedback(Seconds timeout) {
  receive_until([this] { return feedbacks_.empty(); }, timeout);
}

void WaylandFrames::receive_until(const std::function<bool()>& done, Seconds timeout) {
  const Instant deadline = host_now() + timeout;
  do {
    // It refuses when another reader, such as EGL, has already put events on the queue.
    while (wl_display_prepare_read_queue(display_, queue_.get()) != 0) {
      if (wl_display_dispatch_queue_pending(display_, queue_.get()) < 0) return;
    }
    wl_display_flush(display_);
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - host_now());
    pollfd connection{.fd = wl_display_get_fd(display_), .events = POLLIN};
    if (::poll(&connection, 1, done() ? 0 : std::max(static_cast<int>(left.count()), 0)) > 0) {
      wl_display_read_events(display_);
    } else {
      wl_display_cancel_read(display_);
    }
    if (wl_display_dispatch_queue_pending(display_, queue_.get()) < 0) return;
  } while (!done() && host_now() < deadline);
}

}  // namespace substep::render
