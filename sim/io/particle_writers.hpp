#pragma once

// The writers behind save_particles(). That of VTK is in vtk.hpp.

#include "core/carried_columns.hpp"
#include "core/particles.hpp"

#include <substep/sim/values.hpp>

#include <iosfwd>
#include <vector>

namespace substep::sim {

/// `extras` and `carried` have a row for each particle.
void write_table(std::ostream& out, const Particles& particles, const std::vector<Column>& extras,
                 const CarriedColumns& carried, char separator);
/// Columns of text are left out.
void write_ply(std::ostream& out, const Particles& particles, const std::vector<Column>& extras,
               const CarriedColumns& carried);

}  // namespace substep::sim
