#include "support/labels.hpp"

#include "gui.hpp"
#include "support/pixels.hpp"

#include <imgui.h>

#include <algorithm>
#include <map>

namespace substep::test {
namespace {

constexpr int label_margin = 6;     // Wider than a space, so that a word is not found within a longer label.
constexpr int least_contrast = 12;  // Of 255. Even a disabled control's text stands out by more.
// In a label drawn white on black. The half-covered pixels between these could go either way, and are ignored.
constexpr int surely_ink = 170;
constexpr int surely_clear = 12;

/// Where a label is sure to have ink, and where to have none, from its top left corner.
struct Stencil {
  Point size;
  std::vector<Point> ink;
  std::vector<Point> clear;
};

int light_at(const render::Image& image, int x, int y) {
  const std::uint8_t* pixel = &image.rgb[3 * static_cast<std::size_t>(y * image.size.width + x)];
  return (pixel[0] + pixel[1] + pixel[2]) / 3;
}

Stencil draw_stencil(const std::string& label, int margin) {
  const std::unique_ptr<render::Surface> surface = render::open_offscreen({512, 32});
  render::Gui gui(*surface);
  static_cast<void>(gui.rescale());
  gui.begin_frame();
  ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize, IM_COL32_BLACK);
  ImGui::GetBackgroundDrawList()->AddText({static_cast<float>(margin), 0}, IM_COL32_WHITE, label.c_str());
  const ImVec2 size = ImGui::CalcTextSize(label.c_str());
  surface->gl().BindFramebuffer(GL_FRAMEBUFFER, surface->framebuffer());
  gui.end_frame();
  const render::Image image = render::read_pixels(*surface);

  Stencil stencil{.size = {static_cast<int>(size.x) + 2 * margin, static_cast<int>(size.y)}};
  for (int y = 2; y < stencil.size.y; ++y) {
    for (int x = 0; x < stencil.size.x; ++x) {
      if (light_at(image, x, y) > surely_ink) stencil.ink.push_back({x, y});
      if (light_at(image, x, y) < surely_clear) stencil.clear.push_back({x, y});
    }
  }
  if (stencil.ink.empty()) throw std::runtime_error("nothing was drawn for the label " + label);
  return stencil;
}

const Stencil& stencil_of(const std::string& label, LabelMatch match) {
  static std::map<std::pair<std::string, LabelMatch>, Stencil> stencils;
  const std::pair key(label, match);
  if (!stencils.contains(key)) stencils[key] = draw_stencil(label, match == LabelMatch::whole_label ? label_margin : 0);
  return stencils[key];
}

// All of the ink is lighter than all of the rest, whatever their colours.
bool stencil_fits(const Stencil& stencil, const render::Image& picture, Point corner) {
  const auto light = [&](Point at) { return light_at(picture, corner.x + at.x, corner.y + at.y); };
  const int background = light(stencil.clear.front());
  int faintest = 255;
  for (const Point at : stencil.ink) {
    faintest = std::min(faintest, light(at));
    if (faintest < background + least_contrast) return false;
  }
  return std::all_of(stencil.clear.begin(), stencil.clear.end(),
                     [&](Point at) { return light(at) + least_contrast <= faintest; });
}

}  // namespace

std::vector<Point> places_of(const std::string& label, const render::Image& picture, LabelMatch match) {
  const Stencil& stencil = stencil_of(label, match);
  std::vector<Point> places;
  for (int y = 0; y + stencil.size.y <= picture.size.height; ++y) {
    for (int x = 0; x + stencil.size.x <= picture.size.width; ++x) {
      if (stencil_fits(stencil, picture, {x, y})) places.push_back({x + stencil.size.x / 2, y + stencil.size.y / 2});
    }
  }
  return places;
}

bool is_lit(const std::string& label, Point place, const render::Image& picture) {
  const glm::dvec3 beside_text = colour_at(picture, {place.x - label_width(label) / 2 - label_margin / 2, place.y});
  return beside_text.b > beside_text.r + 30;  // An unlit button is grey, with about 12 more of blue.
}

int label_width(const std::string& label) {
  return stencil_of(label, LabelMatch::any_text).size.x;
}

}  // namespace substep::test
