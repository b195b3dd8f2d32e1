#include "view/video_encoder.hpp"

#include "base/text.hpp"
#include "platform/desktop.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <system_error>

namespace substep::app {
namespace {

constexpr std::string_view ffmpeg_input =
    "ffmpeg -loglevel error -y -f rawvideo -pixel_format rgb24 -video_size {}x{} -framerate {} -i pipe:0 {}";

// The container is named, since the draft's own name does not give it. No codec is, so that ffmpeg takes the best that
// it has for that container.
std::string ffmpeg_output_for(const std::string& ending, Hertz rate) {
  // A GIF counts time in hundredths of a second, and browsers slow down any frame of less than two. Each frame gets a
  // palette of its own, since one for them all would hold the whole video in memory.
  if (ending == ".gif") {
    return fmt::format("-vf fps={},split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif",
                       std::min(rate.value, 50.0));
  }
  // The colour tags are set on the frames, since from 7.1 ffmpeg passes over those among the output's options.
  const std::string colours =
      "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
  if (ending == ".webm") return colours + " -crf 24 -b:v 0 -f webm";
  // x264 takes its quality from -qmax, and the others from -q.
  const std::string quality = colours + " -qmax 22 -q:v 3";
  if (ending == ".mkv") return quality + " -f matroska";
  if (ending == ".avi") return quality + " -f avi";
  return quality + " -movflags +faststart -f " + (ending == ".mov" ? "mov" : "mp4");
}

std::vector<std::string> split_at(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> pieces;
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

}  // namespace

std::filesystem::path find_ffmpeg() {
  if (const std::optional<std::filesystem::path> program = find_program("ffmpeg")) return *program;
  throw Error(fmt::format("a video needs ffmpeg, which is not on the PATH; {}", desktop_words().getting_ffmpeg));
}

VideoEncoder::VideoEncoder(std::string path, render::Size size, Hertz rate) : path_(std::move(path)), draft_(path_) {
  const std::filesystem::path program = find_ffmpeg();
  check_writable(path_);
  const std::string output = ffmpeg_output_for(lower(std::filesystem::path(path_).extension().string()), rate);
  std::vector<std::string> words =
      split_at(fmt::format(ffmpeg_input, size.width, size.height, rate.value, output), ' ');
  words.push_back(
      fmt::format("file:{}", draft_.path().string()));  // So that no name is taken for an option or an address.
  words.front() = program.string();
  try {
    ffmpeg_.emplace(words, HelperProgram::Kept::errors);
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot start {}: {}", program.string(), error.code().message()));
  }
}

void VideoEncoder::add(const render::Image& image) {
  if (!ffmpeg_->write(std::as_bytes(std::span(image.rgb)))) fail();
}

void VideoEncoder::finish(RunResult result) {
  if (!ffmpeg_->wait()) fail();
  if (result == RunResult::failed) draft_.rename(path_ = path_sparing_earlier_file(path_));
  draft_.keep();
}

void VideoEncoder::fail() {
  static_cast<void>(ffmpeg_->wait());
  const std::string said = ffmpeg_->output(1000);
  throw Error(fmt::format("ffmpeg could not write {}: {}", path_, said.empty() ? "it ended with no word" : trim(said)));
}

}  // namespace substep::app
