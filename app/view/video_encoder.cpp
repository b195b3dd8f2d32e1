#include "view/video_encoder.hpp"

#include "base/text.hpp"
#include "common/spawn.hpp"

#include <substep/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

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
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : split_at(folders != nullptr ? folders : "", ':')) {
    std::filesystem::path program = std::filesystem::path(folder) / "ffmpeg";
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  throw Error("a video needs ffmpeg, which is not on the PATH; on Debian or Ubuntu, `sudo apt install ffmpeg`");
}

VideoEncoder::VideoEncoder(std::string path, render::Size size, Hertz rate) : path_(std::move(path)), draft_(path_) {
  const std::filesystem::path program = find_ffmpeg();
  check_writable(path_);
  std::array<int, 2> ends{};
  if (!ffmpeg_output_ || pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot start ffmpeg: " + system_reason());
  const File reading(fdopen(ends[0], "r"), std::fclose);
  frames_.reset(fdopen(ends[1], "w"));
  const std::string output = ffmpeg_output_for(lower(std::filesystem::path(path_).extension().string()), rate);
  std::vector<std::string> words =
      split_at(fmt::format(ffmpeg_input, size.width, size.height, rate.value, output), ' ');
  words.push_back(
      fmt::format("file:{}", draft_.path().string()));  // So that no name is taken for an option or an address.
  words.front() = program.string();
  try {
    // Ctrl-C must leave it to finish the file.
    process_ = spawn(
        {.words = std::move(words), .input = ends[0], .output = fileno(ffmpeg_output_.get()), .spared_ctrl_c = true});
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot start {}: {}", program.string(), error.code().message()));
  }
}

void VideoEncoder::add(const render::Image& image) {
  if (std::fwrite(image.rgb.data(), 1, image.rgb.size(), frames_.get()) != image.rgb.size()) fail();
}

void VideoEncoder::finish(RunResult result) {
  if (!end()) fail();
  if (result == RunResult::failed) draft_.rename(path_ = path_sparing_earlier_file(path_));
  draft_.keep();
}

bool VideoEncoder::end() {
  frames_.reset();
  int status = -1;
  while (process_ != 0 && waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status == 0;
}

void VideoEncoder::fail() {
  static_cast<void>(end());
  std::string said(1000, ' ');
  said.resize(
      static_cast<std::size_t>(std::max<ssize_t>(pread(fileno(ffmpeg_output_.get()), said.data(), said.size(), 0), 0)));
  throw Error(fmt::format("ffmpeg could not write {}: {}", path_, said.empty() ? "it ended with no word" : trim(said)));
}

}  // namespace substep::app
