#include <substep/sim/scene_file.hpp>

#include "base/mapped_file.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "core/spelling.hpp"
#include "io/checkpoint.hpp"
#include "io/particle_file.hpp"
#include "scene/common_settings.hpp"
#include "scene/metric_keys.hpp"
#include "scene/scene_document.hpp"
#include "scene/sources/source.hpp"
#include "sim_files.hpp"
#include "simulation/tank_tables.hpp"
#include "solvers/custom/scene_keys.hpp"

#include <substep/error.hpp>
#include <substep/sim/solver.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::uint64_t largest_scene_file = 16U << 20U;  // Room for a table of 100,000 particles.
constexpr std::string_view scene_folder = "assets/scenes/";
constexpr double distance_for_files =
    3.5;  // In radii. The tenth of the particles outside one radius is then in view too.
// A file without masses is most likely a scan, and a galaxy's haze would hide its shape.
constexpr double glow_for_scans = 0.08;

void check_version(SceneDocument& document) {
  const toml::node* node = document.take("version");
  document.at(node, [&] {
    const auto version = node != nullptr ? node->value<std::int64_t>() : std::nullopt;
    if (!version) throw InputError(fmt::format("a scene starts with 'version = {}'", scene_format_version));
    if (*version != scene_format_version) {
      throw InputError(
          fmt::format("this is a version {} scene, and this Substep reads version {}", *version, scene_format_version));
    }
  });
}

void read_particle_keys(SceneDocument& document, Scene& scene) {
  scene.source = document.text("particles.source").value_or("");
  scene.listing.table = document.text("particles.table").value_or("");
  scene.listing.columns = document.text("particles.columns").value_or("");
  if (const std::optional<std::string> file = document.text("particles.file"))
    scene.listing.file = document.locate(*file);
  if (scene.source.empty()) return;
  document.at("particles.source", [&] { scene.parameters.declare(find_source(scene.source).parameters); });
}

std::string name_from(const std::filesystem::path& origin) {
  std::error_code ignored;
  const std::string folder = std::filesystem::weakly_canonical(std::filesystem::absolute(origin, ignored), ignored)
                                 .parent_path()
                                 .filename()
                                 .string();
  return origin.filename() == "scene.toml" && !folder.empty() ? folder : origin.stem().string();
}

void frame_particles(Parameters& parameters, const Particles& particles) {
  const Extent frame = find_extent(particles, Centre::midway);
  const ParameterSpec& radius = *parameters.find("camera.radius");
  if (frame.radius >= radius.min && glm::length(frame.centre) + frame.radius <= radius.max) {
    parameters.set("camera.radius", frame.radius);
    parameters.set_vector("camera.centre", from_glm(frame.centre));
  } else {
    parameters.set("camera.radius", "auto");
    parameters.set_vector("camera.centre", {});
  }
  parameters.set("camera.distance", distance_for_files);
  parameters.set_vector("camera.target", {});
}

}  // namespace

void load_listing(Scene& scene) {
  const ParticleListing& listing = scene.listing;
  scene.particles.reset();
  scene.carried.reset();
  scene.reading.clear();
  scene.warnings.clear();
  if (listing.empty()) return;
  ParticleFile file = listing.file.empty() ? parse_text(listing.table, "particles.table", listing.columns)
                                           : load_particles(listing.file, listing.columns);
  if (!listing.file.empty()) scene.reading = file.describe(listing.file.string());
  scene.warnings = std::move(file.warnings);
  scene.particles = share(std::move(file.particles));
  scene.has_masses = file.has_masses;
  if (file.carried.columns.empty() && file.carried.colours.empty()) return;
  scene.carried = std::make_shared<const CarriedColumns>(std::move(file.carried));
}

