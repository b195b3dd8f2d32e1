#include "view/mouse_control.hpp"

#include "panels/widgets.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

constexpr float degrees_per_height = 200.0F;  // A drag over the window's height turns the scene a little over half-way.
constexpr Seconds easing_time{0.07};          // Hides the wheel's notches over a few frames, without feeling slow.
constexpr float lowest_for_level_drags = 12.0F;  // In degrees. From lower, a level plane is seen nearly edge on.
constexpr float framed_share = 0.9F;             // Of the free area, which leaves a border.
// In radii of a snapshot's frame. Nine particles in ten start within one, and the rest are still worth seeing.
constexpr float reach_without_a_box = 1.4F;

// By the scene's own camera and not the user's, so that zooming and orbiting do not change the fit.
glm::vec2 reach_on_screen(const Shown& shown) {
  const render::OrbitCamera camera = camera_for(shown.parameters);
  const std::optional<sim::Box>& box = shown.appearance.box;
  return box ? camera.reach_of(shown.in_frame(box->low), shown.in_frame(box->high))
             : glm::vec2(reach_without_a_box * camera.view().focal_length / camera.distance);
}

void draw_ring(float radius, sim::Tool tool) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 at = ImGui::GetIO().MousePos;
  const ImU32 colour = tool == sim::Tool::push   ? panels::palette::warning
                       : tool == sim::Tool::pull ? panels::palette::good
                                                 : panels::palette::accent;
  list.AddCircleFilled(at, radius, panels::palette::with_alpha(colour, 12), 64);
  list.AddCircle(at, radius, panels::palette::with_alpha(colour, 170), 64, 0.1F * ImGui::GetFontSize());
}

}  // namespace

// Funnels are glass, so the mouse goes through them.
std::optional<MouseControl::Grip> MouseControl::pick(const Shown& shown, glm::dvec3 eye, glm::dvec3 ray) {
  constexpr int samples = 256;  // Along the ray, inside the tank. An obstacle thinner than their spacing may be missed.
  if (!shown.appearance.box || shown.settings.look.style == sim::Style::stars) return std::nullopt;
  const glm::dvec3 one = (shown.appearance.box->low - eye) / ray;
  const glm::dvec3 other = (shown.appearance.box->high - eye) / ray;
  const glm::dvec3 near = glm::min(one, other);
  const glm::dvec3 far = glm::max(one, other);
  const double enter = std::max({near.x, near.y, near.z, 0.0});
  const double leave = std::min({far.x, far.y, far.z});
  std::vector<sim::Obstacle> now;
  now.reserve(shown.obstacles.size());
  for (const sim::Obstacle& obstacle : shown.obstacles) now.push_back(obstacle.stopped_at(shown.time));
  const double stride = (leave - enter) / samples;
  for (int sample = 0; sample < samples && enter < leave; ++sample) {
    const glm::dvec3 point = eye + (enter + (sample + 0.5) * stride) * ray;
    for (std::size_t index = 0; index < now.size(); ++index) {
      const double margin = now[index].field ? stride / 2.0 : 0.0;  // A mesh may be only a sheet.
      if (now[index].shape != sim::Obstacle::Shape::funnel && !now[index].clear_of(point, margin)) {
        return Grip{index, point, shown.obstacles[index].centre - point};
      }
    }
  }
  return std::nullopt;
}

// Only what the scene's own camera shows in the whole picture has to fit into the free area.
void MouseControl::fit_into(const std::optional<render::FreeArea>& area, const Shown& shown, float share) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const render::FreeArea whole{.size = {std::max(screen.x, 1.0F) / std::max(screen.y, 1.0F), 1.0F}};
  fit_goal_ = render::Fit::into(area.value_or(whole), glm::min(reach_on_screen(shown), whole.size / 2.0F));
  fit_.approach(fit_goal_, free_area_ ? share : 1.0F);
  free_area_ = area.value_or(whole);
}

