#pragma once

// A stretch is the part of a capture between one change of a setting and the next.

#include "common/table.hpp"
#include "report/frame_table.hpp"

namespace substep::app {

/// Marks that came close together, as they do while a slider is dragged.
struct SettingChange {
  double from_s = 0.0;
  double to_s = 0.0;
  std::vector<std::string> settings;  ///< Each with its last value, as in "dt 0.01".
};

/// In order of time. Marks that change nothing, such as a screenshot's, are left out.
[[nodiscard]] std::vector<SettingChange> changes_in(const FrameTable& table);

/// Every setting that was changed, with its last value.
[[nodiscard]] std::vector<std::string> settings_changed_in(const FrameTable& table);

/// A row of figures for each stretch, or none if nothing was changed. The first leaves out the frames up to
/// `warm_from_s`, if it has others.
[[nodiscard]] std::vector<Row> stretches_of(const FrameTable& table, double warm_from_s);

}  // namespace substep::app
