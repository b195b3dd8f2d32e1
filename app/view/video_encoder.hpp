#pragma once

#include "base/output_file.hpp"
#include "common/outputs.hpp"
#include "screenshot.hpp"

#include <cstdio>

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
  ~VideoEncoder() { static_cast<void>(end()); }

  void add(const render::Image& image);
  /// Only now does the file take the place of an earlier one, and not even now if the run has failed.
  void finish(RunResult result);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  /// Waits for ffmpeg. Returns whether it did well.
  [[nodiscard]] bool end();
  [[noreturn]] void fail();

  std::string path_;
  Draft draft_;
  File ffmpeg_output_{std::tmpfile(), std::fclose};
  File frames_{nullptr, std::fclose};
  int process_ = 0;
};

}  // namespace substep::app
