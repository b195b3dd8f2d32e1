#pragma once

#include "base/windows.hpp"

#include <string>

namespace substep::layer {

/// Has a process that was made suspended load `library` once its own imports are in place, and before its first line
/// runs. This is what LD_PRELOAD does elsewhere. A 32-bit process is left alone.
inline void load_at_start(HANDLE process, HANDLE main_thread, const std::wstring& library) {
  BOOL is_32_bit = FALSE;
  if (IsWow64Process(process, &is_32_bit) == FALSE || is_32_bit != FALSE) return;
  const std::size_t bytes = (library.size() + 1) * sizeof(wchar_t);
  void* name = VirtualAllocEx(process, nullptr, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  if (name == nullptr || WriteProcessMemory(process, name, library.c_str(), bytes, nullptr) == FALSE) return;
  // kernel32.dll is at the same address in every process.
  void* load = function_in(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW");
  QueueUserAPC(reinterpret_cast<PAPCFUNC>(load), main_thread, reinterpret_cast<ULONG_PTR>(name));
}

}  // namespace substep::layer