void use_particle_file(Scene& scene, const std::filesystem::path& file, const std::string& columns) {
  scene.listing = {.file = file, .columns = columns};
  scene.resumed.reset();
  load_listing(scene);
  scene.name = printable(file.stem().string());
  scene.description = fmt::format("The particles of {}", printable(file.filename().string()));
  scene.checkpoint.clear();
  frame_particles(scene.parameters, *scene.particles);
  if (scene.has_masses) return;
  scene.parameters.set("look.glow", std::min(scene.parameters.as<LookSettings>().glow, glow_for_scans));
}

std::vector<std::string> built_in_scenes() {
  std::vector<std::string> names;
  for (const std::string_view path : sim_files::paths()) {
    if (path.starts_with(scene_folder) && path.ends_with(".toml")) {
      names.push_back(std::filesystem::path(path).stem().string());
    }
  }
  return names;
}

Scene parse_scene(std::string_view text, const std::string& origin, SceneFiles files) {
  SceneDocument document(text, origin);
  check_version(document);
  Scene scene{.name = name_from(origin), .description = document.text("description").value_or("")};
  scene.parameters.declare(parameters_of<CommonSettings>());
  const bool has_own_steps = !document.entries("kernel").empty() && !document.holds("kernel.force");
  scene.solver = document.text("solver").value_or(has_own_steps ? "custom" : "gravity");
  document.at("solver", [&] {
    const SolverKind& kind = find_solver(scene.solver);
    scene.parameters.declare(kind.parameters);
    for (const auto& [key, value] : kind.defaults) scene.parameters.set(key, value);
  });
  read_particle_keys(document, scene);
  declare_tank_tables(document, files != SceneFiles::none, scene);
  read_metrics(document, scene);
  const std::array<const char*, 3> kernel_keys{"kernel.file", "kernel.source", "kernel.force"};
  if (scene.solver == "custom" ||
      std::ranges::any_of(kernel_keys, [&](const char* key) { return document.holds(key); })) {
    read_user_kernel(document, files != SceneFiles::none, scene);
  }
  document.read_rest(scene.parameters);
  if (files != SceneFiles::none) start_empty_if_sourceless(scene);

  const bool has_table = !scene.listing.table.empty();
  const bool needs_particles = scene.solver != "custom" || scene.has_particles();
  if (needs_particles && has_table == (!scene.source.empty() || !scene.listing.file.empty()) &&
      files != SceneFiles::none) {
    throw InputError(origin + ": a scene needs one of particles.source, particles.file and particles.table");
  }
  if (files == SceneFiles::kernel_and_particles) {
    document.at(has_table ? "particles.table" : "particles.file", [&] { load_listing(scene); });
  }
  return scene;
}

Scene load_scene(const std::string& name_or_path, SceneFiles files) {
  const std::vector<std::string> names = built_in_scenes();
  if (std::find(names.begin(), names.end(), name_or_path) != names.end()) {
    const std::string path = fmt::format("{}{}{}.toml", built_in_mark, scene_folder, name_or_path);
    return parse_scene(sim_files::read(path.substr(built_in_mark.size())), path, files);
  }
  std::filesystem::path path = name_or_path;
  if (std::error_code ignored; std::filesystem::exists(path / "scene.toml", ignored)) {
    path /= "scene.toml";
  } else if (name_or_path.find_first_of("./") == std::string::npos) {
    throw InputError(fmt::format("unknown scene '{}'{}", excerpt(name_or_path), suggestion(name_or_path, names)));
  }
  Scene scene = parse_scene(read_text_file(path, largest_scene_file), path.string(), files);
  scene.files.insert(scene.files.begin(), path);
  return scene;
}

Scene parse_checkpoint(std::string_view bytes, const std::string& origin) {
  return decode_checkpoint(bytes, origin,
                           [](std::string_view text) { return parse_scene(text, "its scene", SceneFiles::none); });
}

Scene load_checkpoint(const std::filesystem::path& path) {
  Scene scene = parse_checkpoint(MappedFile(path).bytes(), path.string());
  scene.checkpoint = printable(path.stem().string());
  return scene;
}

bool is_checkpoint(const std::filesystem::path& path) {
  return named_as_checkpoint(path) || begins_as_checkpoint(path);
}

}  // namespace substep::sim
