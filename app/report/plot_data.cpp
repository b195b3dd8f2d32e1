#include "report/plot_data.hpp"

#include "base/text.hpp"
#include "report/stretches.hpp"
#include "telemetry/verdict.hpp"

#include <nlohmann/json.hpp>

#include <functional>
#include <set>
#include <utility>

namespace substep::app {
namespace {

using FrameList = std::vector<const TableFrame*>;

/// One value of every frame.
struct PageColumn {
  std::string_view key;
  std::string_view label;
  double (*value)(const TableFrame&) = nullptr;
  std::string_view plot;  ///< The key of the plot that draws it. Empty if it is only among a frame's details.
  std::string_view unit = "ms";
};

template <auto member>
double value_at(const TableFrame& frame) {
  return static_cast<double>(frame.*member);
}

std::vector<PageColumn> page_columns(const FrameTable& table) {
  std::vector<PageColumn> columns{{"frame_ms", "frame", value_at<&TableFrame::frame_ms>, "frame"},
                                  {"target_ms", "target", value_at<&TableFrame::target_ms>, "frame"},
                                  {"display_ms", "on the screen", value_at<&TableFrame::display_ms>, ""}};
  for (const FramePart& part : frame_parts(table)) {
    const bool gpu_work = part.key == "device_ms" || part.key == "draw_ms";
    const std::string_view host_plot = table.recorded ? "host" : "";
    columns.push_back({part.key, part.label, part.ms_in, gpu_work ? "device" : host_plot});
  }
  const auto error = [](const TableFrame& frame) { return std::abs(static_cast<double>(frame.animation_error_ms)); };
  columns.insert(columns.end(), {{"budget_ms", "budget", value_at<&TableFrame::budget_ms>, "device"},
                                 {"steps", "steps finished", value_at<&TableFrame::steps>, "steps", ""},
                                 {"latency_ms", "latency", value_at<&TableFrame::latency_ms>, "latency"},
                                 {"animation_error_ms", "animation error", error, "error"}});
  std::erase_if(columns, [&](const PageColumn& column) {
    return std::all_of(table.frames.begin(), table.frames.end(),
                       [&](const TableFrame& frame) { return std::isnan(column.value(frame)); });
  });
  return columns;
}

// The frames of `group` at which a plotted value is highest, and the shortest.
std::set<std::ptrdiff_t> extremes_in(const FrameRange& group, const std::vector<PageColumn>& columns) {
  std::set<std::ptrdiff_t> places;
  const auto add_highest = [&](auto value) {
    const auto lower = [&](const TableFrame& a, const TableFrame& b) {
      return std::fmax(value(a), -HUGE_VAL) < std::fmax(value(b), -HUGE_VAL);
    };
    places.insert(std::max_element(group.begin(), group.end(), lower) - group.begin());
  };
  for (const PageColumn& column : columns) {
    if (!column.plot.empty()) add_highest(column.value);
  }
  add_highest([](const TableFrame& frame) { return -frame.frame_ms; });
  return places;
}

// Thinning keeps the extremes of each group of neighbours, so that no spike is lost, and every late frame unless they
// are too many to be spikes.
FrameList frames_to_plot(const FrameTable& table, const std::vector<PageColumn>& columns) {
  const std::deque<TableFrame>& all = table.frames;
  FrameList kept;
  if (all.size() <= most_plotted_frames) {
    kept.reserve(all.size());
    for (const TableFrame& frame : all) kept.push_back(&frame);
    return kept;
  }
  const auto late = static_cast<std::size_t>(std::count_if(all.begin(), all.end(), std::mem_fn(&TableFrame::late)));
  const bool keep_late = late <= most_plotted_frames / 2;
  const std::size_t groups = (most_plotted_frames - (keep_late ? late : 0)) / (columns.size() + 1);
  const auto group_size = static_cast<std::ptrdiff_t>(all.size() / groups + 1);
  for (auto first = all.begin(); first != all.end();) {
    const FrameRange group{first, first + std::min(group_size, all.end() - first)};
    const std::set<std::ptrdiff_t> extremes = extremes_in(group, columns);
    for (; first != group.end(); ++first) {
      if (extremes.contains(first - group.begin()) || (keep_late && first->late())) kept.push_back(&*first);
    }
  }
  return kept;
}

// A value is stored as its change from the last known one, in whole units of 1 / `scale`: 0 for unknown, and otherwise
// 1 + twice its size, + 1 if it is negative. That is written five bits to a character, lowest first, from '?' for the
// last of a number and from '_' for the others. A frame's value then takes one or two bytes, where JSON's takes six.
template <typename Value>
Json packed(const FrameList& frames, double scale, Value value_of) {
  constexpr double largest = 1e15;  // JavaScript counts exactly to nine times this.
  std::string text;
  std::int64_t last = 0;
  for (const TableFrame* frame : frames) {
    std::uint64_t code = 0;
    if (const double value = value_of(*frame); !std::isnan(value)) {
      const std::int64_t units = std::llround(std::clamp(value * scale, 0.0, largest));
      const std::int64_t change = units - std::exchange(last, units);
      code = 1 + 2 * static_cast<std::uint64_t>(std::abs(change)) + (change < 0 ? 1 : 0);
    }
    for (; code >= 32; code /= 32) text += static_cast<char>('_' + code % 32);
    text += static_cast<char>('?' + code);
  }
  return {{"scale", scale}, {"packed", std::move(text)}};
}

// Hundredths of a millisecond are enough, unless the times are themselves that small.
double scale_for(const PageColumn& column, const FrameList& frames) {
  if (column.unit.empty()) return 1.0;
  KnownMean mean;
  for (const TableFrame* frame : frames) mean.add(column.value(*frame));
  return mean.value() < 1.0 ? 1e3 : 1e2;
}

// In the page, times are whole numbers of these, so that a sentence finds its frame exactly.
constexpr double time_units_per_s = 1e5;

Json sentences_of(const FrameTable& table) {
  Json sentences = Json::array();
  const auto add = [&](const std::vector<Remark>& remarks) {
    for (const Remark& remark : remarks) {
      if (!remark.text.empty())
        sentences.push_back({std::round(remark.time_s * time_units_per_s), printable(remark.text)});
    }
  };
  for (const auto& [cause, explained] : table.explanations) add(explained.kept);
  add(table.longest);
  return sentences;
}

Json capture_data(const FrameTable& table) {
  const std::vector<PageColumn> columns = page_columns(table);
  const FrameList frames = frames_to_plot(table, columns);
  const auto cause_of = [](const TableFrame& frame) {
    return static_cast<double>(frame.cause == Cause::none && frame.late() ? Cause::unknown : frame.cause);
  };
  Json json{{"name", printable(table.path)},
            {"frames", table.frames.size()},
            {"time", packed(frames, time_units_per_s, value_at<&TableFrame::time_s>)},
            {"cause", packed(frames, 1.0, cause_of)},
            {"sentences", sentences_of(table)}};
  json["columns"] = json["causes"] = json["changes"] = Json::array();
  for (const PageColumn& column : columns) {
    Json& entry = json["columns"].emplace_back(packed(frames, scale_for(column, frames), column.value));
    entry.update(Json{{"key", column.key}, {"label", column.label}, {"plot", column.plot}, {"unit", column.unit}});
  }
  for (std::size_t index = 0; index < cause_count; ++index) {
    const auto cause = static_cast<Cause>(index);
    json["causes"].push_back(
        {{"name", name(cause)}, {"advice", table.tool == "substep" ? table.advice_on(cause) : ""}});
  }
  for (const SettingChange& change : changes_in(table))
    json["changes"].push_back(
        {{"from", change.from_s}, {"to", change.to_s}, {"text", printable(join(change.settings))}});
  return json;
}

// Frame time at evenly spaced counts of nines: 1 is the 90th percentile, and 2 the 99th. Of all frames, thinned or not.
Json percentile_curve(const FrameTable& table) {
  constexpr int nines = 4;
  constexpr int points_per_nine = 50;
  std::vector<double> times;
  for (const TableFrame& frame : table.frames) {
    if (!std::isnan(frame.frame_ms)) times.push_back(frame.frame_ms);
  }
  std::sort(times.begin(), times.end());
  Json curve = Json::array();
  for (int point = 0; point <= nines * points_per_nine && !times.empty(); ++point) {
    const double place = static_cast<double>(point) / points_per_nine;
    const double rank = (1.0 - std::pow(0.1, place)) * static_cast<double>(times.size());
    curve.push_back({place, times.at(static_cast<std::size_t>(rank))});
  }
  return curve;
}

}  // namespace

std::string plot_data(const std::vector<Figures>& captures) {
  Json json = Json::array();
  for (const Figures& figures : captures)
    json.emplace_back(capture_data(figures.table))["percentiles"] = percentile_curve(figures.table);
  // With no "<", no text can end the element or open a comment.
  std::string text;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace substep::app
