// Dear ImGui on a surface whose density changes, as when a window moves to another monitor.

#include "gui.hpp"
#include "screenshot.hpp"

#include <gtest/gtest.h>
#include <imgui.h>

namespace substep::test {
namespace {

struct MovedSurface final : render::Surface {
  [[nodiscard]] GLADloadfunc loader() const override { return inner->loader(); }
  [[nodiscard]] const Gl& gl() const override { return inner->gl(); }
  [[nodiscard]] GLuint framebuffer() const override { return inner->framebuffer(); }
  [[nodiscard]] render::Size size() const override { return inner->size(); }
  [[nodiscard]] float density() const override { return scale; }

  std::unique_ptr<render::Surface> inner = render::open_offscreen({256, 64});
  float scale = 1.0F;
};

TEST(Gui, TextFollowsAChangeOfDensity) {
  MovedSurface surface;
  render::Gui gui(surface);
  const auto ink_at = [&](float scale) {
    surface.scale = scale;
    EXPECT_EQ(gui.rescale(), scale);
    surface.gl().BindFramebuffer(GL_FRAMEBUFFER, surface.framebuffer());
    surface.gl().Clear(GL_COLOR_BUFFER_BIT);
    gui.begin_frame();
    ImGui::GetForegroundDrawList()->AddText({0, 0}, IM_COL32_WHITE, "Substep 60");
    gui.end_frame();
    const render::Image image = render::read_pixels(surface);  // It throws after an OpenGL error.
    double ink = 0;
    for (const std::uint8_t value : image.rgb) ink += value;
    return ink;
  };
  const double ink = ink_at(1.0F);
  EXPECT_GT(ink, 0.0);
  EXPECT_NEAR(ink_at(2.0F) / ink, 4.0, 0.5);
  EXPECT_EQ(ink_at(1.0F), ink);
}

}  // namespace
}  // namespace substep::test
