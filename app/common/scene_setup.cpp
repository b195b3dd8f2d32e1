#include "common/scene_setup.hpp"

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "core/particle_store.hpp"
#include "io/checkpoint.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::app {

namespace {

sim::Scene read_scene(const SceneOptions& options) {
  if (options.columns && !options.load) throw InputError("--columns describes the file of --load, and none is given");
  if (!options.load) return sim::load_scene(options.scene);
  sim::Scene scene = sim::load_scene(options.scene, sim::SceneFiles::kernel);
  if (sim::is_checkpoint(*options.load)) return sim::load_checkpoint(*options.load);
  sim::use_particle_file(scene, *options.load, options.columns.value_or(""));
  return scene;
}

}  // namespace

sim::Scene set_up_scene(const SceneOptions& options) {
  if (options.save_every && !options.save) throw InputError("--save-every needs --save, to name the files");
  if (options.save) check_writable(*options.save);
  sim::Scene scene = read_scene(options);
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

  if (const auto given = scene.given_count(); options.particles && given && *options.particles != *given) {
    throw InputError(fmt::format("--particles cannot change the {} particles that {} lists", with_commas(*given),
                                 options.load.value_or(scene.name)));
  }
  for (const std::string& note : std::exchange(scene.notes, {})) say(note);
  return scene;
}

std::optional<std::string> note_on_device(const sim::Scene& scene, const DeviceInfo& device) {
  if (!scene.resumed || scene.resumed->device == sim::identity_of(device)) return std::nullopt;
  return fmt::format("the checkpoint is from {}, so the steps here may differ from its own in the last bits",
                     scene.resumed->device);
}

void check_outputs(const std::vector<Path>& outputs, std::vector<Path> others) {
  std::error_code ignored;
  const auto full = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  for (const Path& output : outputs) {
    if (!output) continue;
    check_writable(*output);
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
