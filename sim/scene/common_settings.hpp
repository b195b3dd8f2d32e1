#pragma once

// The settings that every scene has.

#include "core/appearance.hpp"
#include "core/arithmetic.hpp"
#include "core/mouse_force.hpp"

#include <substep/settings.hpp>
#include <substep/sim/parameters.hpp>

namespace substep::sim {

struct RunSettings : Settings {
  Precision precision = choice<Precision>({.key = "precision",
                                           .help = "Floating-point precision of the state and the forces",
                                           .effect = Effect::restart,
                                           .words = {"single", "double"}});
  /// 0 where the solver allows `auto`.
  double dt = number({.key = "dt",
                      .help = "The fixed time step",
                      .unit = "time",
                      .effect = Effect::live,
                      .value = 0.005,
                      .min = 1e-30,
                      .max = 1e30,
                      .slider_min = 5e-4,
                      .slider_max = 0.05});
  Pacing pacing = choice<Pacing>({.key = "pacing",
                                  .help = "How many steps a frame gets, unless --pacing says",
                                  .effect = Effect::redraw,
                                  .words = {pacing_names.begin(), pacing_names.end()}});
  double speed = number({.key = "speed",
                         .help = "Simulated time per second in realtime pacing",
                         .unit = "time/s",
                         .effect = Effect::redraw,
                         .value = 1.0,
                         .min = 1e-30,
                         .max = 1e30});
  /// 0 for `auto`.
  std::uint64_t count = whole_number({.key = "particles.count",
                                      .help = "How many particles the source makes; auto sizes them to the device",
                                      .effect = Effect::restart,
                                      .min = 1,
                                      .max = static_cast<double>(most_particles),
                                      .words = {"auto"}});
  std::uint64_t seed = whole_number({.key = "particles.seed",
                                     .help = "Seed of the source's random numbers",
                                     .effect = Effect::restart,
                                     .value = 1,
                                     .max = 0x1p53 - 1});
};

struct CameraSettings : Settings {
  double distance = number({.key = "camera.distance",
                            .help = "From the centre, in radii of the framed region",
                            .unit = "radii",
                            .effect = Effect::redraw,
                            .value = 3.0,
                            .min = 0.01,
                            .max = 100.0});
  double azimuth = number({.key = "camera.azimuth",
                           .help = "Around the z axis",
                           .unit = "degrees",
                           .effect = Effect::redraw,
                           .value = -60.0,
                           .min = -360.0,
                           .max = 360.0});
  double elevation = number({.key = "camera.elevation",
                             .help = "Above the xy plane",
                             .unit = "degrees",
                             .effect = Effect::redraw,
                             .value = 30.0,
                             .min = -89.0,
                             .max = 89.0});
  double spin = number({.key = "camera.spin",
                        .help = "Orbits the camera by itself",
                        .unit = "degrees/s",
                        .effect = Effect::redraw,
                        .min = -360.0,
                        .max = 360.0});
  std::optional<double> radius = number_or_auto({.key = "camera.radius",
                                                 .help = "Of the region to frame; auto frames the initial particles",
                                                 .unit = "length",
                                                 .effect = Effect::redraw,
                                                 .min = 1e-30,
                                                 .max = 1e30});
  glm::dvec3 centre = to_glm(vector({.key = "camera.centre",
                                     .help = "Of the region to frame, if camera.radius is set",
                                     .unit = "length",
                                     .effect = Effect::redraw,
                                     .min = -1e30,
                                     .max = 1e30}));
  glm::dvec3 target = to_glm(vector({.key = "camera.target",
                                     .help = "What the camera looks at, from that centre",
                                     .unit = "radii",
                                     .effect = Effect::redraw,
                                     .min = -1e30,
                                     .max = 1e30}));
};

/// A multiple that is 1 by default. It can go `limit` times either way, and its slider `slider_limit` times.
[[nodiscard]] inline ParameterSpec redraw_factor(const char* key, const char* help, double limit, double slider_limit) {
  return {.key = key,
          .help = help,
          .unit = "x",
          .effect = Effect::redraw,
          .value = 1.0,
          .min = 1.0 / limit,
          .max = limit,
          .slider_min = 1.0 / slider_limit,
          .slider_max = slider_limit};
}

enum class Style { stars, spheres, water };
enum class ParticleShape { round, darts, streaks };

struct LookSettings : Settings {
  Style style = choice<Style>({.key = "look.style",
                               .help = "Points of light, lit spheres, or a liquid's surface",
                               .effect = Effect::redraw,
                               .words = {"stars", "spheres", "water"}});
  /// Darts and streaks need larger snapshots, and so a hand-off of their own.
  ParticleShape shape = choice<ParticleShape>({.key = "look.shape",
                                               .help = "Round, or darts or streaks that lie along the velocity",
                                               .effect = Effect::rebuild,
                                               .words = {"round", "darts", "streaks"}});
  Colouring colouring =
      choice<Colouring>({.key = "look.colour",
                         .help = "Each particle's own colour, or that of a quantity which the solver has",
                         .effect = Effect::redraw,
                         .words = {"own", "speed", "density", "pressure", "species"}});
  std::string palette = word({.key = "look.palette",
                              .help = "For own colours and species",
                              .effect = Effect::redraw,
                              .words = {"stars", "sand", "sea", "candy", "firefly", "dusk", "neon", "flame"}});
  std::string map = word(
      {.key = "look.map", .help = "For quantities", .effect = Effect::redraw, .words = {"aurora", "ember", "ice"}});
  double top_speed =
      number({.key = "look.top_speed",
              .help = "A fast particle's speed, which sets the scale of colours, spray and the mouse force",
              .unit = "length/time",
              .effect = Effect::redraw,
              .value = 1.0,
              .min = 1e-30,
              .max = 1e30});
  double range = number(redraw_factor("look.range", "Scales the values that the colours cover", 1e6, 10.0));
  double size = number(redraw_factor("look.size", "Scales the particles", 20.0, 4.0));
  double streak = number({.key = "look.streak",
                          .help = "The length of a streak at look.top_speed",
                          .unit = "radii",
                          .effect = Effect::redraw,
                          .value = 0.05,
                          .min = 1e-4,
                          .max = 1.0,
                          .slider_min = 0.005,
                          .slider_max = 0.2,
                          .only_with = {"look.shape", "streaks"}});
  double exposure = number(redraw_factor("look.exposure", "Scales the light", 1000.0, 10.0));
  double glow = number({.key = "look.glow",
                        .help = "The haze where stars are many",
                        .unit = "x",
                        .effect = Effect::redraw,
                        .value = 1.0,
                        .max = 10.0,
                        .slider_max = 3.0,
                        .only_with = {"look.style", "stars"}});
  double bloom = number({.key = "look.bloom",
                         .help = "How much light spreads around stars",
                         .unit = "x",
                         .effect = Effect::redraw,
                         .value = 1.0,
                         .max = 10.0,
                         .slider_max = 4.0,
                         .only_with = {"look.style", "stars"}});
  Seconds trails{number({.key = "look.trails",
                         .help = "How long stars leave a trace",
                         .unit = "s",
                         .effect = Effect::redraw,
                         .max = 100.0,
                         .slider_max = 4.0,
                         .only_with = {"look.style", "stars"}})};
};

struct MouseSettings : Settings {
  double size = number({.key = "hand.size",
                        .help = "How far the mouse reaches",
                        .unit = "heights",
                        .effect = Effect::redraw,
                        .value = 0.12,
                        .min = 0.005,
                        .max = 1.0,
                        .slider_min = 0.03,
                        .slider_max = 0.3});
  double strength = number(redraw_factor("hand.strength", "The speed that the mouse gives, in top speeds", 100.0, 4.0));
  MouseMoves moves = choice<MouseMoves>({.key = "hand.moves",
                                         .help = "Choose position for a kernel that ignores velocities",
                                         .effect = Effect::redraw,
                                         .words = {"velocity", "position"}});
};

struct CommonSettings : Settings {
  RunSettings run = group<RunSettings>();
  CameraSettings camera = group<CameraSettings>();
  LookSettings look = group<LookSettings>();
  MouseSettings mouse = group<MouseSettings>();

  /// The speed that the mouse gives particles and obstacles.
  [[nodiscard]] double mouse_speed() const { return mouse.strength * look.top_speed; }
};

}  // namespace substep::sim
