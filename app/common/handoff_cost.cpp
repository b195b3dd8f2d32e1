#include "common/handoff_cost.hpp"

#include "base/statistics.hpp"
#include "compute/cl.hpp"

namespace substep::app {
namespace {

constexpr GLsizeiptr probe_bytes = 16;

template <typename Action>
std::vector<double> times_of(std::size_t count, Action action) {
  std::vector<double> times(count);
  for (double& time : times) {
    const Instant begun = host_now();
    action();
    time = (host_now() - begun).count();
  }
  return times;
}

}  // namespace

Row measure_handoff(const Graphics& graphics, HandoffPath path, const HandoffTrial& trial) {
  const Interop& interop = graphics.interop;
  const Gl& gl = graphics.surface->gl();
  const auto queue = retained<cl::CommandQueue>(interop.compute().queue());
  const std::size_t bytes = trial.workload.snapshot_bytes();

  const GlBuffer probe(gl);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, probe.name());
  gl.BufferData(GL_COPY_WRITE_BUFFER, 2 * probe_bytes, nullptr, GL_DYNAMIC_COPY);
  const auto read_in_gl = [&](GLuint buffer) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, probe.name());
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, probe_bytes, probe_bytes);
    gl.Finish();
  };

  const cl::Buffer unshared(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, probe_bytes);
  const double waits = percentile(times_of(trial.snapshots,
                                           [&] {
                                             trial.tiny.enqueue_snapshot(queue(), unshared());
                                             queue.finish();
                                             read_in_gl(probe.name());
                                           }),
                                  0.5);

  const std::unique_ptr<Handoff> handoff = interop.make_handoff(path, std::max<std::size_t>(bytes, probe_bytes));
  interop.verify(*handoff, bytes);
  const std::vector<double> times = times_of(trial.snapshots, [&] {
    const SnapshotSink::Slot slot = handoff->reserve().value();
    trial.workload.enqueue_snapshot(queue(), handoff->begin_write(queue(), slot));
    handoff->end_write(queue(), slot, bytes);
    queue.finish();
    handoff->publish(slot, {.bytes = bytes});
    read_in_gl(handoff->acquire().value().buffer);
  });
  // A cost smaller than the noise in the waits could come out below zero.
  const auto cost_at = [&](double fraction) { return std::max(percentile(times, fraction) - waits, 0.0); };
  return {{"path", std::string(name(path))},
          {"verified_bytes", static_cast<double>(bytes)},
          {"cost_ms", cost_at(0.5)},
          {"cost_p90_ms", cost_at(0.9)},
          {"waits_ms", waits}};
}

}  // namespace substep::app
