#include "bench/bench.hpp"
#include "common/handoff_cost.hpp"
#include "common/scene_setup.hpp"

#include <substep/sim/simulation.hpp>

#include <fmt/format.h>

namespace substep::app {

void bench_handoff(Bench& bench, const Report& report) {
  const Interop& interop = bench.graphics().interop;
  const sim::Simulation million(interop.compute(), set_up_scene({.particles = 1'048'576}));
  const sim::Simulation one(interop.compute(), set_up_scene({.particles = 1}));
  for (const Interop::Verdict& verdict : interop.verdicts()) {
    if (verdict.obstacle) {
      say(fmt::format("no {} hand-off: {}", name(verdict.path), *verdict.obstacle));
    } else {
      report(measure_handoff(bench.graphics(), verdict.path, {.workload = million.workload(), .tiny = one.workload()}));
    }
  }
}

}  // namespace substep::app
