#include "simulation/tank_tables.hpp"

#include "base/text.hpp"
#include "io/mesh_file.hpp"
#include "scene/box_settings.hpp"
#include "scene/flow_settings.hpp"
#include "scene/obstacle.hpp"
#include "scene/scene_document.hpp"
#include "scene/sources/source.hpp"
#include "sim_files.hpp"

#include <substep/error.hpp>
#include <substep/sim/solver.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

// Of the tank's sides, at most, for a dropped mesh that has to be fitted in.
constexpr double fitted_share = 0.6;

bool plain_in_a_name(unsigned char c) {
  return c == '-' || c == '_' || (c < 0x80 && std::isalnum(c) != 0);
}

void for_each_table(const SceneDocument& document, const std::string& kind, std::size_t limit,
                    const std::function<void(const std::string& name, const toml::node& table)>& declare) {
  std::size_t count = 0;
  for (const auto& entry : document.entries(kind)) {
    document.at(entry.second, [&] {
      if (entry.first.empty() || !std::ranges::all_of(entry.first, plain_in_a_name)) {
        throw InputError(fmt::format("a name under [{}] takes letters, digits, - and _", kind));
      }
      if (++count > limit) throw InputError(fmt::format("the limit is {} {}", limit, kind));
    });
    declare(entry.first, *entry.second);
  }
}

std::shared_ptr<const Mesh> read_mesh(const std::filesystem::path& file, Scene& scene) {
  for (const auto& [table, use] : scene.meshes) {
    if (use.file == file && use.mesh) return use.mesh;
  }
  if (!file.generic_string().starts_with(built_in_mark)) {
    scene.files.push_back(file);
    return load_mesh(file);
  }
  const std::string path = file.generic_string().substr(built_in_mark.size());
  const auto paths = sim_files::paths();
  if (std::ranges::find(paths, path) == paths.end())
    throw InputError("there is no " + printable(file.generic_string()));
  return parse_mesh(sim_files::read(path), file);
}

const Mesh* take_mesh(SceneDocument& document, const std::string& table, bool read, Scene& scene) {
  const std::optional<std::string> file = document.text(table + ".file");
  MeshUse use{.file = document.locate(file.value_or(""))};
  document.at(file ? table + ".file" : table, [&] {
    if (!file) throw InputError(fmt::format(R"([{}] needs a file, such as file = "hull.stl")", table));
    if (read) use.mesh = read_mesh(use.file, scene);
  });
  return (scene.meshes[table] = use).mesh.get();
}

// One number is the longest side, and the mesh keeps its proportions.
void take_single_size(SceneDocument& document, const std::string& table, const Mesh* mesh, Parameters& parameters) {
  const std::string key = table + ".size";
  if (mesh == nullptr || !document.holds_number(key)) return;
  const toml::node* node = document.take(key);
  const glm::dvec3 sides = mesh->bounds().size();
  document.at(node, [&] { parameters.set_vector(key, from_glm(sides * (node->value_or(0.0) / largest_of(sides)))); });
}

}  // namespace

void declare_tank_tables(SceneDocument& document, bool read_meshes, Scene& scene) {
  const SolverKind& solver = find_solver(scene.solver);
  if (scene.source == "mesh") {
    const Mesh* mesh = take_mesh(document, "mesh", read_meshes, scene);
    scene.parameters.declare(mesh_source_parameters(mesh));
    take_single_size(document, "mesh", mesh, scene.parameters);
  }
  if (solver.takes_obstacles) {
    for_each_table(document, "obstacles", solver.most_obstacles, [&](const std::string& name, const toml::node& node) {
      const std::string shape = node.at_path("shape").value_or(std::string());
      const Mesh* mesh = shape == "mesh" ? take_mesh(document, "obstacles." + name, read_meshes, scene) : nullptr;
      document.at(&node, [&] { scene.parameters.declare(obstacle_parameters(name, shape, mesh)); });
      take_single_size(document, "obstacles." + name, mesh, scene.parameters);
    });
  }
  for (const std::string kind : {"emitters", "drains"}) {
    for_each_table(document, kind, most_emitters, [&](const std::string& name, const toml::node& node) {
      document.at(&node, [&] {
        if (!solver.takes_emitters) throw InputError(kind + R"( need solver = "liquid" or "granular")");
      });
      scene.parameters.declare(kind == "emitters" ? emitter_parameters(name) : drain_parameters(name));
    });
  }
}

void start_empty_if_sourceless(Scene& scene) {
  Parameters& parameters = scene.parameters;
  if (!scene.source.empty() || !scene.listing.empty() || parameters.find("particles.spare") == nullptr) return;
  const BoxSettings tank = solver_box(parameters).value();
  scene.source = "block";
  parameters.declare(find_source(scene.source).parameters);
  parameters.set_vector("block.low", from_glm(tank.low));
  parameters.set_vector("block.high", {tank.high.x, tank.high.y, std::lerp(tank.low.z, tank.high.z, 0.25)});
  parameters.set("particles.spare", 1.0);
}

std::string add_mesh_obstacle(Scene& scene, const std::filesystem::path& file) {
  const SolverKind& solver = find_solver(scene.solver);
  if (!solver.takes_obstacles) {
    throw InputError(fmt::format("{} is a mesh, and '{}' has no tank to put it in; open a scene such as flood first",
                                 printable(file.filename().string()), scene.name));
  }
  if (names_of_tables(scene.parameters, "obstacles", "shape").size() >= solver.most_obstacles) {
    throw InputError(fmt::format("the scene already has {} obstacles, which is the limit", solver.most_obstacles));
  }
  std::string stem = file.stem().string();
  std::erase_if(stem, [](unsigned char c) { return !plain_in_a_name(c); });
  if (stem.empty()) stem = "mesh";
  std::string name = stem;
  for (int number = 2; scene.parameters.find(fmt::format("obstacles.{}.shape", name)) != nullptr; ++number) {
    name = fmt::format("{}-{}", stem, number);
  }

  const std::string table = "obstacles." + name;
  const Mesh& mesh = *(scene.meshes[table] = {file, load_mesh(file)}).mesh;
  scene.parameters.declare(obstacle_parameters(name, "mesh", &mesh));
  const Box tank = solver_box(scene.parameters).value().checked();
  const glm::dvec3 middle = (mesh.bounds().low + mesh.bounds().high) / 2.0;
  const double share = largest_of(mesh.bounds().size() / tank.size());
  if (middle == glm::clamp(middle, tank.low, tank.high) && share < 2.0 && share > 0.02) {
    return fmt::format("the mesh '{}' is where its file puts it", name);
  }
  const glm::dvec3 sides = mesh.bounds().size() * (fitted_share / share);
  const glm::dvec3 centre = (tank.low + tank.high) / 2.0;
  scene.parameters.set_vector(table + ".size", from_glm(sides));
  scene.parameters.set_vector(table + ".centre", {centre.x, centre.y, tank.low.z + sides.z / 2.0});
  return fmt::format("the mesh '{}' does not lie in the tank, so it is scaled by {:.3g} and stands in the middle", name,
                     fitted_share / share);
}

}  // namespace substep::sim
