#pragma once

#include "layer/channel.hpp"

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace substep::layer {

/// Finds where a program's frames end: at its swap if it has one, and otherwise at the blocking call that recurs most
/// nearly at the target rate. It holds messages back until it knows which frame they are in. Pure.
class FrameFinder {
 public:
  /// Gets the messages in order, and the ends between them.
  struct Output {
    std::function<void(const Message&)> message;
    /// `is_frame` is false where the messages before it are only a stretch of time.
    std::function<void(Instant, bool is_frame)> end;
    /// From here on, frames end elsewhere than they did.
    std::function<void(FrameEnd)> changed;
  };

  FrameFinder(Hertz rate, std::optional<FrameEnd> given, Output output);

  void add(const Message& message);
  /// Lets time pass without a message.
  void advance(Instant now);
  /// There will be no more.
  void finish();

  [[nodiscard]] FrameEnd frame_end() const { return rule_ ? rule_->end : FrameEnd::none; }

 private:
  static constexpr std::uint32_t any_thread = 0;

  /// A call that may end frames. Threads with a loop each would cut each other's frames, so one of them is followed.
  struct Rule {
    FrameEnd end = FrameEnd::none;
    std::uint32_t thread = any_thread;

    [[nodiscard]] bool covers(const Message& call) const {
      return call.could_end == end && (thread == any_thread || call.thread == thread);
    }
    friend auto operator<=>(const Rule&, const Rule&) = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };
  /// The turns of a loop that a rule would find.
  struct Turns {
    std::uint64_t count = 0;
    std::uint64_t work_at_last = 0;
    Instant first;
    Instant last;

    /// The mean, of two turns or more.
    [[nodiscard]] Milliseconds interval() const { return (last - first) / static_cast<double>(count - 1); }
  };
  using Candidate = std::pair<const Rule, Turns>;

  [[nodiscard]] bool count_turn(Turns& turns, const Message& call) const;
  [[nodiscard]] bool has_lapsed(const Turns& turns, Instant now) const;
  [[nodiscard]] const Candidate* best_candidate(Instant now) const;
  /// The rule to change to, if it is time to.
  [[nodiscard]] std::optional<Rule> new_rule(Instant now) const;
  void adopt(Rule rule);
  void follow(const Message& message);
  /// Passes the held messages on, without ending their frame.
  void pass_on();
  /// The same, and ends it: as a frame, or else as a stretch of time.
  void release(std::optional<Instant> frame_ended);

  Milliseconds period_;
  bool given_;
  Output output_;
  std::optional<Rule> rule_;
  Turns turns_;  ///< Of `rule_`.
  Milliseconds last_frame_time_{};
  std::uint64_t work_ = 0;  ///< Counts the reports of commands that do not block.
  bool released_any_ = false;

  // Since the last end.
  std::vector<Message> held_;
  std::map<Rule, Turns> candidates_;
  std::optional<Instant> searching_since_;
};

}  // namespace substep::layer
