// Linked into the engine's tests under ThreadSanitizer.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer names this.
// The drivers are not instrumented, so the sanitizer sees their calls to the C library and not the atomic operations
// that order those calls.
extern "C" const char* __tsan_default_options() {
  return "ignore_noninstrumented_modules=1:halt_on_error=1";
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
