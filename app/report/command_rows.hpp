#pragma once

#include "common/table.hpp"
#include "report/frame_table.hpp"

namespace substep::app {

/// The device time that the commands of one name took in the whole capture, judged from those that were timed.
[[nodiscard]] std::optional<Milliseconds> device_time_of(const CommandTotals& totals);

/// Averages for each name of a command, in order of first appearance.
[[nodiscard]] std::vector<Row> command_rows(const FrameTable& table);
/// The same with the costliest first, and without columns that say nothing.
[[nodiscard]] std::vector<Row> command_rows_for_people(const FrameTable& table);

}  // namespace substep::app
