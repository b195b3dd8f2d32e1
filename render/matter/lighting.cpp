#include "matter/lighting.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace substep::render {
namespace {

// Both are in radii of the scenery. From this far, the key light's rays are nearly parallel.
constexpr float key_distance = 8.0F;
// The shadow map covers a little more than the scenery. Its edge must stay empty, since it stands for all that is
// beyond.
constexpr float lit_radius = 1.06F;

}  // namespace

Constants constants_of(const Scenery& scenery) {
  unsigned shapes = 0;
  int first_mesh = 0;
  for (const Obstacle& obstacle : scenery.obstacles) {
    shapes |= 1U << static_cast<unsigned>(obstacle.shape);
    first_mesh += obstacle.field.samples ? 0 : 1;
  }
  return {{"box_kind", static_cast<int>(scenery.box)},
          {"obstacles", static_cast<int>(scenery.obstacles.size())},
          {"first_mesh", first_mesh},
          {"shapes", static_cast<int>(shapes)}};
}

void set_scenery(Shader& shader, const Scenery& scenery) {
  for (const auto& [name, value] : constants_of(scenery)) shader.set(name.c_str(), value);
  shader.set("box_low", scenery.low);
  shader.set("box_high", scenery.high);

  std::vector<glm::mat4> packed;
  for (const Obstacle& obstacle : scenery.obstacles) {
    const MeshField& field = obstacle.field;
    const float spacing = field.samples ? 2.0F * obstacle.size.x / static_cast<float>(field.counts.x - 1) : 0.0F;
    packed.emplace_back(glm::vec4(obstacle.axes[0], obstacle.size.x), glm::vec4(obstacle.axes[1], obstacle.size.y),
                        glm::vec4(obstacle.centre, obstacle.size.z),
                        glm::vec4(static_cast<int>(obstacle.shape), obstacle.colour, field.first_layer, spacing));
  }
  shader.set("packed_obstacles", packed);
  shader.bind("fields", scenery.fields, GL_TEXTURE_3D);
}

Lighting::Lighting(const Gl& gl, Method method)
    : mapping_(gl, method, "matter/shadow_map.glsl"),
      blur_(gl, method, GL_RGBA32F),
      balls_(gl, BallPainter::format, GL_NEAREST),
      map_(gl, GL_RGBA32F) {}

Uniforms Lighting::cast_shadows(const Picture& picture, BallPainter& painter, int side) {
  const Scenery& scenery = picture.scenery;
  const glm::vec3 middle = (scenery.low + scenery.high) / 2.0F;
  const float radius = glm::distance(scenery.low, middle);
  // A field is seen from below.
  const glm::vec3 to_key = glm::normalize(glm::vec3(-0.62F, -0.28F, picture.field ? -0.80F : 0.80F));
  const float depth = key_distance * radius;
  const View view = View::towards(middle, middle + depth * to_key, 0.5F * key_distance / lit_radius);

  const GLuint balls = painter.paint(balls_.at({side, side}), picture, view);
  const RenderTarget& map = map_.at({side, side});
  mapping_.run(map, [&](Shader& shader) {
    shader.set(view);
    set_scenery(shader, scenery);
    shader.bind("balls", balls);
    shader.set("liquid", picture.look.style == Style::water);
    shader.set("middle_depth", depth);
  });
  // A small map's pixels are wide already, so it is blurred over fewer of them.
  blur_.run(map, side > 256 ? 1.4F : 0.8F);

  const float f = view.focal_length;
  const glm::mat4 project({f, 0, 0, 0}, {0, f, 0, 0}, {0.5F, 0.5F, 1, 1}, {0, 0, -depth, 0});
  const glm::mat4 to_map = project * glm::translate(glm::mat4(view.to_view), -view.eye);
  return [=, &picture, texture = map.texture()](Shader& shader) {
    shader.set(picture.view);
    set_scenery(shader, picture.scenery);
    shader.bind("shadow_map", texture);
    shader.set("to_shadow_map", to_map);
    shader.set("shadow_texel", 2.0F * lit_radius * radius / static_cast<float>(side));
    shader.set("to_key", to_key);
    shader.set("scenery_radius", radius);
    shader.set("exposure", picture.look.exposure);
    shader.set("highlighted", static_cast<int>(picture.scenery.highlighted.value_or(picture.scenery.obstacles.size())));
  };
}

}  // namespace substep::render
