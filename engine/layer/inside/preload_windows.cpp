// Windows has no preloading. So once this library is in the program, it puts its own functions into the tables through
// which the program's modules call other libraries.

#include "base/windows.hpp"
#include "layer/injection_windows.hpp"
#include "layer/inside/preload.hpp"
#include "layer/inside/swap_timer.hpp"

#include <psapi.h>

#include <cwchar>
#include <span>

namespace substep::layer {
namespace {

HMODULE own_module = nullptr;

// The first of that name, since one that a program brings may load the system's. It is pinned, since the hooks keep the
// addresses of its functions.
HMODULE loader_module() {
  static std::atomic<HMODULE> known{nullptr};
  HMODULE found = known;
  if (found == nullptr && GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"OpenCL.dll", &found) != FALSE)
    known = found;
  return found;
}

std::wstring file_of(HMODULE module) {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

void* hook_for(const char* name, void* found);

// Changing the tables.

void overwrite(ULONGLONG& entry, void* function) {
  // Two threads could each put the other's protection back. The loader's lock is never taken while this one is held.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  DWORD protection = 0;
  if (VirtualProtect(&entry, sizeof entry, PAGE_READWRITE, &protection) == FALSE) return;
  entry = reinterpret_cast<ULONGLONG>(function);
  VirtualProtect(&entry, sizeof entry, protection, &protection);
}

template <typename Part>
Part* part_of(HMODULE module, ULONGLONG offset) {
  return reinterpret_cast<Part*>(reinterpret_cast<std::byte*>(module) + offset);
}

void hook_imports(HMODULE module) {
  const auto headers = static_cast<ULONGLONG>(part_of<IMAGE_DOS_HEADER>(module, 0)->e_lfanew);
  const DWORD imports = part_of<IMAGE_NT_HEADERS>(module, headers)
                            ->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT]
                            .VirtualAddress;
  if (imports == 0) return;
  for (const auto* library = part_of<IMAGE_IMPORT_DESCRIPTOR>(module, imports); library->Name != 0; ++library) {
    if (library->OriginalFirstThunk == 0) continue;  // Such a module keeps no names.
    const auto* name = part_of<ULONGLONG>(module, library->OriginalFirstThunk);
    for (auto* entry = part_of<ULONGLONG>(module, library->FirstThunk); *name != 0; ++name, ++entry) {
      if (IMAGE_SNAP_BY_ORDINAL64(*name)) continue;
      void* found = reinterpret_cast<void*>(*entry);  // NOLINT(performance-no-int-to-ptr): it is a function's address.
      void* hook = hook_for(part_of<char>(module, *name + offsetof(IMAGE_IMPORT_BY_NAME, Name)), found);
      if (hook != found) overwrite(*entry, hook);
    }
  }
}

// Windows' own libraries and the drivers are left alone, except the C libraries, which start other programs.
bool belongs_to_program(HMODULE module) {
  for (const wchar_t* name : std::initializer_list<const wchar_t*>{nullptr, L"msvcrt.dll", L"ucrtbase.dll"}) {
    if (module == GetModuleHandleW(name)) return true;
  }
  std::wstring windows(MAX_PATH, L'\0');
  windows.resize(GetSystemWindowsDirectoryW(windows.data(), MAX_PATH));
  windows += L'\\';
  return module != own_module && _wcsnicmp(file_of(module).c_str(), windows.c_str(), windows.size()) != 0;
}

void hook_loaded_modules() {
  std::vector<HMODULE> modules(4096);
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(), static_cast<DWORD>(modules.size() * sizeof(HMODULE)), &bytes);
  for (HMODULE module : std::span(modules).first(std::min(modules.size(), bytes / sizeof(HMODULE)))) {
    HMODULE held = nullptr;  // So that no other thread unloads it meanwhile.
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, reinterpret_cast<LPCWSTR>(module), &held) == FALSE)
      continue;
    if (belongs_to_program(held)) hook_imports(held);
    FreeLibrary(held);
  }
}

// The ways by which a program comes by more functions, modules and processes. This library's own table is never
// changed, so its calls reach Windows.

FARPROC WINAPI get_proc_address(HMODULE module, LPCSTR name) {
  FARPROC found = GetProcAddress(module, name);
  if (found == nullptr || IS_INTRESOURCE(name)) return found;
  return reinterpret_cast<FARPROC>(hook_for(name, reinterpret_cast<void*>(found)));
}

HMODULE hooking_its_imports(HMODULE loaded) {
  if (loaded != nullptr) hook_loaded_modules();
  return loaded;
}

