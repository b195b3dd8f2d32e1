#include "scene/sources/galaxy.hpp"

#include "scene/common_settings.hpp"
#include "scene/sources/galaxy_model.hpp"
#include "scene/sources/random.hpp"
#include "scene/sources/source.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/noise.hpp>

#include <algorithm>
#include <span>

namespace substep::sim {
namespace {

using snapshot::Look;
using snapshot::Population;

// Shares of the particles. The halo holds most of the mass in few of them, since it is barely seen.
constexpr double bulge_share = 0.08;
constexpr double halo_share = 0.25;

// Young stars are many and light, on nearly circular orbits. Like a real galaxy's, they crowd into whatever arms the
// heavy old disc forms, and make them easy to see.
constexpr double young_share = 0.4;
constexpr double young_weight = 0.15;
constexpr double young_coolness = 0.3;

class GalaxyMaker {
 public:
  GalaxyMaker(const GalaxySettings& settings, double softening, std::uint64_t seed)
      : model_(settings.bulge_mass, settings.halo_mass, softening),
        random_(seed),
        toomre_q_(settings.toomre_q),
        arms_(static_cast<double>(settings.arms)),
        winding_(1.0 / std::tan(settings.pitch * std::numbers::pi / 180.0)) {}

  [[nodiscard]] const GalaxyModel& model() const { return model_; }

  void fill_disc(std::span<Particle> disc) {
    double total = 0.0;
    for (Particle& particle : disc) {
      particle = disc_star(random_.uniform() < young_share);
      total += particle.mass;
    }
    for (Particle& particle : disc) particle.mass /= total;
    std::ranges::stable_sort(disc, {}, &Particle::mass);  // All-pairs gravity is faster on runs of equal masses.
  }

  // In opposite pairs, so that sampling noise does not push the centre about.
  void fill_spheroid(std::span<Particle> particles, const GalaxyModel::Spheroid& spheroid, Population population) {
    constexpr std::size_t shells = 256;
    std::vector<double> dispersions;
    dispersions.reserve(shells);
    for (std::size_t shell = 0; shell < shells; ++shell) {
      dispersions.push_back(model_.dispersion(spheroid, spheroid.edge * (static_cast<double>(shell) + 0.5) / shells));
    }
    for (std::size_t index = 0; index < particles.size(); ++index) {
      Particle& particle = particles[index];
      if (index % 2 == 0) {
        const double radius = spheroid.model.radius_holding(random_.uniform() * spheroid.mass() / spheroid.model.mass);
        const auto shell = std::min(static_cast<std::size_t>(radius / spheroid.edge * shells), shells - 1);
        particle.position = radius * random_.direction();
        particle.velocity = dispersions[shell] * bound_velocity();
      } else {
        particle.position = -particles[index - 1].position;
        particle.velocity = -particles[index - 1].velocity;
      }
      particle.mass = spheroid.mass() / static_cast<double>(particles.size());
      particle.look = Look(population, 0.14 + 0.26 * random_.uniform());
    }
  }

 private:
  // In dispersions. A Maxwellian's fast tail would escape, so it is cut, and the rest scaled up to keep the pressure.
  glm::dvec3 bound_velocity() {
    for (;;) {
      const glm::dvec3 velocity{random_.normal(), random_.normal(), random_.normal()};
      if (glm::length(velocity) < 3.0) return 1.044 * velocity;
    }
  }

  double disc_radius(bool young) {
    for (;;) {
      const double first = random_.uniform();
      const double radius = -(young ? 1.5 : 1.0) * std::log(first * random_.uniform());
      if (radius < GalaxyModel::disc_edge && (!young || radius > 0.5 + 0.6 * random_.uniform())) return radius;
    }
  }

  // Arms trail the rotation, along logarithmic spirals.
  double disc_angle(double radius, bool young) {
    const double in_arms = (young ? 0.8 : 0.3) * std::min(radius, 1.0);
    if (arms_ == 0.0 || random_.uniform() > in_arms) return random_.angle();
    const double arm = std::floor(arms_ * random_.uniform());
    const double spread = (young ? 0.45 : 1.0) * random_.normal();
    return (2.0 * std::numbers::pi * arm + spread) / arms_ - winding_ * std::log(radius + 0.2);
  }

