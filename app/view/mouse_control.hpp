#pragma once

#include "view/scene_picture.hpp"

namespace substep::app {

/// What the mouse does to the simulation in one frame.
struct Gesture {
  struct Drag {
    std::size_t obstacle = 0;
    glm::dvec3 place{};
  };

  std::optional<sim::MouseForce> touch;
  std::optional<Drag> drag;
  std::optional<sim::MouseState> pointer;  ///< For a kernel that reads it. Empty until it has been over the scene.
  std::optional<glm::vec2> click;          ///< With no drag, at a place that View::ray takes.
  bool pans = false;
};

/// The mouse on the scene, outside the panels: it moves the camera, the particles and the obstacles.
class MouseControl {
 public:
  explicit MouseControl(const render::OrbitCamera& camera) : camera_(camera), goal_(camera) {}

  /// Once in each ImGui frame. It draws the mouse force's ring. The scene is fitted into `area`, or with none has the
  /// whole picture.
  [[nodiscard]] Gesture follow(const Shown& shown, sim::Tool tool, const std::optional<render::FreeArea>& area,
                               Seconds elapsed);
  /// Sends the camera to where a box fills the free area.
  void frame(glm::vec3 low, glm::vec3 high);
  /// Sends it to look at a point of the scene.
  void look_at(const Shown& shown, glm::dvec3 point);

  [[nodiscard]] const render::OrbitCamera& camera() const { return camera_; }
  /// The camera's, fitted into the free area. The mouse points into this one.
  [[nodiscard]] render::View view(const Shown& shown) const { return view_of(shown, camera_, fit_); }
  /// Where the camera is easing to. Its angles apply at once.
  [[nodiscard]] render::OrbitCamera& goal() { return goal_; }
  [[nodiscard]] bool easing() const { return camera_ != goal_ || fit_ != fit_goal_; }
  /// The one under the mouse, or held by it.
  [[nodiscard]] std::optional<std::size_t> obstacle() const {
    return grip_ ? std::optional(grip_->obstacle) : std::nullopt;
  }

 private:
  enum class Mode { none, orbit, pan, touch, drag };
  struct Grip {
    std::size_t obstacle = 0;
    glm::dvec3 point{};
    glm::dvec3 to_centre{};
  };

  /// The line of sight through the pointer, in the scene's coordinates.
  struct Sight {
    glm::dvec3 eye{};
    glm::dvec3 ray{};     ///< Of length 1.
    glm::dvec3 point{};   ///< On the field, or else as deep as the camera's target.
    double spread = 0.0;  ///< The tangent of the angle that the picture's height covers.
  };

  [[nodiscard]] Sight sight_through(const Shown& shown, glm::vec2 place) const;
  void move_camera(glm::vec2 shift);
  void drag_obstacle(const Shown& shown, const Sight& sight, bool moved, Gesture& gesture);
  void update_pointer(const Sight& sight, bool over_scene);
  [[nodiscard]] static std::optional<Grip> pick(const Shown& shown, glm::dvec3 eye, glm::dvec3 ray);
  void fit_into(const std::optional<render::FreeArea>& area, const Shown& shown, float share);
  void choose_mode(const Shown& shown);
  void slide(Grip& grip, const sim::Box& tank, glm::dvec3 eye, glm::dvec3 ray) const;

  render::OrbitCamera camera_;
  render::OrbitCamera goal_;
  std::optional<render::FreeArea> free_area_;  ///< Empty until the first frame.
  render::Fit fit_;
  render::Fit fit_goal_;
  Mode mode_ = Mode::none;
  std::optional<Grip> grip_;
  std::optional<sim::MouseState> pointer_;
};

}  // namespace substep::app
