#pragma once

#include <substep/telemetry.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace substep {

enum class FrameFormat {
  capture,  ///< CSV, a row for each frame, which `substep report` reads.
  trace,    ///< Chrome's trace JSON, which Perfetto reads.
};

inline constexpr int capture_format_version = 1;

/// What a file says about its run, as keys and values.
using Properties = std::vector<std::pair<std::string, std::string>>;

/// Writes frame records to a file, on a thread of its own. The file is whole after each write, four times a second.
class FrameFile {
 public:
  /// A file that is already at `path` is kept under a numbered name. Throws InputError if `path` cannot be opened.
  FrameFile(const std::filesystem::path& path, FrameFormat format, const Properties& properties = {});
  FrameFile(const FrameFile&) = delete;
  FrameFile& operator=(const FrameFile&) = delete;
  ~FrameFile();

  /// Never waits for the disk. If that falls too far behind, frames are dropped, counted and reported.
  void add(const FrameRecord& record);
  /// Writes what is left and closes the file.
  void close();

  [[nodiscard]] const std::filesystem::path& path() const;
  /// Where the earlier file went, if there was one.
  [[nodiscard]] const std::optional<std::filesystem::path>& earlier_file() const;
  [[nodiscard]] std::uint64_t frames() const;
  /// Why the file is incomplete, if it is: a full disk, for example.
  [[nodiscard]] std::optional<std::string> problem() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep
