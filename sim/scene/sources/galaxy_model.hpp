#pragma once

#include "scene/sources/plummer_model.hpp"

#include <vector>

namespace substep::sim {

/// The smooth mass model of the galaxy, and the velocities that hold it in equilibrium under softened gravity, by the
/// moments of the collisionless Boltzmann equation (Hernquist 1993). G is 1.
class GalaxyModel {
 public:
  static constexpr double disc_edge = 5.0;
  static constexpr double disc_height = 0.08;

  /// A Plummer sphere, cut off at `edge`.
  struct Spheroid {
    PlummerModel model;
    double edge = 1.0;

    [[nodiscard]] double mass() const { return model.mass_within(edge); }
  };

  struct DiscMotion {
    double rotation = 0.0;  ///< The mean; the others are dispersions.
    double radial = 0.0;
    double azimuthal = 0.0;
    double vertical = 0.0;
  };

  GalaxyModel(double bulge_mass, double halo_mass, double softening);

  [[nodiscard]] const Spheroid& bulge() const { return bulge_; }
  [[nodiscard]] const Spheroid& halo() const { return halo_; }

  /// `toomre_q` is the radial dispersion over the least that keeps the disc from breaking into rings.
  [[nodiscard]] DiscMotion disc_motion(double radius, double toomre_q) const;
  /// The isotropic dispersion that holds `spheroid` up against the whole galaxy's pull.
  [[nodiscard]] double dispersion(const Spheroid& spheroid, double radius) const;

 private:
  [[nodiscard]] double spheroid_pull(double radius) const;
  [[nodiscard]] double circular_speed2(double radius) const;

  Spheroid bulge_;
  Spheroid halo_;
  double softening_;
  std::vector<double> disc_speed2_;  ///< The disc's share of the circular speed squared, at even steps of radius.
};

}  // namespace substep::sim
