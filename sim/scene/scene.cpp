#include "scene/scene.hpp"

#include "files/particle_csv.hpp"
#include "files/text_file.hpp"
#include "sim_files.hpp"
#include "solver/registry.hpp"
#include "text/text.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>

namespace substep::sim {
namespace {

constexpr std::uint64_t largest_scene_file = 16U << 20U;
constexpr std::string_view scene_folder = "assets/scenes/";

std::vector<ParameterSpec> common_parameters() {
  return {
      {.key = "precision",
       .help = "Floating-point precision of the state and the forces",
       .words = {"single", "double"}},
      {.key = "dt",
       .help = "The fixed time step",
       .unit = "time",
       .value = 0.005,
       .min = 1e-30,
       .max = 1e30,
       .slider_min = 1e-4,
       .slider_max = 10.0},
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
       .help = "From the centre, in radii that hold nine particles in ten",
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
      {.key = "look.size",
       .help = "Scales the sprites",
       .unit = "x",
       .value = 1.0,
       .min = 0.1,
       .max = 20.0,
       .slider_min = 0.25,
       .slider_max = 4.0},
      {.key = "look.exposure",
       .help = "Scales the light",
       .unit = "x",
       .value = 1.0,
       .min = 0.001,
       .max = 1000.0,
       .slider_min = 0.1,
       .slider_max = 10.0},
  };
}

class SceneReader {
 public:
  SceneReader(std::string_view text, std::string origin) : origin_(std::move(origin)) {
    try {
      root_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
      throw InputError(fmt::format("{}:{}: {}", origin_, error.source().begin.line, error.description()));
    }
  }

  Scene read() {
    check_version();
    scene_.name = std::filesystem::path(origin_).stem().string();
    scene_.description = text("description").value_or("");
    scene_.parameters.declare(common_parameters());

    scene_.solver = text("solver").value_or("gravity");
    at("solver", [&] { scene_.parameters.declare(find_solver(scene_.solver).parameters); });

    const std::optional<std::string> source = text("particles.source");
    const std::optional<std::string> table = text("particles.table");
    if (source.has_value() == table.has_value()) {
      throw InputError(origin_ + ": a scene needs either particles.source or particles.table, and not both");
    }
    if (source) {
      scene_.source = *source;
      at("particles.source", [&] { scene_.parameters.declare(find_source(*source).parameters); });
    } else {
      at("particles.table", [&] { scene_.particles = parse_particle_csv(*table, "particles.table"); });
    }
    read_parameters(root_, "");
    return std::move(scene_);
  }

 private:
  template <typename Action>
  void at(const toml::node* node, Action action) const {
    try {
      action();
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}:{}: {}", origin_, node != nullptr ? node->source().begin.line : 1, error.what()));
    }
  }

  template <typename Action>
  void at(std::string_view key, Action action) const {
    at(root_.at_path(key).node(), action);
  }

  void check_version() {
    read_keys_.emplace_back("version");
    at("version", [&] {
      const auto version = root_["version"].value<std::int64_t>();
      if (!version) throw InputError(fmt::format("a scene starts with 'version = {}'", scene_format_version));
      if (*version != scene_format_version) {
        throw InputError(fmt::format("this is a version {} scene, and this Substep reads version {}", *version,
                                     scene_format_version));
      }
    });
  }

  std::optional<std::string> text(const std::string& key) {
    read_keys_.push_back(key);
    const auto node = root_.at_path(key);
    if (node && !node.is_string()) at(key, [&] { throw InputError(key + " must be text in quotes"); });
    return node.value<std::string>();
  }

  // NOLINTNEXTLINE(misc-no-recursion): the TOML parser limits how deep tables nest.
  void read_parameters(const toml::table& table, const std::string& prefix) {
    for (const auto& entry : table) {
      const std::string key = prefix + std::string(entry.first.str());
      const toml::node& node = entry.second;
      if (node.is_table()) {
        read_parameters(*node.as_table(), key + ".");
      } else if (std::find(read_keys_.begin(), read_keys_.end(), key) == read_keys_.end()) {
        at(&node, [&] { set(key, node); });
      }
    }
  }

  void set(const std::string& key, const toml::node& node) {
    if (const std::optional<double> number = node.value<double>(); number && node.is_number()) {
      scene_.parameters.set(key, *number);
    } else {
      scene_.parameters.set(key, node.value<std::string>().value_or("a value of another kind"));
    }
  }

  std::string origin_;
  toml::table root_;
  std::vector<std::string> read_keys_;
  Scene scene_;
};

}  // namespace

std::vector<std::string> built_in_scenes() {
  std::vector<std::string> names;
  for (const std::string_view path : sim_files::paths()) {
    if (path.starts_with(scene_folder)) names.push_back(std::filesystem::path(path).stem().string());
  }
  return names;
}

Scene parse_scene(std::string_view text, const std::string& origin) {
  return SceneReader(text, origin).read();
}

Scene load_scene(const std::string& name_or_path) {
  const std::vector<std::string> names = built_in_scenes();
  if (std::find(names.begin(), names.end(), name_or_path) != names.end()) {
    const std::string path = fmt::format("{}{}.toml", scene_folder, name_or_path);
    return parse_scene(sim_files::read(path), path);
  }
  if (name_or_path.find_first_of("./") == std::string::npos) {
    throw InputError(fmt::format("unknown scene '{}'{}", excerpt(name_or_path), suggestion(name_or_path, names)));
  }
  return parse_scene(read_text_file(name_or_path, largest_scene_file), name_or_path);
}

}  // namespace substep::sim
