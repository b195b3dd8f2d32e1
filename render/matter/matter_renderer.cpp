#include "matter/matter_renderer.hpp"

#include <algorithm>

namespace substep::render {
namespace {

struct MatterEffort {
  double scale;        ///< Of the picture that is drawn, which is then stretched or shrunk to fit.
  int shadow_side;     ///< Of the shadow map, in pixels.
  int occlusion_taps;  ///< Samples of ambient occlusion for each pixel.
  WaterLayers::Effort water;
};

// By Quality.
constexpr std::array<MatterEffort, 4> matter_efforts{{{0.5, 160, 0, {4, 3, 8192}},
                                                      {0.75, 512, 8, {5, 6, 32'768}},
                                                      {1.0, 1024, 20, {8, 10, 131'072}},
                                                      {2.0, 1024, 24, {12, 16, 524'288}}}};
// `low` is for software OpenGL, whose cost is by the pixel, so a large window gets no more rows than these. Water takes
// more passes than spheres.
constexpr int low_sphere_rows = 360;
constexpr int low_water_rows = 270;
// `best` doubles each side for pictures up to 2,560 wide. Beyond that the targets would take gigabytes.
constexpr int longest_supersampled_side = 5120;

}  // namespace

MatterRenderer::MatterRenderer(const Gl& gl, Method method, GLuint ramp)
    : gl_(gl),
      method_(method),
      ramp_(ramp),
      largest_side_(std::min(largest_target(gl), longest_supersampled_side)),
      fields_(gl),
      painter_(gl, method),
      lighting_(gl, method),
      spheres_(gl, method, "matter/spheres.glsl"),
      water_(gl, method, "matter/water.glsl"),
      softening_(gl, method, "matter/soften_edges.glsl"),
      balls_(gl, BallPainter::format, GL_NEAREST),
      colours_(gl, GL_RGBA8, GL_NEAREST),
      shaded_(gl, GL_RGBA8),
      softened_(gl, GL_RGBA8) {}

void MatterRenderer::draw(const Destination& destination, Picture picture) {
  const Size size = destination.size;
  if (picture.field) {
    picture.look.style = Style::spheres;  // Water would have nothing to refract.
    picture.scenery = {.low = {picture.field->low, 0.0F}, .high = {picture.field->high, 0.0F}};
  }
  fields_.attach_to(picture.scenery);
  const MatterEffort& effort = matter_efforts.at(static_cast<std::size_t>(picture.detail.quality));
  const bool too_large = effort.scale * std::max(size.width, size.height) > largest_side_;
  const bool liquid = picture.look.style == Style::water;
  const int most_rows = liquid ? low_water_rows : low_sphere_rows;
  const bool low = picture.detail.quality == Quality::low;
  const Size in_scale = scaled(size, too_large ? std::min(effort.scale, 1.0) : effort.scale);
  const Size own = low ? at_most(in_scale, most_rows) : in_scale;

  const Uniforms lighting = lighting_.cast_shadows(picture, painter_, effort.shadow_side);
  RenderTarget& balls = balls_.at(own);
  painter_.paint(balls, picture, picture.view);
  const bool true_colours = picture.look.true_colours;
  const GLuint colours = true_colours ? painter_.paint_colours(colours_.at(own), picture, picture.view) : 0;

  if (liquid && !water_layers_) water_layers_.emplace(gl_, method_);
  const Uniforms layers = liquid && water_layers_ ? water_layers_->paint(balls, picture, effort.water) : Uniforms();

  const RenderTarget& shaded = shaded_.at(own);
  Constants constants = constants_of(picture.scenery);
  constants.emplace_back("occlusion_taps", effort.occlusion_taps);
  constants.emplace_back("true_colours", true_colours ? 1 : 0);
  constants.emplace_back("over_field", picture.field ? 1 : 0);
  (liquid ? water_ : spheres_)
      .run(
          shaded,
          [&](Shader& shader) {
            lighting(shader);
            if (layers) layers(shader);
            shader.bind("ramp", ramp_);
            shader.bind("balls", balls.texture());
            shader.bind("colours", colours);
            shader.set("ball_radius", ball_radii(picture).x);
            shader.set("shows_quantity", picture.look.shows_quantity || true_colours);
            shader.set("gloss", picture.look.ramp == "sand" ? 0.15F : 0.7F);
          },
          constants);
  if (low) {
    shaded.copy_to(destination);
    return;
  }
  softening_.finish(destination, softened_, own, [&](Shader& shader) { shader.bind("source", shaded.texture()); });
}

}  // namespace substep::render
