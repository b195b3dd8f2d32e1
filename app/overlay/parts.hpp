#pragma once

// The contents of the overlay's windows.

#include "overlay/overlay_view.hpp"
#include "overlay/requests.hpp"

namespace substep::app {

// control_panel.cpp
void draw_brief_controls(const OverlayView& view, OverlayState& state, Requests& requests);
/// With `timings`, there is a tab for them, which that draws.
void draw_controls(const OverlayView& view, OverlayState& state, Requests& requests,
                   const std::function<void()>& timings);
/// Why the device cannot run a built-in scene, where that is known without trying. Otherwise empty.
[[nodiscard]] std::string why_unsupported(const std::string& scene, const DeviceInfo& device);

// parameter_pages.cpp
void draw_physics(const OverlayView& view, const SceneDefaults& defaults, Requests& requests);
void draw_look(const OverlayView& view, const SceneDefaults& defaults, Requests& requests);
/// The words of look.colour that the solver has, by their indices.
[[nodiscard]] std::vector<std::size_t> colourings_of(const Shown& shown);

/// Particle life's matrix, if the scene has one.
[[nodiscard]] std::optional<request::SetParameter> attraction_grid(const Shown& shown);

// particle_panel.cpp
/// `selection` has a particle.
void draw_particle_panel(const OverlayView& view, Selection& selection);

// legend.cpp
void draw_legend(const sim::DrawnField& field, const std::string& ramp);
void draw_legend(const sim::ColourScale& scale, const std::string& ramp);
/// As the legend shows it.
[[nodiscard]] std::uint32_t species_colour(const std::string& ramp, std::size_t index, std::size_t count);

// keys.cpp
/// After the panels are drawn, since an open list or a text field keeps the keys for itself.
void obey_key(render::Key key, const OverlayView& view, OverlayState& state, Requests& requests);
void draw_help();

}  // namespace substep::app