template <typename Letter, typename Startup, auto create>
BOOL WINAPI create_process(const Letter* program, Letter* line, SECURITY_ATTRIBUTES* process,
                           SECURITY_ATTRIBUTES* thread, BOOL inherit, DWORD flags, void* environment,
                           const Letter* folder, Startup* startup, PROCESS_INFORMATION* started) {
  if (create(program, line, process, thread, inherit, flags | CREATE_SUSPENDED, environment, folder, startup,
             started) == FALSE)
    return FALSE;
  load_at_start(started->hProcess, started->hThread, file_of(own_module));
  if ((flags & CREATE_SUSPENDED) == 0) ResumeThread(started->hThread);
  return TRUE;
}

// A program asks the driver for Direct3D's acquire and release, so they are in no table.

constexpr std::array transfer_names{"clEnqueueAcquireD3D11ObjectsKHR", "clEnqueueReleaseD3D11ObjectsKHR",
                                    "clEnqueueAcquireD3D11ObjectsNV", "clEnqueueReleaseD3D11ObjectsNV"};
std::array<std::atomic<void*>, transfer_names.size()> transfers;

template <std::size_t index>
cl_int pass_transfer(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
                     const cl_event* waits, cl_event* event) {
  const Command command{.function = transfer_names[index]};
  Tracker::Enqueue enqueue(queue, command, event);
  const auto original = reinterpret_cast<decltype(&pass_transfer<index>)>(transfers[index].load());
  const cl_int status = original(queue, count, objects, wait_count, waits, enqueue.event());
  enqueue.finish(status == CL_SUCCESS);
  return status;
}

// A hook can stand in for one function. Another driver's of the same name is left as it is.
void* get_extension_function(cl_platform_id platform, const char* name) {
  const std::array hooks{pass_transfer<0>, pass_transfer<1>, pass_transfer<2>, pass_transfer<3>};
  void* find = find_in_loader("clGetExtensionFunctionAddressForPlatform");
  void* found = reinterpret_cast<decltype(&get_extension_function)>(find)(platform, name);
  for (std::size_t index = 0; index < hooks.size() && found != nullptr; ++index) {
    void* known = nullptr;
    if (std::string_view(name) != transfer_names.at(index)) continue;
    if (transfers.at(index).compare_exchange_strong(known, found) || known == found)
      return reinterpret_cast<void*>(hooks.at(index));
  }
  return found;
}

void* hook_for(const char* name, void* found) {
  const std::string_view wanted(name);
  const auto hook = [](auto function) { return reinterpret_cast<void*>(+function); };
  if (wanted == "clGetExtensionFunctionAddressForPlatform" && lies_in_loader(found))
    return hook(get_extension_function);
  if (wanted.starts_with("cl")) return opencl_hook_for(name, found);
  if (wanted == "GetProcAddress") return hook(get_proc_address);
  if (wanted == "CreateProcessA") return hook(create_process<char, STARTUPINFOA, CreateProcessA>);
  if (wanted == "CreateProcessW") return hook(create_process<wchar_t, STARTUPINFOW, CreateProcessW>);
  if (wanted == "LoadLibraryA") return hook([](LPCSTR file) { return hooking_its_imports(LoadLibraryA(file)); });
  if (wanted == "LoadLibraryW") return hook([](LPCWSTR file) { return hooking_its_imports(LoadLibraryW(file)); });
  if (wanted == "LoadLibraryExA")
    return hook(
        [](LPCSTR file, HANDLE none, DWORD how) { return hooking_its_imports(LoadLibraryExA(file, none, how)); });
  if (wanted == "LoadLibraryExW")
    return hook(
        [](LPCWSTR file, HANDLE none, DWORD how) { return hooking_its_imports(LoadLibraryExW(file, none, how)); });
  if (wanted != "SwapBuffers") return found;
  return hook([](HDC window) {
    const SwapTimer timer;
    return SwapBuffers(window);
  });
}

}  // namespace

void* find_in_loader(const char* name) {
  return function_in(loader_module(), name);
}

bool lies_in_loader(void* function) {
  HMODULE module = nullptr;
  return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            static_cast<LPCWSTR>(function), &module) != FALSE &&
         module == loader_module();
}

}  // namespace substep::layer

// NOLINTNEXTLINE(readability-identifier-naming): Windows names it.
extern "C" BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void* /*reserved*/) {
  using namespace substep::layer;
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  // Pinned, since the program's tables will point into it.
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(module), &own_module);
  hook_loaded_modules();
  return TRUE;
}
