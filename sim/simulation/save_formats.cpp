#include "simulation/save_formats.hpp"

#include "io/checkpoint.hpp"
#include "io/field_file.hpp"
#include "scene/draw_settings.hpp"

#include <fmt/format.h>

namespace substep::sim {

bool saves_field(const Scene& scene, const std::filesystem::path& path) {
  return !scene.fields().empty() && named_as_field_file(path);
}

std::optional<std::string> why_not_saved_as(const Scene& scene, const std::filesystem::path& path) {
  if (saves_field(scene, path)) {
    if (field_view(scene.fields(), scene.parameters)) return std::nullopt;
    return fmt::format("{} would hold the field that is drawn, and none is; choose one with --set draw.field={}",
                       path.string(), scene.fields().front().name);
  }
  if (scene.has_particles() || named_as_checkpoint(path)) return std::nullopt;
  return fmt::format("{} would hold particles, and this scene has none; save its field as .npy, .png or .jpg",
                     path.string());
}

}  // namespace substep::sim
