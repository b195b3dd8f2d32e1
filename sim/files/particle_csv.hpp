#pragma once

#include "particles/particles.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace substep::sim {

/// Reads a table of particles, as docs/formats.md describes. Throws InputError with `origin`, the line and the column.
[[nodiscard]] Particles parse_particle_csv(std::string_view text, const std::string& origin);
[[nodiscard]] Particles load_particle_csv(const std::filesystem::path& path);

/// Writes x,y,z,vx,vy,vz,mass, with the fewest digits that read back as exactly the same values.
void save_particle_csv(const std::filesystem::path& path, const Particles& particles);

}  // namespace substep::sim
