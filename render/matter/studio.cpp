#include "matter/studio.hpp"

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

namespace substep::render {
namespace {

constexpr float key_distance = 8.0F;  // In radii of the stage, as is the next.
constexpr float lit_radius = 1.06F;   // The map's edge must stay empty, since it stands for all that is beyond.

}  // namespace

Constants constants_of(const Stage& stage) {
  unsigned shapes = 0;
  for (std::size_t index = 0; index < stage.props.size(); ++index)
    shapes |= static_cast<unsigned>(stage.props[index].shape) << 2 * index;
  return {{"box_kind", static_cast<int>(stage.box)},
          {"obstacles", static_cast<int>(stage.props.size())},
          {"shapes", static_cast<int>(shapes)}};
}

void set_stage(Shader& shader, const Stage& stage) {
  for (const auto& [name, value] : constants_of(stage)) shader.set(name.c_str(), value);
  shader.set("box_low", stage.low);
  shader.set("box_high", stage.high);

  for (std::size_t index = 0; index < stage.props.size(); ++index) {
    const Prop& prop = stage.props[index];
    shader.set(fmt::format("obstacle_centre[{}]", index).c_str(), prop.centre);
    shader.set(fmt::format("obstacle_axes[{}]", index).c_str(), prop.axes);
    shader.set(fmt::format("obstacle_size[{}]", index).c_str(), prop.size);
  }
}

Studio::Studio(const Gl& gl, Method method)
    : mapping_(gl, method, "matter/shadow_map.glsl"),
      blur_(gl, method, GL_RGBA32F),
      balls_(gl, BallPainter::format, GL_NEAREST),
      map_(gl, GL_RGBA32F) {}

Uniforms Studio::light(const Picture& picture, BallPainter& painter, int side) {
  const Stage& stage = picture.stage;
  const glm::vec3 middle = (stage.low + stage.high) / 2.0F;
  const float radius = glm::distance(stage.low, middle);
  const glm::vec3 to_key = glm::normalize(glm::vec3(-0.62F, -0.28F, 0.80F));
  const float depth = key_distance * radius;
  const View view = View::towards(middle, middle + depth * to_key, 0.5F * key_distance / lit_radius);

  const GLuint balls = painter.paint(balls_.at({side, side}), picture, view);
  const RenderTarget& map = map_.at({side, side});
  mapping_.run(map, [&](Shader& shader) {
    shader.set(view);
    set_stage(shader, stage);
    shader.bind("balls", balls);
    shader.set("liquid", picture.look.style == Style::water);
    shader.set("middle_depth", depth);
  });
  blur_.run(map, side > 256 ? 1.4F : 0.8F);

  const float f = view.focal_length;
  const glm::mat4 project({f, 0, 0, 0}, {0, f, 0, 0}, {0.5F, 0.5F, 1, 1}, {0, 0, -depth, 0});
  const glm::mat4 to_map = project * glm::translate(glm::mat4(view.to_view), -view.eye);
  return [=, &picture, texture = map.texture()](Shader& shader) {
    shader.set(picture.view);
    set_stage(shader, picture.stage);
    shader.bind("shadow_map", texture);
    shader.set("to_shadow_map", to_map);
    shader.set("shadow_texel", 2.0F * lit_radius * radius / static_cast<float>(side));
    shader.set("to_key", to_key);
    shader.set("stage_radius", radius);
    shader.set("exposure", picture.look.exposure);
    shader.set("highlighted", static_cast<int>(picture.stage.highlighted.value_or(picture.stage.props.size())));
  };
}

}  // namespace substep::render
