#include "overlay/layout.hpp"

#include "base/folders.hpp"
#include "base/mapped_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace substep::app {
namespace {

constexpr int layout_version = 1;
constexpr std::size_t largest_layout = 65'536;  // In bytes. A real one has under 200.

glm::vec2 offset_in(const nlohmann::json& json, const char* key) {
  const auto [x, y] = json.value(key, std::array<double, 2>{});
  return {std::clamp(x, -1e3, 1e3), std::clamp(y, -1e3, 1e3)};
}

}  // namespace

std::optional<std::filesystem::path> layout_path() {
  const std::optional<std::filesystem::path> folder = user_settings_folder();
  return folder ? std::optional(*folder / "layout.json") : std::nullopt;
}

Layout read_layout(const std::filesystem::path& path) {
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return {.hint_shown = false};
  const MappedFile file(path);
  if (file.bytes().size() > largest_layout)
    throw Error(path.string() + " is larger than the 64 KiB that a layout may be");
  try {
    const auto json = nlohmann::json::parse(file.bytes());
    if (const int version = json.at("version"); version != layout_version) {
      throw Error(
          fmt::format("{} is of version {}, and this release reads {}", path.string(), version, layout_version));
    }
    const auto tab = std::ranges::find(tab_names, std::string_view(json.value("tab", "")));
    return {.compact = json.value("compact", false),
            .tab = tab == tab_names.end() ? Tab::pacing : static_cast<Tab>(tab - tab_names.begin()),
            .timeline = json.value("timeline", false),
            .controls = offset_in(json, "controls"),
            .timings = offset_in(json, "timings")};
  } catch (const nlohmann::json::exception& error) {
    const std::string_view reason = error.what();
    throw Error(
        fmt::format("{} is not a layout:{}", path.string(), printable(reason.substr(reason.find(']') + 1, 200))));
  }
}

void write_layout(const std::filesystem::path& path, const Layout& layout) {
  const nlohmann::ordered_json json{{"version", layout_version},
                                    {"compact", layout.compact},
                                    {"tab", tab_names.at(static_cast<std::size_t>(layout.tab))},
                                    {"timeline", layout.timeline},
                                    {"controls", {layout.controls.x, layout.controls.y}},
                                    {"timings", {layout.timings.x, layout.timings.y}}};
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  write_file(path, [&](std::ostream& out) { out << json.dump(2) << '\n'; });
}

}  // namespace substep::app
