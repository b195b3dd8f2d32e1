#pragma once

#include <substep/telemetry.hpp>

#include <algorithm>

namespace substep {

/// Sums over the commands of one name.
struct CommandTotals {
  std::string name;
  double count = 0.0;
  // The three intervals leave these out.
  double host_timed = 0.0;  ///< Those whose timestamps were unusable.
  double unsampled = 0.0;   ///< Those that were only counted.
  double failed = 0.0;

  double bytes = 0.0;
  double steps = 0.0;
  Milliseconds call{};
  Milliseconds to_submit{};
  Milliseconds to_start{};
  Milliseconds run{};

  void add(const CommandRecord& command) {
    ++count;
    bytes += static_cast<double>(command.bytes);
    if (command.call) call += command.call->returned - command.call->begun;
    if (command.failed || command.host_timed) {
      ++(command.failed ? failed : host_timed);
      return;
    }
    steps += command.steps;
    to_submit += command.times.submitted - command.times.queued;
    to_start += command.times.started - command.times.submitted;
    run += command.duration();
  }

  void add(const CommandGroup& group) {
    count += static_cast<double>(group.count);
    unsampled += static_cast<double>(group.count - group.failed);
    failed += static_cast<double>(group.failed);
    bytes += static_cast<double>(group.bytes);
    call += group.call;
  }

  /// How many the three intervals cover.
  [[nodiscard]] double timed() const { return count - host_timed - unsampled - failed; }
};

/// The entry called `name`, which is added at the end if there is none.
inline CommandTotals& totals_named(std::vector<CommandTotals>& all, std::string_view name) {
  const auto found = std::find_if(all.begin(), all.end(), [&](const CommandTotals& t) { return t.name == name; });
  return found != all.end() ? *found : all.emplace_back(CommandTotals{.name = std::string(name)});
}

/// Adds the frame's single commands: those that are not whole batches.
inline void add_single_commands(std::vector<CommandTotals>& all, const FrameRecord& record) {
  for (const CommandRecord& command : record.commands) {
    if (command.kind == CommandRecord::Kind::steps || command.kind == CommandRecord::Kind::snapshot) continue;
    totals_named(all, command.name).add(command);
  }
  for (const CommandGroup& group : record.groups) totals_named(all, group.name).add(group);
}

}  // namespace substep
