#include "doctor/texture_api.hpp"

namespace substep::app {

std::optional<TextureApi> direct3d_textures(const std::optional<std::string>& /*wanted_device*/) {
  return std::nullopt;
}

}  // namespace substep::app
