#include "scene/sources/galaxy_model.hpp"

#include <algorithm>
#include <numbers>

namespace substep::sim {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double table_step = 0.1;

double disc_mass_within(double radius) {
  const auto untruncated = [](double r) { return 1.0 - (1.0 + r) * std::exp(-r); };
  return untruncated(std::min(radius, GalaxyModel::disc_edge)) / untruncated(GalaxyModel::disc_edge);
}

double surface_density(double radius) {
  return std::exp(-radius) / (2.0 * pi);
}

// Summed ring by ring. The disc's thickness acts like more softening.
double disc_pull(double radius, double softening) {
  constexpr int rings = 250;
  constexpr int sectors = 160;
  constexpr double width = GalaxyModel::disc_edge / rings;
  const double softening2 = softening * softening + GalaxyModel::disc_height * GalaxyModel::disc_height;
  double pull = 0.0;
  for (int sector = 0; sector < sectors; ++sector) {
    const double cosine = std::cos(pi * (sector + 0.5) / sectors);
    for (int ring = 0; ring < rings; ++ring) {
      const double r = (ring + 0.5) * width;
      const double distance2 = radius * radius + r * r - 2.0 * radius * r * cosine + softening2;
      pull += surface_density(r) * r * (radius - r * cosine) / (distance2 * std::sqrt(distance2));
    }
  }
  return pull * width * 2.0 * pi / sectors / (1.0 - (1.0 + GalaxyModel::disc_edge) * std::exp(-GalaxyModel::disc_edge));
}

GalaxyModel::Spheroid spheroid(double mass, double scale, double edge) {
  const double share = PlummerModel{.mass = 1.0, .scale = scale}.mass_within(edge);
  return {.model = {.mass = mass / share, .scale = scale}, .edge = edge};
}

}  // namespace

GalaxyModel::GalaxyModel(double bulge_mass, double halo_mass, double softening)
    : bulge_(spheroid(bulge_mass, 0.35, 2.5)), halo_(spheroid(halo_mass, 3.2, 14.0)), softening_(softening) {
  for (int row = 0; row * table_step < disc_edge + 1.0; ++row) {
    disc_speed2_.push_back(row * table_step * disc_pull(row * table_step, softening));
  }
}

double GalaxyModel::spheroid_pull(double radius) const {
  double pull = 0.0;
  for (const Spheroid& part : {bulge_, halo_}) {
    const PlummerModel softened{.mass = part.model.mass, .scale = std::hypot(part.model.scale, 1.5 * softening_)};
    pull += softened.mass_within(std::min(radius, part.edge)) / (radius * radius);
  }
  return pull;
}

double GalaxyModel::circular_speed2(double radius) const {
  const double place = radius / table_step;
  const auto row = std::min(static_cast<std::size_t>(place), disc_speed2_.size() - 2);
  const double disc = std::lerp(disc_speed2_[row], disc_speed2_[row + 1], place - static_cast<double>(row));
  return disc + radius * spheroid_pull(radius);
}

GalaxyModel::DiscMotion GalaxyModel::disc_motion(double radius, double toomre_q) const {
  const double speed2 = circular_speed2(radius);
  const double omega2 = speed2 / (radius * radius);
  const double slope = (circular_speed2(1.1 * radius) - circular_speed2(0.9 * radius)) / (0.2 * radius);
  const double kappa2 = std::clamp(slope / radius + 2.0 * omega2, omega2, 4.0 * omega2);

  const double radial = toomre_q * 3.36 * surface_density(radius) / std::sqrt(kappa2);
  const double ratio2 = kappa2 / (4.0 * omega2);
  const double asymmetric_drift = radial * radial * (1.0 - ratio2 - 2.0 * radius);
  // The sheet's own weight, which softening weakens, and the spheroids' pull towards the plane.
  const double own =
      pi * surface_density(radius) * disc_height * disc_height / std::hypot(disc_height, 1.5 * softening_);
  const double outside = pi * pi / 12.0 * disc_height * disc_height * spheroid_pull(radius) / radius;
  return {.rotation = std::sqrt(std::max(speed2 + asymmetric_drift, 0.0)),
          .radial = radial,
          .azimuthal = radial * std::sqrt(ratio2),
          .vertical = std::sqrt(own + outside)};
}

double GalaxyModel::dispersion(const Spheroid& spheroid, double radius) const {
  constexpr int shells = 64;
  const double ratio = std::pow(spheroid.edge / radius, 1.0 / shells);
  double pressure = 0.0;
  for (int shell = 0; shell < shells; ++shell) {
    const double r = radius * std::pow(ratio, shell + 0.5);
    const double pull = spheroid_pull(r) + disc_mass_within(r) * r / std::pow(std::hypot(r, softening_), 3);
    pressure += spheroid.model.density(r) * pull * r * std::log(ratio);
  }
  return std::sqrt(std::max(pressure, 0.0) / spheroid.model.density(radius));
}

}  // namespace substep::sim
