#include "solvers/gravity/units.hpp"

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "scene/common_settings.hpp"
#include "scene/newton_settings.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace substep::sim {
namespace {

// Bound systems move within a few times of their circular speed, and a cold collapse starts at a tenth of it.
constexpr double absurd_speed_ratio = 30.0;
constexpr double fitting_speed_ratio = 4.0;
// Steps to cross the system. Fewer cannot follow an orbit, and more take hours to show any motion.
constexpr double fewest_crossing_steps = 5.0;
constexpr double most_crossing_steps = 1e7;
// What the built-in scenes use, roughly.
constexpr double advised_crossing_steps = 1000.0;
constexpr double advised_softening_share = 0.001;

struct UnitSystem {
  const char* name;
  double constant;
};
constexpr std::array<UnitSystem, 8> unit_systems{{{"SI units", 6.6743e-11},
                                                  {"km, kg and seconds", 6.6743e-20},
                                                  {"cm, grams and seconds", 6.6743e-8},
                                                  {"AU, solar masses and days", 2.9591e-4},
                                                  {"AU, solar masses and years", 39.477},
                                                  {"pc, solar masses and km/s", 4.3009e-3},
                                                  {"kpc, solar masses and km/s", 4.3009e-6},
                                                  {"kpc, 1e10 solar masses and km/s", 43009.0}}};

/// Medians, so that a heavy sun at rest or one far comet does not decide.
struct SystemScales {
  double mass = 0.0;
  double radius = 0.0;  ///< From the centre of mass.
  double speed = 0.0;   ///< Likewise.

  [[nodiscard]] double circular_speed(double constant) const { return std::sqrt(constant * mass / radius); }
  /// How many times faster or slower than a circular orbit the bodies move.
  [[nodiscard]] double misfit(double constant) const {
    return std::max(speed / circular_speed(constant), circular_speed(constant) / speed);
  }
  [[nodiscard]] double crossing_time(double constant) const {
    return radius / std::max(speed, circular_speed(constant));
  }
};

SystemScales scales_of(const Particles& bodies) {
  SystemScales scales;
  for (const Particle& body : bodies) scales.mass += body.mass;
  if (!(scales.mass > 0.0 && std::isfinite(scales.mass))) return {};
  Particle centre;
  for (const Particle& body : bodies) {
    centre.position += body.mass / scales.mass * body.position;
    centre.velocity += body.mass / scales.mass * body.velocity;
  }
  std::vector<double> radii;
  std::vector<double> speeds;
  constexpr std::size_t enough_samples = 10'000;
  for (std::size_t index = 0; index < bodies.size(); index += bodies.size() / enough_samples + 1) {
    radii.push_back(glm::distance(bodies[index].position, centre.position));
    speeds.push_back(glm::distance(bodies[index].velocity, centre.velocity));
  }
  scales.radius = percentile(std::move(radii), 0.5);
  scales.speed = percentile(std::move(speeds), 0.5);
  // What is left of one common velocity is rounding.
  if (scales.speed < 1e-9 * glm::length(centre.velocity)) scales.speed = 0.0;
  return scales;
}

struct Misfits {
  std::vector<std::string> findings;
  std::vector<std::string> settings;
};

// Returns the constant that the rest of the advice should suit.
double check_constant(const SystemScales& scales, double constant, bool has_masses, Misfits& misfits) {
  if (scales.speed == 0.0 || scales.misfit(constant) < absurd_speed_ratio) return constant;
  misfits.findings.push_back(fmt::format(
      "they move at about {:.2g}, where gravity.constant = {:g} makes orbits of {:.2g}{}", scales.speed, constant,
      scales.circular_speed(constant), has_masses ? "" : " from the total mass of 1 that they were given"));
  const UnitSystem& nearest = *std::min_element(unit_systems.begin(), unit_systems.end(), [&](auto a, auto b) {
    return scales.misfit(a.constant) < scales.misfit(b.constant);
  });
  const bool known = has_masses && scales.misfit(nearest.constant) < fitting_speed_ratio;
  if (known) misfits.findings.back() += fmt::format(", so they may be in {}", nearest.name);
  const double fitting = known ? nearest.constant : scales.speed * scales.speed * scales.radius / scales.mass;
  misfits.settings.push_back(fmt::format("gravity.constant={:.5g}", fitting));
  return fitting;
}

}  // namespace

std::vector<std::string> doubts_about_units(const Particles& bodies, const Scene& scene) {
  const auto newton = scene.parameters.as<NewtonSettings>();
  const SystemScales scales = scales_of(bodies);
  // Points with neither masses nor speeds are a scan, which has no dynamics to get wrong.
  if (newton.constant == 0.0 || !(scales.radius > 0.0) || (!scene.has_masses && scales.speed == 0.0)) return {};

  Misfits misfits;
  const double crossing = scales.crossing_time(check_constant(scales, newton.constant, scene.has_masses, misfits));
  const bool other_units = !misfits.findings.empty();
  const double dt = std::abs(scene.parameters.at("dt").value);
  const bool bad_step = crossing < fewest_crossing_steps * dt || crossing > most_crossing_steps * dt;
  if (bad_step)
    misfits.findings.push_back(
        fmt::format("they take about {:.2g} to cross their system, and dt = {:g}", crossing, dt));
  if (bad_step || other_units) misfits.settings.push_back(fmt::format("dt={:.1g}", crossing / advised_crossing_steps));
  const bool too_soft = newton.softening > 2.0 * scales.radius;
  if (too_soft) {
    misfits.findings.push_back(
        fmt::format("they lie about {:.2g} from their centre, well within gravity.softening = {:g}", scales.radius,
                    newton.softening));
  }
  if (too_soft || other_units) {
    misfits.settings.push_back(fmt::format("gravity.softening={:.1g}", advised_softening_share * scales.radius));
  }
  if (misfits.findings.empty()) return {};
  return {fmt::format("the bodies do not suit the scene's units: {}. Try --set {}", join(misfits.findings, "; "),
                      join(misfits.settings, " "))};
}

}  // namespace substep::sim
