// The values of the particle that the user has clicked.

#include "overlay/parts.hpp"
#include "panels/widgets.hpp"
#include "simulation/inspection.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>

namespace substep::app {

void draw_particle_panel(const OverlayView& view, Selection& selection) {
  using namespace panels;
  text(fmt::format("Particle {}", selection.particle().value()));
  const std::array<Option, 2> buttons{{{"Follow", "Keep the camera on it. Key: G."},
                                       {"Let go", "Close this panel, as a click on nothing does. Key: Escape."}}};
  const std::optional<std::size_t> pressed =
      segments(buttons, selection.followed() ? std::optional<std::size_t>(0) : std::nullopt);

  const std::optional<sim::ParticleReading> reading = sim::watched_particle(view.simulation.current());
  if (reading && reading->particle == selection.particle()) {
    for (const sim::ParticleValue& value : reading->values) readout({value.name, value.name}, value.text);
  }
  if (pressed == 0U) selection.toggle_following();
  if (pressed == 1U) selection.select(std::nullopt);
}

}  // namespace substep::app
