#pragma once

#include <substep/telemetry.hpp>

#include <algorithm>

namespace substep {

/// Sums over the commands of one name.
struct CommandTotals {
  std::string name;
  double count = 0.0;
  double host_timed = 0.0;  ///< Those whose timestamps were unusable. The three intervals leave them out.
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
    if (command.host_timed) {
      ++host_timed;
      return;
    }
    steps += command.steps;
    to_submit += command.times.submitted - command.times.queued;
    to_start += command.times.started - command.times.submitted;
    run += command.duration();
  }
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
}

}  // namespace substep
