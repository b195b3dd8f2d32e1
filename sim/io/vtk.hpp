#pragma once

// VTK's XML formats, which ParaView opens.

#include "core/carried_columns.hpp"
#include "core/particles.hpp"

#include <substep/sim/values.hpp>

#include <filesystem>
#include <iosfwd>

namespace substep::sim {

[[nodiscard]] bool named_as_vtp(const std::filesystem::path& path);

/// PolyData with a vertex for each particle. Columns NAME_0, NAME_1 and so on become one array of vectors. A carried
/// column named id takes the place of `ids`.
void write_vtp(std::ostream& out, const Particles& particles, const std::vector<std::uint32_t>& ids,
               const std::vector<Column>& extras, const CarriedColumns& carried, double time);

/// Adds `file` to the collection `index`, which is in the same folder. Entries from `time` on are dropped first, so a
/// run that goes on from a checkpoint keeps the files before it. With `fresh`, all are.
void add_to_pvd(const std::filesystem::path& index, const std::filesystem::path& file, double time, bool fresh);

}  // namespace substep::sim
