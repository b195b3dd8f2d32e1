#include "window/wayland_seat.hpp"

#include <wayland-client.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace substep::render {

bool wayland_lacks_seat() {
  // WAYLAND_SOCKET is a connection that can be taken only once, and GLFW needs it.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr || std::getenv("WAYLAND_SOCKET") != nullptr) return false;
  const std::unique_ptr<wl_display, void (*)(wl_display*)> display(wl_display_connect(nullptr), wl_display_disconnect);
  if (!display) return false;
  static constexpr wl_registry_listener listener{
      .global =
          [](void* found, wl_registry* /*registry*/, std::uint32_t /*name*/, const char* interface,
             std::uint32_t /*version*/) {
            if (std::string_view(interface) == wl_seat_interface.name) *static_cast<bool*>(found) = true;
          },
      .global_remove = [](void* /*found*/, wl_registry* /*registry*/, std::uint32_t /*name*/) {}};
  bool found = false;
  wl_registry* registry = wl_display_get_registry(display.get());
  wl_registry_add_listener(registry, &listener, &found);
  const bool answered = wl_display_roundtrip(display.get()) >= 0;
  wl_registry_destroy(registry);
  return answered && !found;
}

}  // namespace substep::render
