#pragma once

#include "base/output_file.hpp"
#include "common/outputs.hpp"
#include "platform/helper_program.hpp"
#include "screenshot.hpp"

namespace substep::app {

/// Throws Error, saying how to install it, unless ffmpeg is on the PATH. Returns where.
std::filesystem::path find_ffmpeg();

inline constexpr std::array<std::string_view, 7> video_endings{".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif"};

/// A video, written by an ffmpeg process: in the format that its ending stands for, or as MP4 if it is not one of
/// those. Everything throws Error, with what ffmpeg has said.
class VideoEncoder {
 public:
  /// The sides must be even.
  VideoEncoder(std::string path, render::Size size, Hertz rate);
  VideoEncoder(const VideoEncoder&) = delete;
  VideoEncoder& operator=(const VideoEncoder&) = delete;
  ~VideoEncoder() { static_cast<void>(ffmpeg_->wait()); }

  void add(const render::Image& image);
  /// Only now does the file take the place of an earlier one, and not even now if the run has failed.
  void finish(RunResult result);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail();

  std::string path_;
  Draft draft_;
  std::optional<HelperProgram> ffmpeg_;
};

}  // namespace substep::app