  // Dust lies in lanes along the inner edges of the arms, and in feathers between them. Nebulae and bright stars come
  // in knots. The noise is wound up as the arms are, and decides nothing but the look.
  [[nodiscard]] Population young_population(double radius, double angle, double chance) const {
    const double wound = winding_ * std::log(radius + 0.2);
    const auto noise = [&](double frequency, double twist) {
      return glm::simplex(frequency * radius *
                          glm::dvec2(std::cos(angle + twist * wound), std::sin(angle + twist * wound)));
    };
    const double knot = noise(3.3, 0.1);
    if (knot > 0.72 && chance < 0.6) return Population::nebula;
    if (knot < -0.55 && chance < 0.6) return Population::bright;
    const double lane = -std::sin(arms_ * (angle + wound)) + 0.6 * noise(2.2, 0.3);
    const bool feather = std::abs(noise(0.9, 0.55) + 0.3 * knot) < 0.22;
    return chance > (lane > 0.35 || feather ? 0.25 : 0.97) ? Population::dust : Population::star;
  }

  Particle disc_star(bool young) {
    const double radius = disc_radius(young);
    const double angle = disc_angle(radius, young);
    const double heat = young ? young_coolness : 1.0;
    const GalaxyModel::DiscMotion motion = model_.disc_motion(radius, toomre_q_ * heat);
    const glm::dvec3 outward{std::cos(angle), std::sin(angle), 0.0};
    const glm::dvec3 forward{-outward.y, outward.x, 0.0};
    const glm::dvec3 noise{random_.normal(), random_.normal(), random_.normal()};

    Particle star{.position = radius * outward, .mass = young ? young_weight : 1.0};
    star.position.z = heat * GalaxyModel::disc_height * std::atanh(2.0 * random_.uniform() - 1.0);
    star.velocity = motion.radial * noise.x * outward + (motion.rotation + motion.azimuthal * noise.y) * forward;
    star.velocity.z = heat * motion.vertical * noise.z;

    const double chance = random_.uniform();
    Population population = young ? young_population(radius, angle, chance) : Population::star;
    if (glm::fract(97.0 * chance) < glm::smoothstep(0.62, 0.98, radius / GalaxyModel::disc_edge))
      population = Population::faint;
    star.look = Look(population, young ? 0.7 + 0.3 * chance : std::min(0.12 + 0.09 * radius + 0.25 * chance, 1.0));
    return star;
  }

  GalaxyModel model_;
  Random random_;
  double toomre_q_;
  double arms_;
  double winding_;
};

}  // namespace

Particles make_galaxy(std::size_t count, const GalaxySettings& settings, const NewtonSettings& gravity,
                      std::uint64_t seed) {
  GalaxyMaker maker(settings, gravity.softening, seed);
  const auto count_in = [&](double share, const GalaxyModel::Spheroid& spheroid) {
    return spheroid.mass() > 0.0 ? static_cast<std::size_t>(share * static_cast<double>(count)) : 0;
  };
  const std::size_t bulge = count_in(bulge_share, maker.model().bulge());
  const std::size_t halo = count_in(halo_share, maker.model().halo());

  Particles particles(count);
  const std::span all(particles);
  maker.fill_disc(all.subspan(bulge + halo));
  maker.fill_spheroid(all.first(bulge), maker.model().bulge(), Population::bright);
  maker.fill_spheroid(all.subspan(bulge, halo), maker.model().halo(), Population::halo);
  for (Particle& particle : particles) particle.velocity *= std::sqrt(gravity.constant);
  centre_on_mass(particles);
  return particles;
}

SourceKind galaxy_source() {
  return {.name = "galaxy",
          .parameters = parameters_of<GalaxySettings>(),
          .make = [](std::size_t count, const Scene& scene) {
            const Parameters& parameters = scene.parameters;
            return make_galaxy(count, parameters.as<GalaxySettings>(), parameters.as<NewtonSettings>(),
                               parameters.as<RunSettings>().seed);
          }};
}

}  // namespace substep::sim
