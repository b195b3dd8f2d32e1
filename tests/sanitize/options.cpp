// Linked into sanitised programs, so that the sanitizers get on with the OpenCL and OpenGL drivers.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizers name these.
extern "C" {

// GCC 12's runtime misjudges where a loaded library's thread-local storage is, and the leak check then crashes at
// times.
const char* __asan_default_options() {
  return "intercept_tls_get_addr=0:print_suppressions=0";
}

// Drivers keep their compilers' state until the process ends. The test driver counts OpenCL objects instead. Assimp
// loses 2 kB when it gives up on a damaged STL file.
const char* __lsan_default_suppressions() {
  return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\nleak:_dri.so\nleak:libassimp\n";
}

// Once a driver is unloaded, all that its globals held would pass for a leak.
int dlclose(void* /*library*/) noexcept {
  return 0;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
