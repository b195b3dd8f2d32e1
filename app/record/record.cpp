#include "base/output_file.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "common/local_time.hpp"
#include "common/scene_setup.hpp"
#include "platform/console.hpp"
#include "platform/desktop.hpp"
#include "record/child_process.hpp"
#include "record/watch_window.hpp"
#include "report/figures.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <future>
#include <list>
#include <utility>

namespace substep::app {
namespace {

constexpr Milliseconds recording_poll_interval{10.0};

std::string program_name(const RecordCommand& command) {
  return printable(std::filesystem::path(command.program.front()).filename().string());
}

/// The capture and the trace. They are opened at the first frame, when it is known what their heads should say.
class RecordedFiles {
 public:
  RecordedFiles(const RecordCommand& command, const layer::ProgramRecording& recording)
      : command_(command), recording_(recording) {}

  void add(const std::vector<FrameRecord>& frames) {
    if (!frames.empty() && !std::exchange(has_frames_, true)) open();
    for (FrameFile& file : files_) {
      for (const FrameRecord& record : frames) file.add(record);
    }
  }

  /// Says what was saved, and returns the capture if there is one.
  std::optional<std::string> close() {
    for (FrameFile& file : files_) {
      file.close();
      if (file.earlier_file())
        say(fmt::format("kept the earlier {} as {}", file.path().string(), file.earlier_file()->string()));
      say(file.problem().value_or(
          fmt::format("saved {} frames to {}", with_commas(file.frames()), file.path().string())));
    }
    return files_.empty() ? std::nullopt : std::optional(files_.front().path().string());
  }

  [[nodiscard]] bool has_frames() const { return has_frames_; }

 private:
  [[nodiscard]] Properties properties() const {
    const layer::RecordingOptions& options = command_.recording;
    std::vector<std::string> words(command_.program.size());
    std::transform(command_.program.begin(), command_.program.end(), words.begin(), shell_word);
    return {{"substep", SUBSTEP_VERSION},
            {"started", iso_time(started_)},
            {"application", program_name(command_)},
            {"command", printable(join(words, " "))},
            {"device", join(recording_.devices(), " + ")},
            {"fps", fmt::format("{:g}", options.rate.value)},
            {"frame_end", std::string(describe(recording_.frame_end()))},
            {"pace", options.pace ? fmt::format("{:g} ms", options.pace->count()) : "off"},
            {"timed", options.every_command ? "every command" : "a sample"}};
  }

  void open() {
    try {
      files_.emplace_back(command_.capture.value_or(capture_stem(started_) + ".csv"), FrameFormat::capture,
                          properties());
      if (command_.trace) files_.emplace_back(*command_.trace, FrameFormat::trace, properties());
    } catch (const Error& error) {
      say(error.what() + std::string("; the program runs on"));
    }
  }

  const RecordCommand& command_;
  const layer::ProgramRecording& recording_;
  std::tm started_ = local_time_now();
  std::list<FrameFile> files_;
  bool has_frames_ = false;
};

void check_record_outputs(const RecordCommand& command) {
  std::vector<UsedFile> inputs;
  inputs.reserve(command.program.size());
  for (const std::string& word : command.program) inputs.push_back({word, "named in the program's command"});
  // With no --capture, the folder must take one all the same.
  const std::string capture = command.capture.value_or(capture_stem(local_time_now()) + ".csv");
  check_outputs({{"--capture", capture, "CSV", {".csv"}},
                 {"--trace", command.trace, "JSON", {".json"}},
                 {"--html", command.html, "HTML", {".html", ".htm"}}},
                std::move(inputs));
}

void explain_no_commands(const RecordCommand& command, const layer::ProgramRecording& recording) {
  if (!recording.devices().empty()) {
    return say(fmt::format("{} made an OpenCL queue on {}, and enqueued nothing, so there is nothing to save",
                           program_name(command), printable(join(recording.devices()))));
  }
  say(fmt::format(
      "no OpenCL call that makes a queue or a command was seen in {}, so there is nothing to save. It may be that:\n"
      "  - it does not use OpenCL, has that switched off, or found no device that it accepts (see `substep devices`)\n"
      "  - it handed its work to a copy of itself that was already running, or left a child to go on without it\n"
      "{}",
      program_name(command), ways_past_the_layer()));
}

void report_recording(const RecordCommand& command, const std::string& capture) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(capture, ignored)) return;  // A pipe is read once.
  std::vector<Figures> captures;
  captures.emplace_back(read_frame_table(capture, std::nullopt));
  if (command.html) {
    write_file(*command.html, [&](std::ostream& out) { out << html_report(captures, std::nullopt); });
    say("saved the report to " + *command.html);
  }
  std::fputc('\n', stderr);
  print_report(captures, std::nullopt, stderr);
}

// The window may stall, and the reading must not, so that has a thread of its own.
ProgramEnd follow_program(ChildProcess& child, layer::ProgramRecording& recording, RecordedFiles& files,
                          std::optional<WatchWindow>& window) {
  std::mutex window_mutex;
  std::future<ProgramEnd> reading = std::async(std::launch::async, [&] {
    for (;;) {
      const std::optional<ProgramEnd> end = child.wait(recording_poll_interval);
      const std::vector<FrameRecord> frames = end ? recording.finish() : recording.poll();
      files.add(frames);
      if (end) return *end;
      const std::lock_guard lock(window_mutex);
      if (window) window->add(frames, recording.frame_end());
    }
  });
  while (window && reading.wait_for(Seconds{}) != std::future_status::ready) {
    if (window->draw_next()) continue;
    say("the window is closed; the recording goes on until the program ends");
    const std::lock_guard lock(window_mutex);
    window.reset();
  }
  const ProgramEnd end = reading.get();
  window.reset();
  return end;
}

}  // namespace

void execute(const RecordCommand& command) {
  check_record_outputs(command);
  ChildProcess child;
  layer::ProgramRecording recording(command.recording);
  const std::vector<std::string> variables = recording.variables(layer::find_layer_library());
  std::optional<WatchWindow> window;
  if (command.window) window.emplace(program_name(command), recording, command.recording.pace);
  RecordedFiles files(command, recording);
  child.start(command.program, variables);
  survive_failed_writes();  // Only now, since the program would inherit it.

  const ProgramEnd end = follow_program(child, recording, files, window);
  try {
    for (const std::string& note : recording.notes()) say(note);
    if (!files.has_frames()) explain_no_commands(command, recording);
    if (const std::optional<std::string> capture = files.close()) report_recording(command, *capture);
  } catch (const std::exception& error) {
    say(error.what());  // The exit status is the program's all the same.
  }
  end_as(end);
}

}  // namespace substep::app
