#include "scene/scene.hpp"

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "io/particle_file.hpp"
#include "scene/scene_document.hpp"
#include "sim_files.hpp"
#include "solver/registry.hpp"
#include "walls/obstacle.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::uint64_t largest_scene_file = 16U << 20U;
constexpr std::string_view scene_folder = "assets/scenes/";
constexpr double distance_for_files = 3.5;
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

void declare_obstacles(SceneDocument& document, Parameters& parameters) {
  std::size_t count = 0;
  for (const auto& entry : document.entries("obstacles")) {
    document.at(entry.second, [&] {
      const std::string& name = entry.first;
      const bool plain = std::all_of(name.begin(), name.end(), [](unsigned char c) {
        return c == '-' || c == '_' || (c < 0x80 && std::isalnum(c) != 0);
      });
      if (name.empty() || !plain) throw InputError("an obstacle's name takes letters, digits, - and _");
      if (++count > most_obstacles) throw InputError(fmt::format("the limit is {} obstacles", most_obstacles));
      parameters.declare(obstacle_parameters(name, entry.second->at_path("shape").value_or(std::string())));
    });
  }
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
    parameters.set_vector("camera.centre", frame.centre);
  } else {
    parameters.set("camera.radius", "auto");
    parameters.set_vector("camera.centre", {});
  }
  parameters.set("camera.distance", distance_for_files);
  parameters.set_vector("camera.target", {});
}

}  // namespace

Precision Scene::precision() const {
  return parameters.word("precision") == "double" ? Precision::twice : Precision::single;
}

std::optional<std::size_t> Scene::given_count() const {
  if (resumed) return resumed->placement.count;
  return particles ? std::optional(particles->size()) : std::nullopt;
}

void Scene::load_listing() {
  particles.reset();
  if (listing.empty()) return;
  ParticleFile file = listing.file.empty() ? parse_table(listing.table, "particles.table", listing.columns)
                                           : load_particles(listing.file, listing.columns);
  particles = share(std::move(file.particles));
  has_masses = file.has_masses;
  if (!file.assumption.empty()) notes.push_back(file.assumption);
}

void Scene::take_particles(const std::filesystem::path& file, const std::string& columns) {
  listing = {.file = file, .columns = columns};
  resumed.reset();
  load_listing();
  name = printable(file.stem().string());
  description = fmt::format("The particles of {}", printable(file.filename().string()));
  checkpoint.clear();
  frame_particles(parameters, *particles);
  // A file without masses is most likely a scan, and a galaxy's haze would hide its shape.
  if (!has_masses) parameters.set("look.glow", std::min(parameters.number("look.glow"), glow_for_scans));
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

Scene parse_scene(std::string_view text, const std::string& origin, Reach reach) {
  SceneDocument document(text, origin);
  check_version(document);
  Scene scene{.name = name_from(origin), .description = document.text("description").value_or("")};
  scene.parameters.declare(common_parameters());
  scene.solver = document.text("solver").value_or(document.entries("kernel").empty() ? "gravity" : "custom");
  document.at("solver", [&] { scene.parameters.declare(find_solver(scene.solver).parameters); });
  read_particle_keys(document, scene);
  if (scene.solver == "custom") read_user_kernel(document, reach, scene);
  if (find_solver(scene.solver).takes_obstacles) declare_obstacles(document, scene.parameters);
  document.read_rest(scene.parameters);

  const bool has_table = !scene.listing.table.empty();
  if (has_table == (!scene.source.empty() || !scene.listing.file.empty()) && reach != Reach::text_only) {
    throw InputError(origin + ": a scene needs one of particles.source, particles.file and particles.table");
  }
  if (reach == Reach::kernel_and_particles) {
    document.at(has_table ? "particles.table" : "particles.file", [&] { scene.load_listing(); });
  }
  return scene;
}

Scene load_scene(const std::string& name_or_path, Reach reach) {
  const std::vector<std::string> names = built_in_scenes();
  if (std::find(names.begin(), names.end(), name_or_path) != names.end()) {
    const std::string path = fmt::format("{}{}{}.toml", built_in_mark, scene_folder, name_or_path);
    return parse_scene(sim_files::read(path.substr(built_in_mark.size())), path, reach);
  }
  std::filesystem::path path = name_or_path;
  if (std::error_code ignored; std::filesystem::exists(path / "scene.toml", ignored)) {
    path /= "scene.toml";
  } else if (name_or_path.find_first_of("./") == std::string::npos) {
    throw InputError(fmt::format("unknown scene '{}'{}", excerpt(name_or_path), suggestion(name_or_path, names)));
  }
  Scene scene = parse_scene(read_text_file(path, largest_scene_file), path.string(), reach);
  scene.files.insert(scene.files.begin(), path);
  return scene;
}

}  // namespace substep::sim
