#include "base/text.hpp"
#include "report/foreign_frames.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace substep::app {
namespace {

using CapFrameXJson = nlohmann::json;

// Most of a file is other columns and sensors' readings, which need not be kept.
CapFrameXJson parse_needed_keys(std::string_view text) {
  static const std::set<std::string> needed{"Info",        "ProcessName",       "Runs",
                                            "CaptureData", "MsBetweenPresents", "MsBetweenDisplayChange"};
  static constexpr int deepest = 64;  // CapFrameX nests six deep.
  try {
    return CapFrameXJson::parse(text, [](int depth, CapFrameXJson::parse_event_t event, const CapFrameXJson& parsed) {
      if (depth > deepest) throw InputError(fmt::format("the limit is JSON that is nested {} deep", deepest));
      return event != CapFrameXJson::parse_event_t::key || needed.contains(parsed.get_ref<const std::string&>());
    });
  } catch (const CapFrameXJson::parse_error& error) {
    throw InputError(
        fmt::format("this is not valid JSON: it is damaged or cut short at byte {}", with_commas(error.byte)));
  } catch (const CapFrameXJson::exception&) {
    throw InputError("this JSON holds a number that is too large");
  }
}

const CapFrameXJson& member(const CapFrameXJson& object, const char* key) {
  static const CapFrameXJson none;
  return object.is_object() && object.contains(key) ? object[key] : none;
}

void add_run(ForeignFrames& frames, const CapFrameXJson& data, const std::string& program) {
  const CapFrameXJson& presents = member(data, "MsBetweenPresents");
  const CapFrameXJson& displays = member(data, "MsBetweenDisplayChange");
  if (!presents.is_array()) throw InputError("a run has no list CaptureData.MsBetweenPresents");
  const auto is_time = [](const CapFrameXJson& value) { return value.is_number() && value >= 0.0 && value < 1e30; };
  for (std::size_t index = 0; index < presents.size(); ++index) {
    if (!is_time(presents[index])) {
      throw InputError(fmt::format("value {} of MsBetweenPresents is not a number from 0 up", with_commas(index + 1)));
    }
    const bool displayed = displays.is_array() && index < displays.size() && is_time(displays[index]);
    frames.add({.time = presents[index], .display_ms = displayed ? displays[index].get<double>() : std::nan("")}, "",
               program);
  }
}

}  // namespace

FrameTable read_capframex(std::string_view text, std::optional<Hertz> rate) {
  const CapFrameXJson session = parse_needed_keys(text);
  const CapFrameXJson& runs = member(session, "Runs");
  if (!runs.is_array()) {
    throw InputError("this is not a capture: of JSON files, only CapFrameX's are read. A trace opens in Perfetto");
  }
  const CapFrameXJson& program = member(member(session, "Info"), "ProcessName");
  ForeignFrames frames({.dialect = Dialect::presentmon}, rate);
  for (const CapFrameXJson& run : runs)
    add_run(frames, member(run, "CaptureData"), program.is_string() ? program.get<std::string>() : "");

  FrameTable table{.tool = "capframex"};
  if (runs.size() > 1) table.notes.push_back(fmt::format("the file has {} runs, which were read as one", runs.size()));
  frames.move_into(table);
  if (table.frames.empty()) throw InputError("the file has no frames");
  return table;
}

}  // namespace substep::app
