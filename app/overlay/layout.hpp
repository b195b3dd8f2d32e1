#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

namespace substep::app {

/// The timings are a tab only where the window is too narrow for their own panel.
enum class Tab { pacing, physics, look, save, timings };
inline constexpr std::array<std::string_view, 5> tab_names{"pacing", "physics", "look", "save", "timings"};

/// How the user has arranged the overlay. docs/formats.md has its file.
struct Layout {
  bool compact = false;
  Tab tab = Tab::pacing;
  bool timeline = false;
  bool hint_shown = true;  ///< The hint for a first start has been shown.
  /// How far the panels have been dragged from their corners, in ems.
  glm::vec2 controls{};
  glm::vec2 timings{};

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// Empty where the user has no home.
[[nodiscard]] std::optional<std::filesystem::path> layout_path();
/// With no file, that of a first start. Throws Error if the file is not a layout of a known version.
[[nodiscard]] Layout read_layout(const std::filesystem::path& path);
/// Makes the folder if need be. Throws Error.
void write_layout(const std::filesystem::path& path, const Layout& layout);

}  // namespace substep::app
