// Many programs open OpenCL or OpenGL by name and ask for each function, which passes a preloaded library by. So dlsym
// is hooked too.

#include "layer/inside/preload_linux.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <optional>
#include <string>
#include <vector>

namespace substep::layer {
namespace {

using Dlsym = void* (*)(void*, const char*) noexcept;  // Or a call of it could not be a jump.

// A sanitiser calls dlsym before the functions that it intercepts can work, so this uses none: not even a static's
// guard.
std::atomic<Dlsym> known_dlsym{nullptr};

Dlsym original_dlsym() {
  if (known_dlsym == nullptr) known_dlsym = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
  return known_dlsym;
}

/// Whether it starts as the names of OpenCL, GLX and EGL do. For the same reason, this calls nothing.
bool may_be_hooked(const char* name) {
  if (name[0] == 'c') return name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
  if (name[0] == 'g') return name[1] == 'l' && name[2] == 'X';
  return name[0] == 'e' && name[1] == 'g' && name[2] == 'l';
}

bool has_in_name(std::string_view path, std::string_view library) {
  return path.substr(path.rfind('/') + 1).find(library) != std::string_view::npos;
}

std::vector<std::string> loaded_files() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* file, size_t /*size*/, void* all) {
        static_cast<std::vector<std::string>*>(all)->emplace_back(file->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

const void* file_of(const void* address) {
  Dl_info place{};
  return dladdr(address, &place) != 0 ? place.dli_fbase : nullptr;
}

/// Empty if the function is not found from here. It may still be in the scope of the library that asks.
[[gnu::noinline]] std::optional<void*> look_up_hooked(void* handle, const char* name) {
  const bool is_opencl = name[0] == 'c';
  void* found = original_dlsym()(handle, name);
  if (found == nullptr) return std::nullopt;
  if (file_of(found) != file_of(&known_dlsym))
    return is_opencl ? opencl_hook_for(name, found) : swap_hook_for(name, found);
  // A program that asks whether it has OpenCL or OpenGL at all must not take this library's functions for them.
  const bool is_loaded = find_original(name, is_opencl ? loader_library : gl_libraries) != nullptr;
  return is_loaded || handle != RTLD_DEFAULT ? found : original_dlsym()(RTLD_NEXT, name);
}

}  // namespace

void* find_original(const char* name, std::string_view library) {
  void* found = original_dlsym()(RTLD_NEXT, name);
  if (found != nullptr) return found;
  for (const std::string& path : loaded_files()) {
    if (found != nullptr || !has_in_name(path, library)) continue;
    // It is never closed, so that the function stays where it is.
    if (void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) found = original_dlsym()(handle, name);
  }
  dlerror();  // The program must not find these failures as its own.
  return found;
}

void* find_in_loader(const char* name) {
  return find_original(name, loader_library);
}

bool lies_in_loader(void* function) {
  Dl_info place{};
  return dladdr(function, &place) != 0 && has_in_name(place.dli_fname, loader_library);
}

}  // namespace substep::layer

// What RTLD_NEXT and RTLD_DEFAULT mean depends on who calls, which the original tells from its return address. So the
// last line must compile to a jump, and this library is always optimised.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" void* dlsym(void* handle, const char* name) noexcept {
  using namespace substep::layer;
  if (handle != RTLD_NEXT && may_be_hooked(name)) {
    if (const std::optional<void*> found = look_up_hooked(handle, name)) return *found;
  }
  return original_dlsym()(handle, name);
}
