#pragma once

// Defined only where the build found Wayland's headers, and set SUBSTEP_WAYLAND.

namespace substep::render {

/// Whether WAYLAND_DISPLAY names a running compositor that has no seat, which is Wayland's group of input devices.
[[nodiscard]] bool wayland_lacks_seat();

}  // namespace substep::render
