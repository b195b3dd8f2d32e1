#include "gui.hpp"

#include "font_files.hpp"
#include "window/glfw.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <array>
#include <cmath>
#include <utility>

namespace substep::render {
namespace {

constexpr const char* glsl_version = "#version 330 core";
// In pixels at 96 dots an inch. At this size the timings panel just fits a window 720 pixels high.
constexpr float text_size = 15.0F;
constexpr float headline_size = 28.0F;

void add_font(const char* file, int index_in_file, float size) {
  static constexpr std::array<ImWchar, 3> digits{'0', '9', 0};
  static constexpr std::array<ImWchar, 9> others{' ', '0' - 1, '9' + 1, 0x17F, 0x2013, 0x2014, 0x2022, 0x2022, 0};
  [[maybe_unused]] static constexpr std::array<ImWchar, 5> not_digits{1, '0' - 1, '9' + 1, 0xFFFF, 0};
  const std::string_view data = font_files::read(file);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.FontData = const_cast<char*>(data.data());  // Only read, since the atlas does not own it.
  config.FontDataSize = static_cast<int>(data.size());
  config.FontNo = static_cast<decltype(config.FontNo)>(index_in_file);
  config.SizePixels = std::round(size);
  config.RasterizerMultiply = 1.15F;  // Light text on a dark panel would look thin.

  // Digits of one width keep changing figures from jiggling.
  config.GlyphRanges = digits.data();
#if IMGUI_VERSION_NUM >= 19200  // It loads glyphs as they are needed, from the first source that does not exclude them.
  config.GlyphExcludeRanges = not_digits.data();
#endif
  config.GlyphMinAdvanceX = config.GlyphMaxAdvanceX = 0.51F * config.SizePixels;
  ImGui::GetIO().Fonts->AddFont(&config);
#if IMGUI_VERSION_NUM >= 19200
  config.GlyphExcludeRanges = nullptr;
#endif
  config.MergeMode = true;
  config.GlyphRanges = others.data();
  config.GlyphMinAdvanceX = 0.0F;
  config.GlyphMaxAdvanceX = FLT_MAX;
  ImGui::GetIO().Fonts->AddFont(&config);
}

// Above 1 where the window system counts in points and not in pixels.
float pixels_per_unit(const Surface& surface) {
  int width = 0;
  if (surface.window() != nullptr) glfwGetWindowSize(surface.window(), &width, nullptr);
  return width > 0 && !surface.size().empty() ? static_cast<float>(surface.size().width) / static_cast<float>(width)
                                              : 1.0F;
}

}  // namespace

Gui::Gui(const Surface& surface) : surface_(surface), context_(ImGui::CreateContext()) {
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;  // It would cost a request in every frame.
  if (surface.window() != nullptr) ImGui_ImplGlfw_InitForOpenGL(surface.window(), true);
  ImGui_ImplOpenGL3_Init(glsl_version);
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  if (surface_.window() != nullptr) ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext(context_);
}

std::optional<float> Gui::rescale() {
  if (std::exchange(density_, surface_.density()) == surface_.density()) return std::nullopt;
  // The next frame then uploads the new atlas. Destroying only the device objects would leave ImGui 1.86 sure that its
  // new, empty vertex buffers are as large as the old ones.
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplOpenGL3_Init(glsl_version);
  ImGui::GetIO().Fonts->Clear();
  add_font(SUBSTEP_FONT_REGULAR, SUBSTEP_FONT_REGULAR_INDEX, text_size * density_);
  add_font(SUBSTEP_FONT_SEMIBOLD, SUBSTEP_FONT_SEMIBOLD_INDEX, headline_size * density_);
#if IMGUI_VERSION_NUM >= 19200
  ImGui::GetStyle().FontSizeBase = std::round(text_size * density_);
  ImGui::GetStyle().FontScaleMain = 1.0F / pixels_per_unit(surface_);
#else
  ImGui::GetIO().FontGlobalScale = 1.0F / pixels_per_unit(surface_);
#endif
  return density_ / pixels_per_unit(surface_);
}

void Gui::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  if (surface_.window() != nullptr) {
    ImGui_ImplGlfw_NewFrame();
  } else {
    ImGui::GetIO().DisplaySize = {static_cast<float>(surface_.size().width),
                                  static_cast<float>(surface_.size().height)};
  }
  ImGui::NewFrame();
}

// Before 1.87, ImGui looks at the keys once a frame, and misses one that went down and up since the last.
void Gui::pass_on_keys([[maybe_unused]] const std::vector<Key>& keys) {
#if IMGUI_VERSION_NUM < 18700
  ImGuiIO& io = ImGui::GetIO();
  for (const Key key : keys) {
    const int code = static_cast<int>(key);
    if (key >= Key::escape && code < IM_ARRAYSIZE(io.KeysDownDuration)) io.KeysDownDuration[code] = 0.0F;
  }
#endif
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs this object's context to be alive.
void Gui::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace substep::render
