#include "gl/gpu_clock.hpp"

namespace substep {
namespace {

// Two crystals part by 0.1 ms a second at most, so the clocks are aligned again this often.
constexpr Seconds alignment_life{1.0};
// Well above that drift. A time further than this outside what the host saw is from a clock that has jumped.
constexpr Milliseconds tolerance{1.0};

}  // namespace

void GpuClock::mark() {
  marked_ = host_now();
  gl_.QueryCounter(query_.name(), GL_TIMESTAMP);
}

// Of a few readings, the one that took least time was least disturbed.
void GpuClock::align() {
  std::optional<Milliseconds> quickest;
  for (int reading = 0; reading < 3; ++reading) {
    const Instant before = host_now();
    GLint64 nanoseconds = 0;
    gl_.GetInteger64v(GL_TIMESTAMP, &nanoseconds);
    aligned_ = host_now();
    if (quickest && aligned_ - before >= *quickest) continue;
    quickest = aligned_ - before;
    gpu_origin_ = before + *quickest / 2 - std::chrono::nanoseconds(nanoseconds);
  }
}

std::optional<Instant> GpuClock::passed() {
  GLint64 nanoseconds = 0;
  gl_.GetQueryObjecti64v(query_.name(), GL_QUERY_RESULT, &nanoseconds);
  if (host_now() - aligned_ > alignment_life) align();
  const Instant moment = gpu_origin_ + std::chrono::nanoseconds(nanoseconds);
  if (moment > marked_ - tolerance && moment < host_now() + tolerance) return moment;
  aligned_ = {};  // The GPU's clock may have started again, as it does after a suspend.
  return std::nullopt;
}

}  // namespace substep
