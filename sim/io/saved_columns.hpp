#pragma once

// The carried columns as a saved file gets them.

#include "core/carried_columns.hpp"

#include <substep/sim/values.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace substep::sim {

/// The rows that `ids` name, less the columns that `extras` replace. A particle that was not in the file is white, with
/// blank cells. A name that would pass for a position, a velocity, a mass or a colour gets `file_` in front.
[[nodiscard]] CarriedColumns columns_to_save(const CarriedColumns& carried, const std::vector<std::uint32_t>& ids,
                                             const std::vector<Column>& extras);

/// Whether every channel is a whole number of steps, on a scale where white is `white`.
[[nodiscard]] bool has_whole_levels(const std::vector<glm::vec3>& colours, double white);
[[nodiscard]] double colour_level(float channel, double white);

/// A PLY header is cut into words at spaces.
[[nodiscard]] std::string ply_property_name(std::string name);

/// A sentence for each way that a particle file at `path` will not have `carried` as it is.
[[nodiscard]] std::vector<std::string> losses_on_saving(const std::filesystem::path& path,
                                                        const CarriedColumns& carried);

}  // namespace substep::sim
