#pragma once

#include <substep/units.hpp>

#include <optional>
#include <string_view>

namespace substep {

/// What a Pacer has found out about the display behind the swap.
enum class DisplaySync {
  off,       ///< Vsync is not asked for, or the swaps are not reported. Frames keep to a timer.
  seeking,   ///< Vsync is asked for, and the refreshes have not been found yet.
  locked,    ///< Frames keep to the display's own period and phase.
  variable,  ///< The display refreshes when a frame arrives (G-Sync, FreeSync). Frames keep to a timer.
  absent,    ///< Vsync is asked for, but nothing waits for it. Frames keep to a timer.
};
[[nodiscard]] std::string_view name(DisplaySync sync);

/// A refresh of the display, as the window system reports it.
struct Refresh {
  Instant at;
  std::optional<Hertz> rate;  ///< The exact one, such as 59.94, if the window system gives it.
};

}  // namespace substep
