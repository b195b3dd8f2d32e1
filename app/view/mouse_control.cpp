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
// A field is seen with no perspective, so its line of sight starts this many times as far back as the camera is.
constexpr double flat_sight_distance = 50.0;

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
  const glm::dvec3 nearer = glm::min(one, other);
  const glm::dvec3 farther = glm::max(one, other);
  const double enter = std::max({nearer.x, nearer.y, nearer.z, 0.0});
  const double leave = std::min({farther.x, farther.y, farther.z});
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

void MouseControl::fit_into(const std::optional<render::FreeArea>& area, const Shown& shown, float share) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const render::FreeArea whole{.size = {std::max(screen.x, 1.0F) / std::max(screen.y, 1.0F), 1.0F}};
  fit_goal_ = fit_of(shown, area, whole.size.x);
  fit_.approach(fit_goal_, free_area_ ? share : 1.0F);
  free_area_ = area.value_or(whole);
}

void MouseControl::frame(glm::vec3 low, glm::vec3 high) {
  if (free_area_) goal_.frame(low, high, framed_share * free_area_->size / fit_goal_.scale);
}

// A drag keeps the meaning that it began with, wherever it goes.
void MouseControl::choose_mode(const Shown& shown) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsAnyMouseDown()) mode_ = Mode::none;
  if (mode_ != Mode::none || io.WantCaptureMouse) return;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) mode_ = Mode::touch;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Middle)) mode_ = Mode::pan;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    mode_ = io.KeyShift || shown.field ? Mode::pan : grip_ ? Mode::drag : Mode::orbit;
}

void MouseControl::slide(Grip& grip, const sim::Box& tank, glm::dvec3 eye, glm::dvec3 ray) const {
  const bool upright = ImGui::GetIO().KeyCtrl || std::abs(camera_.elevation.value) < lowest_for_level_drags;
  const glm::dvec3 normal = upright ? glm::dvec3(camera_.view().ray({})) * glm::dvec3(1, 1, 0) : glm::dvec3(0, 0, 1);
  const double along = glm::dot(grip.point - eye, normal) / glm::dot(ray, normal);
  if (along > 0.0 && std::isfinite(along)) grip.point = glm::clamp(eye + along * ray, tank.low, tank.high);
}

void MouseControl::look_at(const Shown& shown, glm::dvec3 point) {
  glm::vec3 target = shown.in_frame(point) - shown.middle();
  if (shown.field) target.z = 0.0F;
  if (std::isfinite(glm::length(target))) goal_.target = target;  // A camera that is not a number would stay so.
}

MouseControl::Sight MouseControl::sight_through(const Shown& shown, glm::vec2 place) const {
  const render::View view = this->view(shown);
  const float depth = camera_.distance / fit_.scale;
  Sight sight{.eye = shown.in_scene(view.eye),
              .ray = glm::normalize(glm::dvec3(view.ray(place))),
              .point = shown.in_scene(view.eye + depth * view.ray(place)),
              .spread = 1.0 / static_cast<double>(view.focal_length)};
  if (const std::optional<sim::DrawnField>& field = shown.appearance.field) {
    sight.point.z = field->z;
    sight.ray = {0.0, 0.0, 1.0};
    sight.eye =
        sight.point - sight.ray * (flat_sight_distance * static_cast<double>(depth) * shown.appearance.frame.radius);
    sight.spread /= flat_sight_distance;
  }
  return sight;
}

void MouseControl::move_camera(glm::vec2 shift) {
  if (mode_ == Mode::orbit) goal_.orbit({-shift.x * degrees_per_height}, {-shift.y * degrees_per_height});
  if (mode_ == Mode::pan) {
    goal_.pan(shift / fit_.scale);
    camera_.pan(shift / fit_.scale);
  }
}

void MouseControl::drag_obstacle(const Shown& shown, const Sight& sight, bool moved, Gesture& gesture) {
  if (!grip_ || grip_->obstacle >= shown.obstacles.size() || !shown.appearance.box) return;
  if (moved) slide(*grip_, *shown.appearance.box, sight.eye, sight.ray);
  // A free body would fall if it were not held in every frame.
  if (moved || shown.obstacles[grip_->obstacle].density)
    gesture.drag = {grip_->obstacle, grip_->point + grip_->to_centre};
}

// What is done to a panel is none of a kernel's business: the pointer stays where it left the scene, with no button
// down.
void MouseControl::update_pointer(const Sight& sight, bool over_scene) {
  const bool held = mode_ != Mode::none;
  if (over_scene || (held && ImGui::IsMousePosValid()))
    pointer_ = {.origin = sight.eye, .direction = sight.ray, .point = sight.point};
  if (!pointer_) return;
  pointer_->left = held && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  pointer_->right = held && ImGui::IsMouseDown(ImGuiMouseButton_Right);
  pointer_->middle = held && ImGui::IsMouseDown(ImGuiMouseButton_Middle);
}

Gesture MouseControl::follow(const Shown& shown, sim::Tool tool, const std::optional<render::FreeArea>& area,
                             Seconds elapsed) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto eased = static_cast<float>(1.0 - std::exp(-elapsed / easing_time));
  camera_.flat = goal_.flat = shown.field.has_value();
  fit_into(area, shown, eased);
  const float height = std::max(io.DisplaySize.y, 1.0F);
  const bool over_scene = ImGui::IsMousePosValid() && !io.WantCaptureMouse;
  const glm::vec2 place = glm::vec2(io.MousePos.x - io.DisplaySize.x / 2, height / 2 - io.MousePos.y) / height;
  const Sight sight = sight_through(shown, place);

  // The mouse may have come a long way in the frame of the click.
  const glm::vec2 shift = mode_ == Mode::none ? glm::vec2() : glm::vec2(io.MouseDelta.x, -io.MouseDelta.y) / height;
  if (mode_ != Mode::drag) grip_ = over_scene && mode_ == Mode::none ? pick(shown, sight.eye, sight.ray) : std::nullopt;

  Gesture gesture;
  if (mode_ != Mode::none && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !panels::was_dragged())
    gesture.click = place;
  choose_mode(shown);
  move_camera(shift);
  gesture.pans = mode_ == Mode::pan && (panels::was_dragged() || ImGui::IsMouseDragging(ImGuiMouseButton_Middle));
  if (mode_ == Mode::drag) drag_obstacle(shown, sight, shift != glm::vec2(), gesture);
  if (shown.appearance.reads_mouse) {
    update_pointer(sight, over_scene);
    gesture.pointer = pointer_;
  } else if (mode_ == Mode::touch && ImGui::IsMousePosValid() && has_mouse_force(shown)) {
    // It shrinks with the scene, so that it holds the same particles however much room the panels leave.
    const double size = shown.settings.mouse.size * static_cast<double>(shown.field ? 1.0F : fit_.scale);
    gesture.touch = {tool, sight.eye, sight.ray, size * sight.spread, elapsed};
    draw_ring(static_cast<float>(size) * height, tool);
  }
  if (over_scene && io.MouseWheel != 0.0F) goal_.zoom(io.MouseWheel, fit_.undo(place));
  camera_.approach(goal_, eased);
  return gesture;
}

}  // namespace substep::app
