#pragma once

#include "render_target.hpp"
#include "surface.hpp"

#include <algorithm>

namespace substep::render {

/// A surface that nobody sees. A `Context` makes an OpenGL context current for as long as it lives, and has a loader().
template <typename Context>
class Offscreen final : public Surface {
 public:
  explicit Offscreen(Size size) : gl_(load_gl(context_.loader())), target_(gl_, size, GL_RGBA8, GL_NEAREST) {}

  [[nodiscard]] GLADloadfunc loader() const override { return context_.loader(); }
  [[nodiscard]] const Gl& gl() const override { return gl_; }
  [[nodiscard]] GLuint framebuffer() const override { return target_.framebuffer(); }
  [[nodiscard]] Size size() const override { return target_.size(); }
  [[nodiscard]] Destination destination() const override { return target_.as_destination(); }
  // As if it were a whole screen of that size. Above 8, the overlay's letters would not fit in one texture.
  [[nodiscard]] float density() const override {
    return std::clamp(static_cast<float>(size().height) / 900.0F, 1.0F, 8.0F);
  }

 private:
  Context context_;
  Gl gl_;
  RenderTarget target_;
};

}  // namespace substep::render
