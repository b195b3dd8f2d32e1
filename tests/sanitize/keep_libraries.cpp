// Linked into sanitised programs. Once a driver is unloaded, LeakSanitizer takes all that its globals held for a leak.

extern "C" int dlclose(void* /*library*/) noexcept {
  return 0;
}
