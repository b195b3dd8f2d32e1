#pragma once

#include "io/particle_formats.hpp"

#include <substep/sim/values.hpp>

#include <filesystem>
#include <memory>

namespace substep::sim {

/// Reads any of the formats in docs/formats.md. Throws InputError, with the line or the byte.
/// `columns` names a table's columns, as --columns does.
[[nodiscard]] ParticleFile load_particles(const std::filesystem::path& path, std::string_view columns = {});

struct SaveOptions {
  double time = 0.0;                 ///< Simulated, for the formats that hold it.
  bool leaves_out_massless = false;  ///< They are absent.
  /// Of the file that the particles came from, for the first so many of them. One of the `extras` takes the place of a
  /// column of its name. May be null.
  std::shared_ptr<const CarriedColumns> carried;
};

/// Writes binary PLY if `path` ends in .ply, VTK for .vtp, a table with tabs for .tsv, and otherwise CSV. Every value
/// reads back exactly, but for what losses_on_saving() names.
void save_particles(const std::filesystem::path& path, Particles particles, std::vector<Column> extras = {},
                    const SaveOptions& options = {});

}  // namespace substep::sim
