#include "common/scene_setup.hpp"

#include "base/text.hpp"
#include "common/kernel_crash.hpp"
#include "common/saving.hpp"
#include "core/particle_store.hpp"
#include "io/checkpoint.hpp"
#include "io/field_file.hpp"
#include "io/mesh_file.hpp"
#include "simulation/save_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::app {

namespace {

std::vector<UsedFile> files_used_by(const sim::Scene& scene, const SceneOptions& options) {
  std::vector<UsedFile> files;
  files.reserve(scene.files.size());
  for (const std::filesystem::path& file : scene.files) {
    files.push_back({file, files.empty()                    ? "the scene itself"
                           : sim::is_mesh_file(file)        ? "one of the scene's meshes"
                           : sim::named_as_field_file(file) ? "the start of one of the scene's fields"
                                                            : "part of the scene's kernel"});
  }
  // Saving over the loaded file is how a run is carried on.
  if (options.load) files.push_back({*options.load, "the file of --load", "--save"});
  if (!options.load && !scene.listing.file.empty()) files.push_back({scene.listing.file, "the scene's particles.file"});
  return files;
}

// The outputs are checked before the file of --load is read, which can take long.
sim::Scene read_scene(const SceneOptions& options, const std::vector<Output>& outputs) {
  if (options.columns && !options.load) throw InputError("--columns describes the file of --load, and none is given");
  sim::Scene scene =
      sim::load_scene(options.scene, options.load ? sim::SceneFiles::kernel : sim::SceneFiles::kernel_and_particles);
  const std::vector<UsedFile> inputs = files_used_by(scene, options);
  check_outputs(outputs, inputs);
  for (const UsedFile& input : inputs) {
    if (!SaveSeries(options).could_write(input.path)) continue;
    throw InputError(fmt::format(
        "--save-every would overwrite {}, which is {}, since it counts steps from 0 again; give --save another name",
        printable(input.path.string()), input.role));
  }
  if (!options.load) return scene;
  if (sim::is_checkpoint(*options.load)) return sim::load_checkpoint(*options.load);
  sim::use_particle_file(scene, *options.load, options.columns.value_or(""));
  return scene;
}

}  // namespace

sim::Scene set_up_scene(const SceneOptions& options, std::vector<Output> outputs) {
  if (options.save_every && !options.save) throw InputError("--save-every needs --save, to name the files");
  if (options.log_every && !options.log) throw InputError("--log-every needs --log, to name the file");
  outputs.insert(
      outputs.begin(),
      {"--save", options.save, "CSV", {".csv", ".tsv", ".ply", ".vtp", ".substep", ".npy", ".png", ".jpg", ".jpeg"}});
  outputs.push_back({"--log", options.log, "CSV", {".csv"}});
  sim::Scene scene = read_scene(options, outputs);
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

  if (const auto given = scene.given_count();
      scene.has_particles() && options.particles && given && *options.particles != *given) {
    throw InputError(fmt::format("--particles cannot change the {} particles that {} lists", with_commas(*given),
                                 options.load.value_or(scene.name)));
  }
  if (const auto reason = options.save ? sim::why_not_saved_as(scene, *options.save) : std::nullopt)
    throw InputError(*reason);
  if (!scene.reading.empty()) say(scene.reading);
  for (const std::string& warning : scene.warnings) say("warning: " + warning);
  if (options.save) {
    for (const std::string& loss : losses_in_save(scene, *options.save)) say("warning: " + loss);
  }
  explain_crashes_in(scene);
  return scene;
}

std::optional<std::string> note_on_device(const sim::Scene& scene, const DeviceInfo& device) {
  if (!scene.resumed || scene.resumed->device == sim::identity_of(device)) return std::nullopt;
  return fmt::format("the checkpoint is from {}, so the steps here may differ from its own in the last bits",
                     scene.resumed->device);
}

void say(const std::string& message) {
  std::fputs(fmt::format("substep: {}\n", message).c_str(), stderr);
}

}  // namespace substep::app
