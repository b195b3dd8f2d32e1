#include "io/particle_formats.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

// A particle has no colour of its own, only a place along the palette: 0 for reddish colours, and 1 for bluish ones.
snapshot::Look look_of(double red, double blue) {
  const double sum = std::abs(red) + std::abs(blue);
  const double tone = sum > 0.0 ? 0.5 + (blue / sum - red / sum) : 0.5;
  return snapshot::Look(snapshot::Population::star, std::clamp(tone, 0.0, 1.0));
}

}  // namespace

std::optional<std::size_t> field_named(std::string_view label) {
  std::string name = lower(label.substr(0, label.find_first_of("([")));
  std::erase_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  for (std::size_t field = mass_field; field < field_count; ++field) {
    if (name == field_names.at(field) || name == field_names.at(field).substr(0, 1)) return field;
  }
  // What is left must be a known prefix and an axis: x, y or z.
  if (name.empty() || name.back() < 'x') return std::nullopt;
  const auto axis = static_cast<std::size_t>(name.back() - 'x');
  name.pop_back();
  if (name.empty() || name == "pos" || name == "position") return axis;
  if (name == "v" || name == "vel" || name == "velocity") return vx_field + axis;
  return std::nullopt;
}

Particle particle_from(const FieldValues& values) {
  for (std::size_t field = 0; field < field_count; ++field) {
    if (std::isfinite(values[field])) continue;
    throw InputError(fmt::format("{} is {}, which is not a finite number", field_names.at(field), values[field]));
  }
  if (values[mass_field] < 0.0) {
    throw InputError(fmt::format("the mass is {}; it cannot be negative", values[mass_field]));
  }
  return {.position = {values[0], values[1], values[2]},
          .velocity = {values[3], values[4], values[5]},
          .mass = values[mass_field],
          .look = look_of(values[red_field], values[red_field + 2])};
}

void share_unit_mass(ParticleFile& file) {
  file.has_masses = false;
  for (Particle& particle : file.particles) particle.mass = 1.0 / static_cast<double>(file.particles.size());
}

void check_particle_count(std::uint64_t count) {
  if (count > most_particles) throw InputError(fmt::format("the limit is {} particles", with_commas(most_particles)));
}

}  // namespace substep::sim
