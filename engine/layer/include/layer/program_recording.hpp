#pragma once

#include "layer/frame_end.hpp"

#include <substep/telemetry.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace substep::layer {

struct RecordingOptions {
  Hertz rate;                         ///< What a frame is late against.
  std::optional<FrameEnd> frame_end;  ///< Empty to find out.
  bool every_command = false;
  std::optional<Milliseconds> pace;
};

/// The frames of a program that runs with the layer, and of its child processes.
class ProgramRecording {
 public:
  /// Throws Error if the system cannot give it shared memory.
  explicit ProgramRecording(const RecordingOptions& options);
  ProgramRecording(const ProgramRecording&) = delete;
  ProgramRecording& operator=(const ProgramRecording&) = delete;
  ~ProgramRecording();

  /// The environment variables, as NAME=VALUE, with which a program gets the layer at `library`.
  [[nodiscard]] std::vector<std::string> variables(const std::filesystem::path& library);
  /// Takes effect at the program's next enqueue. Any thread may call it.
  void set_pace(std::optional<Milliseconds> pace);

  /// The frames that have become ready. Call it about a hundred times a second, or the program may have to wait.
  [[nodiscard]] std::vector<FrameRecord> poll();
  /// The rest, once the program has ended.
  [[nodiscard]] std::vector<FrameRecord> finish();

  /// It is settled before the first frame is ready. A later change is marked in the frames.
  [[nodiscard]] FrameEnd frame_end() const;
  /// The names of the devices on which queues were made.
  [[nodiscard]] const std::vector<std::string>& devices() const;
  /// What the user should know about how complete the frames are, and how well `pace` could be kept.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The layer's library: beside this program in a build, or where it is installed. Throws Error if it is in neither.
[[nodiscard]] std::filesystem::path find_layer_library();

}  // namespace substep::layer