void MouseControl::frame(glm::vec3 low, glm::vec3 high) {
  if (free_area_) goal_.frame(low, high, framed_share * free_area_->size / fit_goal_.scale);
}

// A drag keeps the meaning that it began with, wherever it goes.
void MouseControl::choose_mode() {
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsAnyMouseDown()) mode_ = Mode::none;
  if (mode_ != Mode::none || io.WantCaptureMouse) return;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) mode_ = Mode::touch;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Middle)) mode_ = Mode::pan;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) mode_ = io.KeyShift ? Mode::pan : grip_ ? Mode::drag : Mode::orbit;
}

void MouseControl::slide(Grip& grip, const sim::Box& tank, glm::dvec3 eye, glm::dvec3 ray) const {
  const bool upright = ImGui::GetIO().KeyCtrl || std::abs(camera_.elevation.value) < lowest_for_level_drags;
  const glm::dvec3 normal = upright ? glm::dvec3(camera_.view().ray({})) * glm::dvec3(1, 1, 0) : glm::dvec3(0, 0, 1);
  const double along = glm::dot(grip.point - eye, normal) / glm::dot(ray, normal);
  if (along > 0.0 && std::isfinite(along)) grip.point = glm::clamp(eye + along * ray, tank.low, tank.high);
}

Gesture MouseControl::follow(const Shown& shown, sim::Tool tool, const std::optional<render::FreeArea>& area,
                             Seconds elapsed) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto eased = static_cast<float>(1.0 - std::exp(-elapsed / easing_time));
  fit_into(area, shown, eased);
  const float height = std::max(io.DisplaySize.y, 1.0F);
  const bool over_scene = ImGui::IsMousePosValid() && !io.WantCaptureMouse;
  const glm::vec2 place = glm::vec2(io.MousePos.x - io.DisplaySize.x / 2, height / 2 - io.MousePos.y) / height;
  const render::View view = this->view();
  const glm::dvec3 eye = shown.in_scene(view.eye);
  const glm::dvec3 ray = glm::normalize(glm::dvec3(view.ray(place)));

  // The mouse may have come a long way in the frame of the click.
  const glm::vec2 shift = mode_ == Mode::none ? glm::vec2() : glm::vec2(io.MouseDelta.x, -io.MouseDelta.y) / height;
  if (mode_ != Mode::drag) grip_ = over_scene && mode_ == Mode::none ? pick(shown, eye, ray) : std::nullopt;
  choose_mode();

  Gesture gesture;
  if (mode_ == Mode::orbit) goal_.orbit({-shift.x * degrees_per_height}, {-shift.y * degrees_per_height});
  if (mode_ == Mode::pan) {
    goal_.pan(shift / fit_.scale);
    camera_.pan(shift / fit_.scale);
  }
  if (mode_ == Mode::drag && grip_ && grip_->obstacle < shown.obstacles.size() && shown.appearance.box) {
    const bool moved = shift != glm::vec2();
    if (moved) slide(*grip_, *shown.appearance.box, eye, ray);
    // A free body would fall if it were not held in every frame.
    if (moved || shown.obstacles[grip_->obstacle].density)
      gesture.drag = {grip_->obstacle, grip_->point + grip_->to_centre};
  }
  if (mode_ == Mode::touch && ImGui::IsMousePosValid()) {
    // It shrinks with the scene, so that it holds the same particles however much room the panels leave.
    const double size = shown.settings.mouse.size * static_cast<double>(fit_.scale);
    gesture.touch = {tool, eye, ray, size / static_cast<double>(view.focal_length), elapsed};
    draw_ring(static_cast<float>(size) * height, tool);
  }
  if (over_scene && io.MouseWheel != 0.0F) goal_.zoom(io.MouseWheel, fit_.undo(place));
  camera_.approach(goal_, eased);
  return gesture;
}

}  // namespace substep::app
