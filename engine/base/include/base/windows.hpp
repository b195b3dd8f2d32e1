#pragma once

// For the files whose names end in _windows, and no others.

#include <windows.h>

#include <cstdint>
#include <memory>
#include <system_error>

namespace substep {

struct CloseWindowsHandle {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, CloseWindowsHandle>;

/// Null for either of the values by which Windows reports a failure.
[[nodiscard]] inline OwnedHandle own(HANDLE handle) {
  return OwnedHandle(handle != INVALID_HANDLE_VALUE ? handle : nullptr);  // NOLINT(performance-no-int-to-ptr)
}

[[nodiscard]] inline std::error_code last_windows_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

/// In Windows' unit of 100 ns.
[[nodiscard]] inline std::uint64_t ticks_in(const FILETIME& time) {
  return std::uint64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime;
}

/// Null if `library` is null, or lacks the function.
[[nodiscard]] inline void* function_in(HMODULE library, const char* name) {
  return library != nullptr ? reinterpret_cast<void*>(GetProcAddress(library, name)) : nullptr;
}

}  // namespace substep
