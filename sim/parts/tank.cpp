#include "parts/tank.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "core/shared_types.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

namespace substep::sim {
namespace shared {
#define OBSTACLES most_obstacles
#include "walls/layout.cl"
#undef OBSTACLES
}  // namespace shared

namespace {

cl_mem upload_shapes(KernelDevice& device, const std::vector<Obstacle>& obstacles) {
  std::vector<double> values;
  for (const Obstacle& obstacle : obstacles) {
    const Reals shape = reals(shared::Obstacle{.axes = {obstacle.axes[0], obstacle.axes[1], obstacle.axes[2]},
                                               .size = {obstacle.size, static_cast<double>(obstacle.shape)}});
    values.insert(values.end(), shape.values.begin(), shape.values.end());
  }
  return values.empty() ? nullptr : device.upload_reals(values);
}

}  // namespace

std::optional<std::string> TankSettings::blame_time_step(double stable) const {
  if (!dt || *dt <= stable) return std::nullopt;
  return fmt::format("most likely dt is past the stable limit, at {:.3g} times the automatic {:.3g} s; set dt=auto",
                     *dt / stable, stable);
}

void TankSettings::check_inside(const Particles& particles) const {
  const Box tank = box.checked();
  for (const Particle& particle : particles) {
    const glm::dvec3 p = particle.position;
    if (glm::all(glm::greaterThanEqual(p, tank.low)) && glm::all(glm::lessThanEqual(p, tank.high))) continue;
    throw InputError(fmt::format(
        "particle {}, at ({:.4g}, {:.4g}, {:.4g}), is outside the tank; set box.low and box.high to hold them all",
        with_commas(static_cast<std::uint64_t>(&particle - particles.data()) + 1), p.x, p.y, p.z));
  }
}

std::vector<std::string> doubts_about_room(const Particles& particles, const Parameters& parameters,
                                           double least_spacing) {
  std::vector<std::string> doubts;
  for (const Obstacle& obstacle : obstacles_of(parameters)) {
    const auto inside = [&](const Particle& particle) { return !obstacle.clear_of(particle.position, 0.0); };
    const auto first = std::find_if(particles.begin(), particles.end(), inside);
    if (first == particles.end()) continue;
    doubts.push_back(fmt::format(
        "{0} of {1} particles start inside the obstacle '{2}', which will throw them out at high speed. The first is "
        "particle {3}, at ({4:.4g}, {5:.4g}, {6:.4g}); remove them, or set obstacles.{2}.centre elsewhere",
        with_commas(static_cast<std::uint64_t>(std::count_if(first, particles.end(), inside))),
        with_commas(particles.size()), obstacle.name,
        with_commas(static_cast<std::uint64_t>(first - particles.begin()) + 1), first->position.x, first->position.y,
        first->position.z));
  }
  if (const double spacing = typical_spacing(particles); spacing > 0.0 && spacing < least_spacing) {
    doubts.push_back(fmt::format(
        "the particles are about {:.2g} m apart, too close for the size that their masses give them, and will fly "
        "apart; check their units and the scene's density, or leave the masses out",
        spacing));
  }
  return doubts;
}

Tank::Tank(SimulationCore& core, const Parameters& parameters)
    : core_(core),
      box_(parameters.as<TankSettings>().box.checked()),
      obstacles_(obstacles_of(parameters)),
      shapes_(upload_shapes(core.device, obstacles_)),
      drags_(obstacles_.size()) {}

std::string Tank::options() const {
  return fmt::format("-DOBSTACLES={}", obstacles_.size());
}

void Tank::configure(const TankSettings& settings) {
  const double tilt = glm::radians(settings.tilt);
  gravity_ = settings.gravity * glm::dvec3(std::sin(tilt), 0.0, -std::cos(tilt));
}

Pass Tank::with_walls(const Kernel& kernel, Pass pass) const {
  kernel.set({{"obstacles", shapes_}});
  const auto place_walls = [this, kernel](cl_command_queue /*queue*/, const Slice& slice) {
    kernel.set({{"walls", walls_at(core_.clock().time_at(slice.step))}});
  };
  return before_each_launch(place_walls, std::move(pass));
}

Reals Tank::walls_at(double time) const {
  const glm::dvec3 origin = core_.placement().origin;
  shared::Walls walls{.low = box_.low - origin, .high = box_.high - origin, .gravity = gravity_};
  for (std::size_t index = 0; index < obstacles_.size(); ++index) {
    walls.motion[index] = {.centre = obstacles_[index].centre_at(time) + drags_[index].shift_at(time) - origin,
                           .velocity = obstacles_[index].velocity_at(time) + drags_[index].velocity_at(time)};
  }
  // The kernel's struct has room only for the obstacles that there are.
  Reals used = reals(walls);
  used.values.resize(used.values.size() -
                     (most_obstacles - obstacles_.size()) * sizeof(shared::ObstacleMotion) / sizeof(double));
  return used;
}

void Tank::describe(Appearance& appearance) const {
  appearance.scales.front().unit = "m/s";
  appearance.box = box_;
  appearance.walled = true;
}

double Tank::typical_pressure(const TankSettings& settings, double density) const {
  const double pressure = density * settings.gravity_for_scales() * box_.size().z / 2.0;
  return parse_number(fmt::format("{:.2g}", pressure)).value_or(pressure);
}

void Tank::drag(std::size_t obstacle, glm::dvec3 place, double speed, double time) {
  if (obstacle >= obstacles_.size()) return;
  const glm::dvec3 home = obstacles_[obstacle].centre;
  const glm::dvec3 from = drags_[obstacle].shift_at(time);
  const glm::dvec3 to = glm::clamp(place, glm::min(box_.low, home), glm::max(box_.high, home)) - home;
  const std::lock_guard lock(drags_mutex_);
  drags_[obstacle] = {.from = from, .to = to, .start = time, .end = time + glm::distance(from, to) / speed};
}

std::vector<Obstacle> Tank::obstacles_at(double time) const {
  std::vector<Obstacle> moved = obstacles_;
  const std::lock_guard lock(drags_mutex_);
  for (std::size_t index = 0; index < moved.size(); ++index) moved[index].centre += drags_[index].shift_at(time);
  return moved;
}

std::string Tank::save_drags() const {
  const bool dragged = std::any_of(drags_.begin(), drags_.end(), [](const Drag& drag) { return drag.end > 0.0; });
  return dragged ? std::string(bytes_of(drags_)) : "";
}

void Tank::restore_drags(std::string_view saved) {
  const std::lock_guard lock(drags_mutex_);
  const bool fits = saved.size() == bytes_of(drags_).size();
  for (std::size_t index = 0; index < drags_.size(); ++index) {
    drags_[index] = fits ? read_number<Drag>(&saved[index * sizeof(Drag)], std::endian::native) : Drag{};
  }
}

glm::dvec3 Tank::Drag::shift_at(double time) const {
  return time >= end ? to : from + velocity_at(start) * std::max(time - start, 0.0);
}

glm::dvec3 Tank::Drag::velocity_at(double time) const {
  return time >= start && time < end ? (to - from) / (end - start) : glm::dvec3();
}

}  // namespace substep::sim
