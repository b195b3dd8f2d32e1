#include "layer/program_recording.hpp"

#include "base/folders.hpp"
#include "base/text.hpp"
#include "layer/outside/message_reader.hpp"
#include "layer/outside/shared_channel.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace substep::layer {

struct ProgramRecording::State {
  explicit State(const RecordingOptions& options)
      : reader(options.rate, options.frame_end), marked_pace_ms(options.pace.value_or(Milliseconds{}).count()) {
    channel.every_command = options.every_command;
    channel.pace_ms = marked_pace_ms;
  }

  /// Returns whether the ring's process is still running.
  bool empty_ring(std::size_t slot, std::vector<Message>& messages) {
    const std::int32_t owner = channel.owners.at(slot);
    if (owner == 0) return false;
    const bool running = process_exists(owner);  // Asked first, so that nothing can be written after the reading.
    if (serials.at(slot) == 0) serials.at(slot) = ++processes;
    Ring& ring = channel.rings.at(slot);
    const std::uint64_t written = ring.written;
    for (std::uint64_t next = ring.read; next < written && written - next <= Ring::capacity; ++next)
      messages.emplace_back(ring.messages.at(next % Ring::capacity)).queue |= serials.at(slot) << 32U;
    ring.read = written;
    if (running) return true;
    serials.at(slot) = 0;
    channel.owners.at(slot) = 0;
    return false;
  }

  void read_rings() {
    std::vector<Message> messages;
    still_running = 0;
    for (std::size_t slot = 0; slot < Channel::most_processes; ++slot) {
      const auto before = static_cast<std::ptrdiff_t>(messages.size());
      still_running += empty_ring(slot, messages) ? 1U : 0U;
      std::inplace_merge(messages.begin(), messages.begin() + before, messages.end(),
                         [](const Message& a, const Message& b) { return a.sent < b.sent; });
    }
    for (const Message& message : messages) reader.add(message);
    if (const double pace = channel.pace_ms; std::exchange(marked_pace_ms, pace) != pace)
      reader.mark(pace > 0.0 ? fmt::format("pace {:.4g} ms", pace) : "pace off");
  }

  SharedChannel shared;
  Channel& channel = shared.channel();
  MessageReader reader;
  double marked_pace_ms;
  std::array<std::uint64_t, Channel::most_processes> serials{};  ///< Tells apart the processes that have had each ring.
  std::uint64_t processes = 0;
  std::uint64_t still_running = 0;
};

ProgramRecording::ProgramRecording(const RecordingOptions& options) : state_(std::make_unique<State>(options)) {}

ProgramRecording::~ProgramRecording() = default;

std::vector<std::string> ProgramRecording::variables(const std::filesystem::path& library) {
  return state_->shared.variables(library);
}

void ProgramRecording::set_pace(std::optional<Milliseconds> pace) {
  state_->channel.pace_ms = pace.value_or(Milliseconds{}).count();
}

std::vector<FrameRecord> ProgramRecording::poll() {
  const Instant now = host_now();
  state_->read_rings();
  return state_->reader.take_ready(now);
}

std::vector<FrameRecord> ProgramRecording::finish() {
  state_->read_rings();
  return state_->reader.finish();
}

FrameEnd ProgramRecording::frame_end() const {
  return state_->reader.frame_end();
}

const std::vector<std::string>& ProgramRecording::devices() const {
  return state_->reader.devices();
}

std::vector<std::string> ProgramRecording::notes() const {
  const Channel& channel = state_->channel;
  std::vector<std::string> notes;
  const auto add = [&](std::uint64_t count, std::string_view text) {
    if (count > 0) notes.push_back(fmt::format("{}: {}", text, with_commas(count)));
  };
  add(channel.lost_messages, "reports that were lost while this recorder was stopped, so that the counts are too low");
  add(channel.refused_processes,
      fmt::format("processes that were not recorded, since {} others were using OpenCL", Channel::most_processes));
  add(state_->still_running, "child processes that are still running, and are recorded no further");
  add(channel.unsafe_holds,
      "enqueues that --pace let through, since a hold in a callback or with a user event unset could deadlock");
  add(channel.stalled_holds, "times that --pace stopped holding, since the queue did not move for seconds");
  return notes;
}

std::filesystem::path find_layer_library() {
  const std::filesystem::path folder = own_program_path().parent_path();
  const std::filesystem::path installed = (folder / SUBSTEP_LAYER_FROM_PROGRAM).lexically_normal();
  for (const std::filesystem::path& library : {folder / installed.filename(), installed}) {
    if (std::error_code ignored; std::filesystem::exists(library, ignored)) return library;
  }
  throw Error(fmt::format("the OpenCL layer is missing: it should be {}; install Substep again", installed.string()));
}

}  // namespace substep::layer
