#include "run/graphics.hpp"

namespace substep::app {
namespace {

std::unique_ptr<render::Surface> open_surface(const RunCommand& command) {
  // A missing driver or a wrong --device is reported before a window can flash up.
  static_cast<void>(choose_device(list_devices(), command.scene.device));
  if (command.offscreen) return render::open_offscreen(command.size.value_or(render::default_size));
  return render::open_window("Substep", command.size);
}

}  // namespace

Graphics::Graphics(const RunCommand& command)
    : surface(open_surface(command)), interop(surface->loader(), command.scene.device) {}

}  // namespace substep::app
