// Sees a program's swaps, through GLX or EGL, however it comes by their functions. Their handles are all the size of a
// pointer, so this needs neither library's headers.

#include "layer/inside/preload_linux.hpp"
#include "layer/inside/swap_timer.hpp"

namespace substep::layer {
namespace {

using Handle = void*;
using GlxSwap = void(Handle, Handle);
using EglSwap = unsigned(Handle, Handle);
using EglPartialSwap = unsigned(Handle, Handle, const int*, int);
using GetProcAddress = void*(const char*);

/// Stands in for a function that the program has looked up. `id` keeps functions of one type apart.
template <typename Function, int id>
struct LookedUp;

template <int id, typename Result, typename... Arguments>
struct LookedUp<Result(Arguments...), id> {
  static inline std::atomic<void*> original{nullptr};

  static Result call(Arguments... arguments) {
    auto* function = reinterpret_cast<Result (*)(Arguments...)>(original.load());
    if constexpr (std::is_same_v<Result(Arguments...), GetProcAddress>) {
      return swap_hook_for(arguments..., function(arguments...));
    } else {
      const SwapTimer timer;
      return function(arguments...);
    }
  }

  /// It can stand in for one function. Another of the same name is left as it is.
  static void* hook_for(void* found) {
    void* known = nullptr;
    return original.compare_exchange_strong(known, found) || known == found ? reinterpret_cast<void*>(&call) : found;
  }
};

template <typename Function>
Function* original_of(const char* name) {
  return reinterpret_cast<Function*>(find_original(name, gl_libraries));
}

}  // namespace

void* swap_hook_for(const char* name, void* found) {
  if (found == nullptr) return nullptr;
  const std::string_view wanted(name);
  if (wanted == "glXSwapBuffers") return LookedUp<GlxSwap, 0>::hook_for(found);
  if (wanted == "eglSwapBuffers") return LookedUp<EglSwap, 0>::hook_for(found);
  if (wanted == "eglSwapBuffersWithDamageKHR") return LookedUp<EglPartialSwap, 0>::hook_for(found);
  if (wanted == "eglSwapBuffersWithDamageEXT") return LookedUp<EglPartialSwap, 1>::hook_for(found);
  if (wanted == "glXGetProcAddress") return LookedUp<GetProcAddress, 0>::hook_for(found);
  if (wanted == "glXGetProcAddressARB") return LookedUp<GetProcAddress, 1>::hook_for(found);
  if (wanted == "eglGetProcAddress") return LookedUp<GetProcAddress, 2>::hook_for(found);
  return found;
}

// These are for programs that link the libraries.
// NOLINTBEGIN(readability-identifier-naming): GLX and EGL name them.
extern "C" void glXSwapBuffers(Handle display, Handle drawable) {
  static auto* const original = original_of<GlxSwap>("glXSwapBuffers");
  const SwapTimer timer;
  original(display, drawable);
}

extern "C" unsigned eglSwapBuffers(Handle display, Handle surface) {
  static auto* const original = original_of<EglSwap>("eglSwapBuffers");
  const SwapTimer timer;
  return original(display, surface);
}

extern "C" void* glXGetProcAddress(const char* name) {
  static auto* const original = original_of<GetProcAddress>("glXGetProcAddress");
  return swap_hook_for(name, original(name));
}

extern "C" void* glXGetProcAddressARB(const char* name) {
  static auto* const original = original_of<GetProcAddress>("glXGetProcAddressARB");
  return swap_hook_for(name, original(name));
}

extern "C" void* eglGetProcAddress(const char* name) {
  static auto* const original = original_of<GetProcAddress>("eglGetProcAddress");
  return swap_hook_for(name, original(name));
}
// NOLINTEND(readability-identifier-naming)

}  // namespace substep::layer
