#pragma once

// The memory that `substep record` shares with the layer in each of the program's processes. The layer only reports;
// frames, causes and files are made outside, where a crash of the program cannot reach them.

#include "compute/command_times.hpp"
#include "layer/frame_end.hpp"
#include "telemetry/size_class.hpp"

#include <substep/telemetry.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace substep::layer {

/// The environment variable that holds the channel's path.
inline constexpr const char* channel_variable = "SUBSTEP_RECORD_CHANNEL";

struct Message {
  enum class Kind : std::uint8_t {
    device,    ///< A queue was made on the device called `name`.
    enqueued,  ///< A command that will be timed.
    finished,  ///< The outcome of one, by its `queue` and `sequence`. Those of a queue come in order.
    group,     ///< `count` commands that are not timed.
    call,      ///< A call that waited, flushed, built, swapped or was held.
  };
  /// `unknown` says that the queue was released, and stands for all of its commands that are left.
  enum class Outcome : std::uint8_t { complete, failed, unknown };

  Kind kind = Kind::call;
  Outcome outcome = Outcome::complete;
  FrameEnd could_end = FrameEnd::none;
  SizeClass size_class{};
  bool blocking = false;  ///< A blocking transfer, which is both a command and a call.
  bool follows_unseen = false;
  HostCall::Kind call_kind = HostCall::Kind::wait;
  std::uint32_t thread = 0;
  std::uint64_t queue = 0;     ///< A process numbers its own in the low half, and the reader adds the process.
  std::uint64_t sequence = 0;  ///< How many commands its queue had before it, timed or not.
  std::uint64_t count = 0;
  std::uint64_t items = 0;
  std::uint64_t bytes = 0;
  Instant begun;
  Instant returned;         ///< For `finished`, when that was seen.
  Milliseconds in_calls{};  ///< Of a group.
  Instant sent;
  CommandTimes times;
  std::array<char, 100> name_bytes{};

  void set_name(std::string_view text) { text.copy(name_bytes.data(), name_bytes.size()); }
  [[nodiscard]] std::string_view name() const {
    return {name_bytes.begin(), std::find(name_bytes.begin(), name_bytes.end(), '\0')};
  }
};

/// The messages of one process. It has one writer and one reader, and so needs no lock that a kill could leave held.
struct Ring {
  // 3 MiB. It is read a hundred times a second, and a program that fills it sooner has to wait.
  static constexpr std::size_t capacity = 16'384;

  alignas(64) std::atomic<std::uint64_t> written;
  alignas(64) std::atomic<std::uint64_t> read;
  std::array<Message, capacity> messages;
};

/// It starts as zeros, and the pages of a ring that nobody uses take no memory.
struct Channel {
  // Raise it with any change to this file, so that a layer from another build stays out.
  static constexpr std::uint32_t current_version = 1;
  static constexpr std::size_t most_processes = 64;  // At once.

  std::uint32_t version;
  bool every_command;
  std::atomic<double> pace_ms;  ///< 0 for none.

  std::atomic<std::uint64_t> lost_messages;
  std::atomic<std::uint64_t> refused_processes;
  std::atomic<std::uint64_t> unsafe_holds;   ///< Enqueues that went ahead, since holding them could have deadlocked.
  std::atomic<std::uint64_t> stalled_holds;  ///< Holds that were given up, since the queue did not move.

  std::array<std::atomic<std::int32_t>, most_processes> owners;  ///< The process that writes each ring, or 0.
  std::array<Ring, most_processes> rings;
};

static_assert(std::atomic<double>::is_always_lock_free && std::atomic<std::uint64_t>::is_always_lock_free);

}  // namespace substep::layer
