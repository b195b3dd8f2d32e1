// A file that follows defines FORCE_KERNEL(name, softened, measuring), and then uses this. Measuring adds the
// potential, and leaves every bit of the force as it was.
#define FORCE_KERNELS                       \
  FORCE_KERNEL(force_bare, false, false)    \
  FORCE_KERNEL(force_softened, true, false) \
  FORCE_KERNEL(measure_bare, false, true)   \
  FORCE_KERNEL(measure_softened, true, true)
