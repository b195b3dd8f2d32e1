#include "solvers/liquid/liquid_setup.hpp"

#include "parts/tank_checks.hpp"
#include "solvers/liquid/liquid_settings.hpp"

namespace substep::sim {
namespace {

// In cells. A wall of twice this closes a face on every way through it, and no particle reaches the grid on both sides.
constexpr double wall_half_thickness = 1.05;
constexpr double bulky_share = 0.2;  // Of the box around it. A closed mesh that fills less is taken for a shell.

}  // namespace

// A plate that is thinner than the cells would let liquid through, and so is thickened as a mesh's sheets are. A free
// body keeps its size, which its buoyancy depends on, unless it is a shell that floats by keeping the liquid out.
std::vector<Obstacle> liquid_solids(const Scene& scene, const CellGrid& grid) {
  const double half_thickness = wall_half_thickness * largest_of(grid.cell);
  std::vector<Obstacle> solids = obstacles_of(scene, half_thickness);
  const std::vector<Obstacle> as_drawn = obstacles_of(scene);
  for (std::size_t index = 0; index < solids.size(); ++index) {
    Obstacle& solid = solids[index];
    const bool bulky_mesh =
        solid.field && as_drawn[index].field->enclosed_volume() > bulky_share * product_of(2.0 * solid.size);
    if (solid.density && bulky_mesh) solid = as_drawn[index];
    if (solid.density || solid.field || solid.shape == Obstacle::Shape::sphere) continue;
    const glm::dvec3 reach = solid.reach();
    for (int axis = solid.shape == Obstacle::Shape::box ? 0 : 2; axis < 3; ++axis) {
      const bool plate = std::min(reach[(axis + 1) % 3], reach[(axis + 2) % 3]) > half_thickness;
      if (plate) solid.size[axis] = std::max(solid.size[axis], half_thickness);
    }
  }
  return solids;
}

void admit_liquid(Particles& particles, const Scene& scene, Masses masses) {
  const auto liquid = scene.parameters.as<LiquidSettings>();
  liquid.tank.check_inside(particles);
  give_equal_masses(particles, masses, liquid.density, "liquid");
}

std::vector<std::string> doubts_about_liquid(const Particles& particles, const Scene& scene) {
  constexpr double closest_share = 0.25;  // Of the spacing at rest. Nothing keeps two particles apart within a cell.
  const double spacing = std::cbrt(particles[0].mass / scene.parameters.as<LiquidSettings>().density);
  return doubts_about_room(particles, scene, closest_share * spacing);
}

// The grid covers the whole tank. Where the liquid's own volume is not known yet, it is taken to be an eighth of that.
MemoryNeed liquid_memory(const Scene& scene) {
  constexpr double padding = 1.2;
  const std::size_t real = bytes_per_real(scene.precision());
  double cells_per_particle = 1.0;
  if (scene.source == "block" && !scene.given_count()) {
    const Box block = scene.parameters.as<BoxSettings>(BoxDeclaration{.name = "block"}).checked();
    const double tank = scene.parameters.as<TankSettings>().box.checked().volume();
    cells_per_particle = std::min(padding * tank / block.volume() / std::pow(CellGrid::cell_side, 3), 1e6);
  }
  const auto cell_bytes =
      static_cast<double>(CellGrid::reals_per_cell * real + CellGrid::words_per_cell * sizeof(cl_uint));
  // The affine matrix, the pressure and the sorted position; two ids, a bin and a member.
  return {.bytes_per_particle =
              (9 + 1 + 4) * real + 5 * sizeof(cl_uint) + static_cast<std::size_t>(cells_per_particle * cell_bytes),
          .widest_array = std::max<std::size_t>(9, static_cast<std::size_t>(8.0 * cells_per_particle))};
}

}  // namespace substep::sim
