#include "io/particle_formats.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

// The place along the palette, for where true colours are not drawn: 0 for reddish colours, and 1 for bluish ones.
snapshot::Look look_of(double red, double blue) {
  const double sum = std::abs(red) + std::abs(blue);
  const double tone = sum > 0.0 ? 0.5 + (blue / sum - red / sum) : 0.5;
  return snapshot::Look(snapshot::Population::star, std::clamp(tone, 0.0, 1.0));
}

}  // namespace

std::string ParticleFile::describe(const std::string& origin) const {
  return fmt::format("read {} as {}: {} particle{}{}; {}", printable(origin), format, with_commas(particles.size()),
                     particles.size() == 1 ? "" : "s", part.empty() ? "" : " from " + part, columns);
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

void record_columns(ParticleFile& file, const ColumnMap& map, CollectedColumns collected) {
  file.carried = std::move(collected.carried);
  file.columns = map.describe(collected.uses);
  for (std::string& warning : collected.warnings) file.warnings.push_back(std::move(warning));
  for (std::string& doubt : map.doubts()) file.warnings.push_back(std::move(doubt));
  file.has_masses = map.columns[mass_field].has_value();
  if (file.has_masses) return;
  for (Particle& particle : file.particles) particle.mass = 1.0 / static_cast<double>(file.particles.size());
}

void check_particle_count(std::uint64_t count) {
  if (count > most_particles) throw InputError(fmt::format("the limit is {} particles", with_commas(most_particles)));
}

}  // namespace substep::sim
