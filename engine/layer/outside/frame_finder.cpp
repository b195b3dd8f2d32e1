#include "layer/outside/frame_finder.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace substep::layer {
namespace {

// The first choice waits this long from the first blocking call after a build, by when most programs have left their
// set-up.
constexpr Seconds first_search_time{1.0};
// The choice is made again once its call has stayed away for this long, and for several frames' time.
constexpr Seconds least_absence{2.0};
constexpr double absent_frames = 5.0;
// Two turns could be chance, and have to do only for a slow program. With no call that recurs, messages are passed on
// as a stretch of time once they span the longest search, or once this many are held (20 MB).
constexpr std::uint64_t convincing_turns = 3;
constexpr Seconds slow_search_time{5.0};
constexpr Seconds longest_search{30.0};
constexpr std::size_t most_held_messages = 100'000;
// Calls whose intervals are within this factor recur equally often, and FrameEnd's order decides between them.
constexpr double same_interval = 1.3;

bool is_work(const Message& message) {
  return (message.kind == Message::Kind::enqueued || message.kind == Message::Kind::group) && !message.blocking;
}

}  // namespace

FrameFinder::FrameFinder(Hertz rate, std::optional<FrameEnd> given, Output output)
    : period_(rate.period()), given_(given.has_value()), output_(std::move(output)) {
  if (given) rule_ = Rule{*given};
}

// Three reads in a row, with no work between them, are one turn. A loop of nothing else gets one in each period.
bool FrameFinder::count_turn(Turns& turns, const Message& call) const {
  if (call.could_end != FrameEnd::swap && turns.count > 0 && turns.work_at_last == work_ &&
      call.begun - turns.last < period_)
    return false;
  if (turns.count++ == 0) turns.first = call.returned;
  turns.last = call.returned;
  turns.work_at_last = work_;
  return true;
}

bool FrameFinder::has_lapsed(const Turns& turns, Instant now) const {
  return turns.count < 2 || now - turns.last > absent_frames * std::max(turns.interval(), period_);
}

const FrameFinder::Candidate* FrameFinder::best_candidate(Instant now) const {
  // In order: a call that recurs, one that still does and so was not only part of the set-up, one that blocks, and one
  // thread's.
  const auto rank = [&](const Candidate& candidate) {
    const auto& [rule, turns] = candidate;
    return std::tuple(turns.count < 2, has_lapsed(turns, now), turns.count < convincing_turns,
                      rule.end == FrameEnd::flush, rule.thread == any_thread);
  };
  const auto distance = [&](const Candidate& candidate) {
    return candidate.second.count < 2 ? 0.0 : std::abs(std::log(candidate.second.interval() / period_));
  };
  const Candidate* best = nullptr;
  for (const Candidate& candidate : candidates_) {
    if (best == nullptr || rank(candidate) < rank(*best) ||
        (rank(candidate) == rank(*best) && distance(candidate) < distance(*best) - std::log(same_interval)))
      best = &candidate;
  }
  return best;
}

void FrameFinder::release(std::optional<Instant> frame_ended) {
  if (held_.empty()) return;
  const Instant ended = frame_ended.value_or(held_.back().sent);
  pass_on();
  output_.end(ended, frame_ended.has_value());
  candidates_.clear();
  searching_since_ = frame_ended;
  released_any_ = true;
}

void FrameFinder::follow(const Message& message) {
  held_.push_back(message);
  if (is_work(message)) ++work_;
  if (message.kind != Message::Kind::call) return;
  if (message.call_kind == HostCall::Kind::build && !rule_) searching_since_.reset();  // It is still setting up.
  if (message.could_end == FrameEnd::none) return;
  if (const Turns before = turns_; rule_ && rule_->covers(message) && count_turn(turns_, message)) {
    last_frame_time_ = before.count > 0 ? turns_.last - before.last : Milliseconds{};
    return release(message.returned);
  }
  if (!searching_since_) searching_since_ = message.returned;
  for (const std::uint32_t thread : {message.thread, any_thread})
    static_cast<void>(count_turn(candidates_[{message.could_end, thread}], message));
}

void FrameFinder::adopt(Rule rule) {
  if (released_any_ && rule.end != frame_end()) output_.changed(rule.end);
  // The time since the last end of the old kind is no frame.
  if (rule_ && released_any_) output_.end(held_.front().sent, false);
  rule_ = rule;
  turns_ = {};
  candidates_.clear();
  for (const Message& message : std::exchange(held_, {})) follow(message);
}

void FrameFinder::add(const Message& message) {
  follow(message);
  const bool swapped = message.kind == Message::Kind::call && message.could_end == FrameEnd::swap;
  if (swapped && !given_ && frame_end() != FrameEnd::swap) adopt({FrameEnd::swap, message.thread});
  if (held_.size() >= most_held_messages) advance(message.sent);
}

std::optional<FrameFinder::Rule> FrameFinder::new_rule(Instant now) const {
  const Candidate* best = given_ ? nullptr : best_candidate(now);
  if (best == nullptr || best->first == rule_ || has_lapsed(best->second, now)) return std::nullopt;
  // A window that is not redrawn still has no other frames, though another thread may have taken it over.
  if (frame_end() == FrameEnd::swap && best->first.end != FrameEnd::swap) return std::nullopt;

  const Milliseconds searched = now - searching_since_.value_or(now);
  Milliseconds patience = best->second.count < convincing_turns ? slow_search_time : first_search_time;
  if (rule_) patience = std::max<Milliseconds>({patience, least_absence, absent_frames * last_frame_time_});
  const bool cannot_wait = !rule_ && held_.size() >= most_held_messages;
  return searched >= patience || cannot_wait ? std::optional(best->first) : std::nullopt;
}

void FrameFinder::advance(Instant now) {
  if (held_.empty()) return;
  if (const std::optional<Rule> rule = new_rule(now)) return adopt(*rule);
  const bool full = held_.size() >= most_held_messages;
  const Milliseconds span = held_.back().sent - held_.front().sent;
  const bool has_no_frames =
      turns_.count == 0 && (full || span > (candidates_.empty() ? slow_search_time : longest_search));
  if (has_no_frames) return release(std::nullopt);
  if (full) pass_on();
}

void FrameFinder::pass_on() {
  for (const Message& message : held_) output_.message(message);
  held_.clear();
}

void FrameFinder::finish() {
  if (!rule_ && !held_.empty()) {
    if (const Candidate* best = best_candidate(held_.back().sent)) adopt(best->first);
  }
  release(std::nullopt);
}

}  // namespace substep::layer
