#include "base/clock.hpp"
#include "base/file_system.hpp"
#include "base/mapped_file.hpp"
#include "base/windows.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep {
namespace {

// A virus scanner or the indexer holds each new file for a moment, and no file that is open can be replaced.
constexpr Seconds patience_with_holders{1.0};
constexpr Milliseconds holder_poll_interval{20.0};

// Others may go on reading, writing and renaming it, as on other systems.
OwnedHandle open_shared(const std::filesystem::path& path, DWORD access) {
  return own(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                         OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace

std::error_code sync_to_disk(const std::filesystem::path& path) {
  const OwnedHandle file = open_shared(path, GENERIC_WRITE);
  if (file && FlushFileBuffers(file.get()) != FALSE) return {};
  const std::error_code error = last_windows_error();
  // These say that the file system has no such operation, as in some shared folders, and not that a write failed.
  return error.value() == ERROR_INVALID_FUNCTION || error.value() == ERROR_NOT_SUPPORTED ? std::error_code() : error;
}

std::error_code replace_file(const std::filesystem::path& draft, const std::filesystem::path& target) {
  const Instant give_up = host_now() + patience_with_holders;
  while (MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == FALSE) {
    const std::error_code error = last_windows_error();
    const bool held = error.value() == ERROR_SHARING_VIOLATION || error.value() == ERROR_ACCESS_DENIED;
    if (!held) return error;
    // Windows says "Access is denied" of a target that is open, which would send the user to its permissions.
    if (host_now() > give_up) return {ERROR_SHARING_VIOLATION, std::system_category()};
    sleep_for(holder_poll_interval);
  }
  return {};
}

// MinGW's last_write_time has only whole seconds, so it would miss the second of two quick edits.
std::optional<std::int64_t> write_stamp(const std::filesystem::path& path) {
  const OwnedHandle file = open_shared(path, FILE_READ_ATTRIBUTES);
  FILETIME written{};
  if (!file || GetFileTime(file.get(), nullptr, nullptr, &written) == FALSE) return std::nullopt;
  return static_cast<std::int64_t>(ticks_in(written));
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const OwnedHandle file = open_shared(path, GENERIC_READ);
  LARGE_INTEGER size{};
  const bool sized = file && GetFileSizeEx(file.get(), &size) != FALSE;
  if (sized && size.QuadPart == 0) return;
  const OwnedHandle mapping =
      own(sized ? CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr) : nullptr);
  if (mapping) start_ = MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0);
  if (start_ == nullptr) {
    const std::error_code error = last_windows_error();
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.message()));
  }
  size_ = static_cast<std::size_t>(size.QuadPart);
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) UnmapViewOfFile(start_);
}

}  // namespace substep
