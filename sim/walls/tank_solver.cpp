#include "walls/tank_solver.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

namespace substep::sim {
namespace {

void append(std::vector<double>& values, glm::dvec3 vector, double w = 0.0) {
  values.insert(values.end(), {vector.x, vector.y, vector.z, w});
}

}  // namespace

TankSolver::TankSolver(ParticleStore& store, const Parameters& parameters, Kernels kernels)
    : GridSolver(store,
                 [&] {
                   kernels.files.insert(kernels.files.begin(), "walls/walls.cl");
                   kernels.defines += fmt::format(" -DOBSTACLES={}", obstacles_of(parameters).size());
                   return kernels;
                 }()),
      box_(box_of(parameters)),
      obstacles_(obstacles_of(parameters)),
      glides_(obstacles_.size()) {
  std::vector<double> shapes;
  for (const Obstacle& obstacle : obstacles_) {
    for (int axis = 0; axis < 3; ++axis) append(shapes, obstacle.axes[axis]);
    append(shapes, obstacle.size, static_cast<double>(obstacle.shape));
  }
  if (!shapes.empty()) {
    const std::vector<std::byte> bytes = store.real().encode(shapes);
    shapes_ = store.allocate_bytes(bytes.size());
    store.side_queue().enqueueWriteBuffer(shapes_, CL_TRUE, 0, bytes.size(), bytes.data());
  }
  move.setArg(first_move_argument + 1, shapes_);
}

void TankSolver::prepare_tank(const Parameters& parameters, double reach, Fineness fineness) {
  const double tilt = glm::radians(parameters.number("gravity.tilt"));
  gravity_ = parameters.number("gravity.acceleration") * glm::dvec3(std::sin(tilt), 0.0, -std::cos(tilt));
  configure_grid(box_, reach, fineness);
}

void TankSolver::before_move(std::uint64_t step) {
  const glm::dvec3 origin = store().placement().origin;
  const double time = clock().time_at(step);
  std::vector<double> walls;
  append(walls, box_.low - origin);
  append(walls, box_.high - origin);
  append(walls, gravity_);
  for (std::size_t index = 0; index < obstacles_.size(); ++index) {
    append(walls, obstacles_[index].centre_at(time) + glides_[index].shift_at(time) - origin);
    append(walls, obstacles_[index].velocity_at(time) + glides_[index].velocity_at(time));
  }
  append(walls, {});
  store().real().set_argument(move, first_move_argument, walls);
}

std::string TankSolver::host_state() const {
  const bool dragged = std::any_of(glides_.begin(), glides_.end(), [](const Glide& glide) { return glide.end > 0.0; });
  return dragged ? std::string(bytes_of(glides_)) : "";
}

void TankSolver::take_up(std::string_view host_state) {
  GridSolver::take_up(host_state);
  const std::lock_guard lock(glides_mutex_);
  const bool fits = host_state.size() == bytes_of(glides_).size();
  for (std::size_t index = 0; index < glides_.size(); ++index) {
    glides_[index] = fits ? read_number<Glide>(&host_state[index * sizeof(Glide)], std::endian::native) : Glide{};
  }
}

void TankSolver::drag(std::size_t obstacle, glm::dvec3 place, double speed, std::uint64_t step) {
  if (obstacle >= obstacles_.size()) return;
  const glm::dvec3 home = obstacles_[obstacle].centre;
  const double now = clock().time_at(step);
  const glm::dvec3 from = glides_[obstacle].shift_at(now);
  const glm::dvec3 to = glm::clamp(place, glm::min(box_.low, home), glm::max(box_.high, home)) - home;
  const std::lock_guard lock(glides_mutex_);
  glides_[obstacle] = {.from = from, .to = to, .start = now, .end = now + glm::distance(from, to) / speed};
}

std::vector<Obstacle> TankSolver::obstacles_at(double time) const {
  std::vector<Obstacle> moved = obstacles_;
  const std::lock_guard lock(glides_mutex_);
  for (std::size_t index = 0; index < moved.size(); ++index) moved[index].centre += glides_[index].shift_at(time);
  return moved;
}

Appearance TankSolver::tank_appearance(const Parameters& parameters) const {
  Appearance appearance = plain_appearance(store().placement(), parameters);
  appearance.gauges.front().unit = "m/s";
  appearance.box = box_;
  appearance.walled = true;
  return appearance;
}

double TankSolver::typical_pressure(const Parameters& parameters, double density) const {
  const double pressure = density * std::max(parameters.number("gravity.acceleration"), 1.0) * box_.size().z / 2.0;
  return parse_number(fmt::format("{:.2g}", pressure)).value_or(pressure);
}

std::vector<Diagnostic> TankSolver::motion_diagnostics(const Tally& tally) {
  return {{.key = "kinetic_energy",
           .label = "Kinetic energy",
           .help = "Of motion in a line, in joules.",
           .value = tally[0]},
          {.key = "top_speed", .label = "Top speed", .help = "Of the fastest particle, in m/s.", .value = tally[4]}};
}

std::optional<std::string> TankSolver::blame_time_step(const Parameters& parameters, double stable) {
  if (parameters.number("dt") <= stable) return std::nullopt;
  return fmt::format("most likely dt is past the stable limit, at {:.3g} times the automatic {:.3g} s; set dt=auto",
                     parameters.number("dt") / stable, stable);
}

std::vector<ParameterSpec> tank_parameters(std::vector<ParameterSpec> specs) {
  specs.push_back({.key = "dt",
                   .help = "The fixed time step; auto keeps it stable",
                   .unit = "s",
                   .min = 1e-30,
                   .max = 1e30,
                   .words = {"auto"}});
  specs.push_back({.key = "gravity.acceleration",
                   .help = "The strength of gravity",
                   .unit = "m/s^2",
                   .value = 9.81,
                   .max = 1e4,
                   .slider_max = 20.0});
  specs.push_back({.key = "gravity.tilt",
                   .help = "Turns gravity from down towards x",
                   .unit = "degrees",
                   .min = -360.0,
                   .max = 360.0,
                   .slider_min = -180.0,
                   .slider_max = 180.0});
  add_box(specs, "box", "the tank", {.low = {0, 0, 0}, .high = {1, 1, 1}});
  return with_defaults(std::move(specs), {{"pacing", "realtime"}, {"look.top_speed", "2"}});
}

void check_inside_box(const Particles& particles, const Parameters& parameters) {
  const Box box = box_of(parameters);
  for (const Particle& particle : particles) {
    const glm::dvec3 p = particle.position;
    if (glm::all(glm::greaterThanEqual(p, box.low)) && glm::all(glm::lessThanEqual(p, box.high))) continue;
    throw InputError(fmt::format(
        "particle {}, at ({:.4g}, {:.4g}, {:.4g}), is outside the tank; set box.low and box.high to hold them all",
        with_commas(static_cast<std::uint64_t>(&particle - particles.data()) + 1), p.x, p.y, p.z));
  }
}

}  // namespace substep::sim
