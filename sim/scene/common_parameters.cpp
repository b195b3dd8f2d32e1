#include "particles/particles.hpp"
#include "scene/parameters.hpp"

#include <substep/settings.hpp>

namespace substep::sim {
namespace {

ParameterSpec factor(const char* key, const char* help, double limit, double slider_limit) {
  return {.key = key,
          .help = help,
          .unit = "x",
          .value = 1.0,
          .min = 1.0 / limit,
          .max = limit,
          .slider_min = 1.0 / slider_limit,
          .slider_max = slider_limit};
}

void add_look_and_hand(std::vector<ParameterSpec>& specs) {
  const std::vector<ParameterSpec> more{
      {.key = "look.style",
       .help = "Points of light, lit spheres, or a liquid's surface",
       .words = {"stars", "spheres", "water"}},
      {.key = "look.colour",
       .help = "Each particle's own colour, or that of a quantity which the solver has",
       .words = {"own", "speed", "density", "pressure", "species"}},
      {.key = "look.palette",
       .help = "For own colours and species",
       .words = {"stars", "sand", "sea", "candy", "firefly"}},
      {.key = "look.map", .help = "For quantities", .words = {"aurora", "ember", "ice"}},
      {.key = "look.top_speed",
       .help = "A fast particle's speed, which sets the scale of colours, spray and the hand",
       .unit = "length/time",
       .value = 1.0,
       .min = 1e-30,
       .max = 1e30},
      factor("look.range", "Scales the values that the colours cover", 1e6, 10.0),
      factor("look.size", "Scales the particles", 20.0, 4.0),
      factor("look.exposure", "Scales the light", 1000.0, 10.0),
      {.key = "look.glow",
       .help = "The haze where stars are many",
       .unit = "x",
       .value = 1.0,
       .max = 10.0,
       .slider_max = 3.0,
       .only_with = {"look.style", "stars"}},
      {.key = "look.bloom",
       .help = "How much light spreads around stars",
       .unit = "x",
       .value = 1.0,
       .max = 10.0,
       .slider_max = 4.0,
       .only_with = {"look.style", "stars"}},
      {.key = "look.trails",
       .help = "How long stars leave a trace",
       .unit = "s",
       .max = 100.0,
       .slider_max = 4.0,
       .only_with = {"look.style", "stars"}},
      {.key = "hand.size",
       .help = "How far the mouse reaches",
       .unit = "heights",
       .value = 0.12,
       .min = 0.005,
       .max = 1.0,
       .slider_min = 0.03,
       .slider_max = 0.3},
      factor("hand.strength", "The speed that the mouse gives, in top speeds", 100.0, 4.0),
      {.key = "hand.moves",
       .help = "Choose position for a kernel that ignores velocities",
       .words = {"velocity", "position"}}};
  specs.insert(specs.end(), more.begin(), more.end());
}

}  // namespace

std::vector<ParameterSpec> common_parameters() {
  std::vector<ParameterSpec> specs{
      {.key = "precision",
       .help = "Floating-point precision of the state and the forces",
       .words = {"single", "double"}},
      {.key = "dt",
       .help = "The fixed time step",
       .unit = "time",
       .value = 0.005,
       .min = 1e-30,
       .max = 1e30,
       .slider_min = 5e-4,
       .slider_max = 0.05},
      {.key = "pacing",
       .help = "How many steps a frame gets, unless --pacing says",
       .words = {pacing_names.begin(), pacing_names.end()}},
      {.key = "speed",
       .help = "Simulated time per second in realtime pacing",
       .unit = "time/s",
       .value = 1.0,
       .min = 1e-30,
       .max = 1e30},
      {.key = "particles.count",
       .help = "How many particles the source makes; auto sizes them to the device",
       .min = 1,
       .max = static_cast<double>(most_particles),
       .whole = true,
       .words = {"auto"}},
      {.key = "particles.seed",
       .help = "Seed of the source's random numbers",
       .value = 1,
       .max = 0x1p53 - 1,
       .whole = true},
      {.key = "camera.distance",
       .help = "From the centre, in radii of the framed region",
       .unit = "radii",
       .value = 3.0,
       .min = 0.01,
       .max = 100.0},
      {.key = "camera.azimuth",
       .help = "Around the z axis",
       .unit = "degrees",
       .value = -60.0,
       .min = -360.0,
       .max = 360.0},
      {.key = "camera.elevation",
       .help = "Above the xy plane",
       .unit = "degrees",
       .value = 30.0,
       .min = -89.0,
       .max = 89.0},
      {.key = "camera.spin", .help = "Orbits the camera by itself", .unit = "degrees/s", .min = -360.0, .max = 360.0},
      {.key = "camera.radius",
       .help = "Of the region to frame; auto frames the initial particles",
       .unit = "length",
       .min = 1e-30,
       .max = 1e30,
       .words = {"auto"}},
  };
  const auto place = [&](const char* key, const char* help, const char* unit) {
    add_vector(specs, {.key = key, .help = help, .unit = unit, .min = -1e30, .max = 1e30}, {});
  };
  place("camera.centre", "Of the region to frame, if camera.radius is set", "length");
  place("camera.target", "What the camera looks at, from that centre", "radii");
  add_look_and_hand(specs);
  return specs;
}

std::vector<ParameterSpec> with_defaults(std::vector<ParameterSpec> specs,
                                         const std::vector<std::pair<std::string, std::string>>& values) {
  Parameters common;
  common.declare(common_parameters());
  for (const auto& [key, value] : values) {
    common.set(key, value);
    specs.push_back(*common.find(key));
  }
  return specs;
}

}  // namespace substep::sim
