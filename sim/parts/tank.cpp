#include "parts/tank.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "core/reals.hpp"
#include "core/shared_types.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

namespace substep::sim {
namespace shared {
#define OBSTACLES 8  // SolverKind::most_obstacles, for the solvers that use with_walls().
#include "walls/layout.cl"
#undef OBSTACLES
}  // namespace shared

namespace {

// The mouse says where it is in every frame. A free body stays held for this long after the last time, in seconds.
constexpr double grip_lasts = 0.25;

cl_mem upload_shapes(KernelDevice& device, const std::vector<Obstacle>& obstacles) {
  const auto whole_blocks = [](std::size_t reals) {
    return divide_up<std::size_t>(reals, SAMPLE_BLOCK) * SAMPLE_BLOCK;
  };
  const std::size_t first_sample = whole_blocks(obstacles.size() * sizeof(shared::Obstacle) / sizeof(double));
  std::vector<double> values;
  std::vector<double> samples;
  std::map<const DistanceField*, std::size_t> blocks;
  for (const Obstacle& obstacle : obstacles) {
    shared::Obstacle shape{.axes = {obstacle.axes[0], obstacle.axes[1], obstacle.axes[2]},
                           .size = {obstacle.size, static_cast<double>(obstacle.shape)},
                           .spin = obstacle.spin};
    if (const DistanceField* field = obstacle.field.get()) {
      if (blocks.emplace(field, (first_sample + samples.size()) / SAMPLE_BLOCK).second) {
        samples.insert(samples.end(), field->samples().begin(), field->samples().end());
        samples.resize(whole_blocks(samples.size()));
      }
      shape.spin.w = static_cast<double>(blocks.at(field));
      shape.lattice = {field->counts(), field->spacing()};
    }
    append_struct(values, shape);
  }
  values.resize(first_sample);
  values.insert(values.end(), samples.begin(), samples.end());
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

Tank::Tank(SimulationCore& core, const Scene& scene, std::vector<Obstacle> solids)
    : core_(core),
      box_(scene.parameters.as<TankSettings>().box.checked()),
      obstacles_(obstacles_of(scene)),
      solids_(std::move(solids)),
      shapes_(upload_shapes(core.device, solids_)),
      drags_(obstacles_.size()) {
  for (const Obstacle& obstacle : obstacles_) {
    if (!obstacle.density || find_solver(scene.solver).takes_free_bodies) continue;
    throw InputError(fmt::format(R"(obstacles.{}.density makes a free body, and only solver = "liquid" moves those)",
                                 obstacle.name));
  }
}

std::string Tank::options() const {
  std::uint64_t spinning = 0;
  for (std::size_t index = 0; index < obstacles_.size(); ++index) {
    if (obstacles_[index].spin != glm::dvec3()) spinning |= std::uint64_t{1} << index;
  }
  const bool meshes =
      std::ranges::any_of(obstacles_, [](const Obstacle& obstacle) { return obstacle.field != nullptr; });
  return fmt::format("-DOBSTACLES={} -DMESHES={:d} -DSPINNING={}ul", obstacles_.size(), meshes, spinning);
}

glm::dvec3 Tank::centre_at(std::size_t obstacle, double time) const {
  return obstacles_[obstacle].centre_at(time) + drags_[obstacle].shift_at(time);
}

bool Tank::is_driven(std::size_t obstacle) const {
  return obstacles_[obstacle].travel != glm::dvec3() || obstacles_[obstacle].spin != glm::dvec3() ||
         drags_[obstacle].end > 0.0;
}

std::optional<glm::dvec4> Tank::grip_at(std::size_t obstacle, double time) const {
  const Drag& drag = drags_[obstacle];
  return time < drag.end ? std::optional(glm::dvec4(drag.to, drag.from.x)) : std::nullopt;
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
    const double half_angle = glm::length(obstacles_[index].spin) * time / 2.0;
    walls.motion[index] = {
        .centre = {centre_at(index, time) - origin, std::cos(half_angle)},
        .velocity = {obstacles_[index].velocity_at(time) + drags_[index].velocity_at(time), std::sin(half_angle)}};
  }
  // The kernel's struct has room only for the obstacles that there are.
  Reals used = reals(walls);
  const std::size_t unused = std::size(walls.motion) - std::max<std::size_t>(obstacles_.size(), 1);
  used.values.resize(used.values.size() - unused * sizeof(shared::ObstacleMotion) / sizeof(double));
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
  const std::lock_guard lock(drags_mutex_);
  if (obstacles_[obstacle].density) {
    drags_[obstacle] = {
        .from = {speed, 0.0, 0.0}, .to = glm::clamp(place, box_.low, box_.high), .end = time + grip_lasts};
    return;
  }
  const glm::dvec3 home = obstacles_[obstacle].centre;
  const glm::dvec3 from = drags_[obstacle].shift_at(time);
  const glm::dvec3 to = glm::clamp(place, glm::min(box_.low, home), glm::max(box_.high, home)) - home;
  drags_[obstacle] = {.from = from, .to = to, .start = time, .end = time + glm::distance(from, to) / speed};
}

std::vector<Obstacle> Tank::obstacles_at(double time) const {
  std::vector<Obstacle> moved = obstacles_;
  const std::vector<MeasuredBody> measured = measure_ ? measure_(time) : std::vector<MeasuredBody>();
  const std::lock_guard lock(drags_mutex_);
  for (std::size_t index = 0; index < moved.size(); ++index) {
    if (!moved[index].density) {
      moved[index].centre += drags_[index].shift_at(time);
    } else if (!measured.empty()) {
      moved[index].centre = measured[index].centre;
      moved[index].axes = measured[index].axes;
    }
  }
  return moved;
}

std::vector<BodyReading> Tank::readings_at(double time) const {
  const std::vector<MeasuredBody> measured = measure_ ? measure_(time) : std::vector<MeasuredBody>();
  const std::vector<Obstacle> moved = obstacles_at(time);
  std::vector<BodyReading> readings;
  const std::lock_guard lock(drags_mutex_);
  for (std::size_t index = 0; index < moved.size(); ++index) {
    const Obstacle& obstacle = moved[index];
    const glm::dvec3 free_velocity = measured.empty() ? glm::dvec3() : measured[index].velocity;
    readings.push_back(
        {.name = obstacle.name,
         .centre = from_glm(obstacle.centre_at(time)),
         .velocity =
             from_glm(obstacle.density ? free_velocity : obstacle.velocity_at(time) + drags_[index].velocity_at(time)),
         .force = measured.empty() ? std::nullopt : std::optional(from_glm(measured[index].force))});
  }
  return readings;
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
