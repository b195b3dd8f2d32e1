#pragma once

#include "surface.hpp"

struct ImGuiContext;

namespace substep::render {

/// Dear ImGui on a surface, with fonts for its density: the text's first, and the headlines' second.
class Gui {
 public:
  explicit Gui(const Surface& surface);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Follows the surface's density. Returns the scale for the style when that has changed, the first time included.
  [[nodiscard]] std::optional<float> rescale();
  void begin_frame();
  /// Before any panel is drawn. Lets ImGui see those of `keys` that it would miss.
  static void pass_on_keys(const std::vector<Key>& keys);
  /// Draws into the bound framebuffer.
  void end_frame();

 private:
  const Surface& surface_;
  ImGuiContext* context_;
  float density_ = 0.0F;
};

}  // namespace substep::render
