// Chrome's trace JSON, in whole microseconds.

#include "writers/formats.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <deque>
#include <map>

namespace substep {
namespace {

using Kind = CommandRecord::Kind;

// In microseconds. An overlap below this is only the clocks' alignment moving.
constexpr std::int64_t alignment_slack = 50;
// Snapshots that wait for a present to draw an arrow to. More than a hand-off and the frames between steps ever hold.
constexpr std::size_t most_unshown = 16;

std::int64_t microseconds(Seconds time) {
  return std::max<std::int64_t>(std::llround(time.count() * 1e6), 0);
}

std::string json_text(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class TraceEncoder final : public FrameEncoder {
 public:
  std::string head(const Properties& properties) override {
    std::string text = R"({"displayTimeUnit":"ms","otherData":{"substep-trace":"1")";
    for (const auto& [key, value] : properties) text += fmt::format(",{}:{}", json_text(key), json_text(value));
    return text + "},\"traceEvents\":[\n" +
           R"({"ph":"M","pid":1,"tid":1,"name":"process_name","args":{"name":"Substep"}})";
  }

  [[nodiscard]] std::string_view tail() const override { return "\n]}\n"; }

  void append(const FrameRecord& record, std::string& text) override {
    text_ = &text;
    const Place present = add_frame(record);
    for (const CommandRecord& command : record.commands) add_command(record, command);
    for (const HostCall& call : record.calls) slice("Host waits", call.name, call.begun, call.returned);
    const auto shown = std::find_if(unshown_.rbegin(), unshown_.rend(),
                                    [&](const auto& snapshot) { return snapshot.first == record.shown_step; });
    if (record.fresh && shown != unshown_.rend()) flow("show", shown->second, present);
  }

 private:
  /// Where a slice begins.
  struct Place {
    int track = 0;
    std::int64_t time = 0;
  };
  struct Track {
    int id = 0;
    std::int64_t end = 0;
  };

  void event(char phase, Place at, std::string_view name, std::string_view rest) {
    *text_ += fmt::format(R"(,{}{{"ph":"{}","pid":1,"tid":{},"ts":{},"name":{},{}}})", '\n', phase, at.track, at.time,
                          json_text(name), rest);
  }

  // Slices on a track must not overlap, so a lane has as many tracks as it has slices at once.
  Place slice(const std::string& lane, std::string_view name, Seconds from, Seconds to, std::string_view args = "") {
    std::vector<Track>& tracks = lanes_[lane];
    auto track = std::find_if(tracks.begin(), tracks.end(),
                              [&](const Track& t) { return t.end <= microseconds(from) + alignment_slack; });
    if (track == tracks.end()) {
      track = tracks.insert(tracks.end(), {.id = ++last_track_});
      event('M', {.track = track->id}, "thread_name", fmt::format(R"("args":{{"name":{}}})", json_text(lane)));
    }
    const Place place{.track = track->id, .time = std::max(microseconds(from), track->end)};
    track->end = std::max(microseconds(to), place.time + 1);
    event('X', place, name, fmt::format(R"("dur":{},"args":{{{}}})", track->end - place.time, args));
    return place;
  }

  void flow(std::string_view name, Place from, Place to) {
    if (from.time > to.time) return;
    event('s', from, name, fmt::format(R"("cat":"flow","id":{})", ++last_id_));
    event('f', to, name, fmt::format(R"("cat":"flow","id":{},"bp":"e")", last_id_));
  }

  Place add_frame(const FrameRecord& record) {
    std::string args = fmt::format(R"("frame":{})", record.frame);
    if (record.late()) {
      args += fmt::format(R"(,"cause":"{}","why":{},"advice":{})", name(record.cause), json_text(record.why),
                          json_text(advice(record)));
    }
    for (const CommandGroup& group : record.groups)
      args += fmt::format(",{}:{}", json_text("not listed: " + group.name), group.count);
    const Seconds opened = record.frame_time ? Seconds(record.time - *record.frame_time) : record.begun;
    const Place frame = slice("Frames", record.late() ? "late frame" : "frame", opened, record.time, args);
    if (!record.mark.empty()) event('i', {frame.track, microseconds(record.begun)}, record.mark, R"("s":"p")");
    if (!record.paced) return frame;

    const Place now{frame.track, microseconds(record.time)};
    event('C', now, "steps", fmt::format(R"("args":{{"steps":{}}})", record.steps));
    if (record.budget) event('C', now, "budget", fmt::format(R"("args":{{"ms":{:.4f}}})", record.budget->count()));
    const Seconds drawn = record.time - record.present;
    slice("Frame thread", "prepare", record.begun, record.submitted);
    slice("Frame thread", "wait for drawing", record.submitted, drawn);
    slice("OpenGL", "draw", record.submitted + record.draw_wait, drawn);
    return slice("Frame thread", "present", drawn, record.time,
                 record.shown_step ? fmt::format(R"("shown_step":{})", *record.shown_step) : "");
  }

  static std::string args_of(const FrameRecord& record, const CommandRecord& command) {
    const CommandRecord::Times& times = command.times;
    std::string args =
        fmt::format(R"("frame":{},"clock":"{}","queued_us":{},"submitted_us":{},"started_us":{},"ended_us":{})",
                    record.frame, command.host_timed ? "host" : "device", microseconds(times.queued),
                    microseconds(times.submitted), microseconds(times.started), microseconds(times.ended));
    if (command.call)
      args += fmt::format(R"(,"call_us":{})", microseconds(command.call->returned - command.call->begun));
    if (command.failed) args += R"(,"failed":true)";
    if (command.items > 0) args += fmt::format(R"(,"items":{})", command.items);
    if (command.bytes > 0) args += fmt::format(R"(,"bytes":{})", command.bytes);
    if (command.steps > 0.0 && std::isfinite(command.steps)) args += fmt::format(R"(,"steps":{:g})", command.steps);
    if (command.estimate) args += fmt::format(R"(,"estimate_us":{})", microseconds(*command.estimate));
    return args;
  }

  void add_command(const FrameRecord& record, const CommandRecord& command) {
    const CommandRecord::Times& times = command.times;
    const std::string lane =
        fmt::format("OpenCL queue {}{}", command.queue, command.kind == Kind::sample ? ", samples" : "");
    const Place run = slice(lane, command.name, times.started, times.ended, args_of(record, command));
    if (command.snapshot_step) {
      if (unshown_.size() == most_unshown) unshown_.pop_front();
      unshown_.emplace_back(*command.snapshot_step, run);
      flow("snapshot", last_steps_, run);
    }
    if (command.kind == Kind::steps) last_steps_ = run;
    if (command.call) {
      const char* thread = command.kind == Kind::steps ? "Submit thread" : "Host calls";
      flow("run", slice(thread, command.name, command.call->begun, command.call->returned), run);
    }
    // Waits overlap, so they are pairs of events and not slices.
    if ((command.kind == Kind::steps || command.kind == Kind::recorded) && microseconds(times.queued) < run.time) {
      const std::string pair = fmt::format(R"("cat":"queue","id":{})", ++last_id_);
      event('b', {run.track, microseconds(times.queued)}, "queue wait", pair);
      event('e', run, "queue wait", pair);
    }
  }

  std::string* text_ = nullptr;
  std::map<std::string, std::vector<Track>> lanes_;
  std::deque<std::pair<std::uint64_t, Place>> unshown_;
  Place last_steps_;
  int last_track_ = 0;
  std::uint64_t last_id_ = 0;
};

}  // namespace

std::unique_ptr<FrameEncoder> make_trace_encoder() {
  return std::make_unique<TraceEncoder>();
}

}  // namespace substep
