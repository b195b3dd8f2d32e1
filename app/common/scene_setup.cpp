#include "common/scene_setup.hpp"

#include "files/output_file.hpp"
#include "files/particle_csv.hpp"
#include "text/text.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>

namespace substep::app {

sim::Scene set_up_scene(const SceneOptions& options) {
  sim::Scene scene = sim::load_scene(options.scene);
  for (const std::string& assignment : options.assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw InputError(
          fmt::format("--set takes KEY=VALUE, not '{}'; a scene's name goes before --set", excerpt(assignment)));
    }
    scene.parameters.set(trim(std::string_view(assignment).substr(0, equals)), assignment.substr(equals + 1));
  }
  if (options.particles) scene.parameters.set("particles.count", static_cast<double>(*options.particles));
  if (options.seed) scene.parameters.set("particles.seed", static_cast<double>(*options.seed));
  if (options.save) sim::check_writable(*options.save);
  if (options.load) scene.particles = sim::load_particle_csv(*options.load);

  if (options.particles && scene.particles && *options.particles != scene.particles->size()) {
    throw InputError(fmt::format("--particles cannot change the {} particles that {} lists",
                                 with_commas(scene.particles->size()), options.load.value_or(scene.name)));
  }
  return scene;
}

void check_outputs(const std::vector<Path>& outputs, std::vector<Path> others) {
  std::error_code ignored;
  const auto full = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  for (const Path& output : outputs) {
    if (!output) continue;
    sim::check_writable(*output);
    for (const Path& other : others) {
      if (other && full(*other) == full(*output) && !std::filesystem::is_other(*output, ignored)) {
        throw InputError(fmt::format("{} is named by two options, and one would overwrite the other", *output));
      }
    }
    others.push_back(output);
  }
}

void say(const std::string& message) {
  fmt::print(stderr, "substep: {}\n", message);
}

}  // namespace substep::app
