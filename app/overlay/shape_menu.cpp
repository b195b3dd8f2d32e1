#include "overlay/parts.hpp"
#include "panels/widgets.hpp"

#include <array>

namespace substep::app {

void shape_menu(const OverlayView& view, Requests& requests) {
  using namespace panels;
  const sim::ParameterSpec& spec = view.shown.parameters.at("look.shape");
  const std::array<Option, 3> shapes{{{"round", "Points or balls."},
                                      {"darts", "Each points the way that it is going."},
                                      {"streaks", "Each is as long as it is fast."}}};
  ImGui::BeginDisabled(view.loading);
  const Term term{"Shape",
                  "Of a particle. The run goes on from where it is. On the command line:\n--set look.shape=darts"};
  if (const auto chosen = menu(term, spec.text(), shapes))
    requests.add(request::SwitchSolver{spec.key, spec.words.at(*chosen)});
  ImGui::EndDisabled();
}

}  // namespace substep::app
