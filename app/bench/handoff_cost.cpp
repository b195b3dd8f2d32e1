// The cost of one snapshot on each path: everything from packing it until OpenGL has read from it, done in series on an
// idle device, less the same waits around no snapshot.

#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "compute/cl.hpp"
#include "simulation.hpp"
#include "telemetry/statistics.hpp"

#include <cmath>

namespace substep::app {
namespace {

constexpr std::size_t snapshot_particles = 1'048'576;
constexpr int snapshots_timed = 200;
constexpr GLsizeiptr probe_bytes = 16;

template <typename Action>
std::vector<double> times_of(Action action) {
  std::vector<double> times(snapshots_timed);
  for (double& time : times) {
    const Instant begun = host_now();
    action();
    time = (host_now() - begun).count();
  }
  return times;
}

}  // namespace

void bench_handoff(Bench& bench, const Report& report) {
  const Interop& interop = bench.graphics().interop;
  const Gl& gl = bench.graphics().surface->gl();
  const auto queue = retained<cl::CommandQueue>(interop.compute().queue());
  const sim::Simulation simulation(interop.compute(), set_up_scene({.particles = snapshot_particles}));
  const sim::Simulation one_particle(interop.compute(), set_up_scene({.particles = 1}));
  const std::size_t bytes = simulation.solver().snapshot_bytes();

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
  const double waits = percentile(times_of([&] {
                                    one_particle.solver().enqueue_snapshot(queue(), unshared());
                                    queue.finish();
                                    read_in_gl(probe.name());
                                  }),
                                  0.5);

  for (const Interop::Verdict& verdict : interop.verdicts()) {
    if (verdict.obstacle) {
      say("no " + std::string(name(verdict.path)) + " hand-off: " + *verdict.obstacle);
      continue;
    }
    const std::unique_ptr<Handoff> handoff = interop.make_handoff(verdict.path, bytes);
    interop.verify(*handoff, bytes);
    const std::vector<double> times = times_of([&] {
      const SnapshotSink::Slot slot = handoff->reserve().value();
      simulation.solver().enqueue_snapshot(queue(), handoff->begin_write(queue(), slot));
      handoff->end_write(queue(), slot, bytes);
      queue.finish();
      handoff->publish(slot, {.bytes = bytes});
      read_in_gl(handoff->acquire().value().buffer);
    });
    report({{"path", std::string(name(verdict.path))},
            {"verified_bytes", static_cast<double>(bytes)},
            {"cost_ms", percentile(times, 0.5) - waits},
            {"cost_p90_ms", percentile(times, 0.9) - waits},
            {"waits_ms", waits}});
  }
}

}  // namespace substep::app
