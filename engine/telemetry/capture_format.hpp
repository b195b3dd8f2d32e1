#pragma once

#include <substep/telemetry.hpp>

#include <string>

namespace substep {

/// The version line, the properties and the column names, each line with its end.
[[nodiscard]] std::string capture_preamble(const Capture::Properties& properties);
[[nodiscard]] std::string capture_row(const FrameRecord& record);

}  // namespace substep
