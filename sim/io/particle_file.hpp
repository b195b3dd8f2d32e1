#pragma once

#include "io/particle_formats.hpp"

#include <substep/sim/values.hpp>

#include <filesystem>

namespace substep::sim {

/// Reads any of the formats in docs/formats.md. Throws InputError, with the line or the byte.
/// `columns` names a table's columns, as --columns does.
[[nodiscard]] ParticleFile load_particles(const std::filesystem::path& path, std::string_view columns = {});

/// Writes binary PLY if `path` ends in .ply, a table with tabs for .tsv, and otherwise CSV. Every value reads back
/// exactly.
void save_particles(const std::filesystem::path& path, const Particles& particles,
                    const std::vector<Column>& extras = {});

}  // namespace substep::sim
