// What a user's kernel over a field costs, beside the same kernel with no engine around it.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "compute/cl.hpp"
#include "core/field_data.hpp"
#include "core/kernel_device.hpp"
#include "run/frame_loop.hpp"
#include "solvers/custom/field_source.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::app {
namespace {

constexpr std::string_view stencil_scene = R"(version = 1
fields.u = {{ type = "{0}", size = [{1}, {1}] }}
[kernel]
start = ["fill"]
steps = ["diffuse"]
source = """
kernel void fill(global {0}* u) {{ u[CELL] = 1 + CELL % 7; }}
kernel void diffuse(global const {0}* restrict u, global {0}* restrict next_u) {{
  const int x = get_global_id(0), y = get_global_id(1);
  next_u[CELL] = 0.2f * (u[CELL] + AT(u, x - 1, y) + AT(u, x + 1, y) + AT(u, x, y - 1) + AT(u, x, y + 1));
}}"""
)";

// A blur along a line that grows and shrinks. `taps` sets its cost.
constexpr std::string_view filter_scene = R"(version = 1
dt = {0}
pacing = "realtime"
parameters.taps = 16
draw.field = "result"
[fields]
photo = {{ type = "uchar4", size = [{1}, {2}] }}
result = "uchar4"
[kernel]
start = ["paint"]
steps = ["blur"]
source = """
kernel void paint(global uchar4* photo) {{
  const uint x = get_global_id(0), y = get_global_id(1);
  photo[CELL] = (uchar4)((uchar)(x ^ y), (uchar)(x / 16), (uchar)(y / 9), (uchar)255);
}}
kernel void blur(global const uchar4* photo, global uchar4* result, int taps, float time) {{
  const float2 here = (float2)((float)get_global_id(0), (float)get_global_id(1));
  const float2 along = (float2)(24, 10) * (time - floor(time)) / taps;
  float4 sum = 0;
  for (int tap = 0; tap < taps; ++tap) sum += convert_float4(AT(photo, here.x + tap * along.x, here.y + tap * along.y));
  result[CELL] = convert_uchar4_sat(sum / taps);
}}"""
)";

// The median of a few turns of about a fifth of a second. `run` does so many steps, and waits for them.
Seconds time_of_a_step(const std::function<void(std::uint64_t)>& run) {
  const auto each_of = [&](std::uint64_t steps) {
    const Instant begun = host_now();
    run(steps);
    return Seconds(host_now() - begun).count() / static_cast<double>(steps);
  };
  each_of(2);
  const std::uint64_t steps = static_cast<std::uint64_t>(0.2 / each_of(2)) + 1;
  std::vector<double> times(5);
  for (double& time : times) time = each_of(steps);
  return Seconds(percentile(times, 0.5));
}

Seconds step_in_a_pacer(const Compute& compute, const sim::Simulation& simulation) {
  Pacer pacer(compute.queue(), simulation.workload(), nullptr, {.submit_thread = false});
  return time_of_a_step([&](std::uint64_t steps) { pacer.run_flat_out(pacer.status().step + steps); });
}

// Whole launches and a wait, with the best of several shapes of work-group.
Seconds step_in_a_bare_loop(const Compute& compute, const sim::Scene& scene) {
  const sim::FieldSpec& field = scene.fields().front();
  sim::KernelDevice device(compute, sim::Precision::float32);
  const std::string macros = sim::field_source(scene.fields(), {.high = {1, 1, 1}}, field.size, device);
  const sim::Kernel kernel = device.build({}, "", macros + scene.kernel->source).kernel("diffuse");
  const std::size_t bytes = sim::field_bytes(field.size, field.type, device.precision());
  std::array buffers{device.allocate_bytes(bytes), device.allocate_bytes(bytes)};
  sim::enqueue_fill(device.main_queue(), buffers[0], sim::unconverted(1.0F), 0, bytes);

  using Pair = std::array<std::size_t, 2>;
  const Pair size{field.size.x, field.size.y};
  Seconds best = Seconds::max();
  for (const Pair& group : {Pair{256, 1}, Pair{128, 2}, Pair{64, 4}, Pair{32, 8}, Pair{128, 4}}) {
    best = std::min(best, time_of_a_step([&](std::uint64_t steps) {
                      for (std::uint64_t step = 0; step < steps; ++step) {
                        kernel.set({{"u", buffers[0]}, {"next_u", buffers[1]}});
                        check(clEnqueueNDRangeKernel(device.main_queue(), kernel.handle(), 2, nullptr, size.data(),
                                                     group.data(), 0, nullptr, nullptr),
                              "clEnqueueNDRangeKernel");
                        std::swap(buffers[0], buffers[1]);
                      }
                      sim::finish(device.main_queue());
                    }));
  }
  return best;
}

}  // namespace

// Each field is 256 MiB, beyond any cache. A step has to read it and write it once.
void bench_stencil(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  const double ceiling = memory_ceiling(compute);
  for (const auto& [type, side] : {std::pair{"float", 8192}, {"float4", 4096}}) {
    const sim::Scene scene = sim::parse_scene(fmt::format(stencil_scene, type, side), "stencil");
    const sim::FieldSpec& field = scene.fields().front();
    const double gigabytes = 2e-9 * static_cast<double>(sim::field_bytes(field.size, field.type, scene.precision()));
    const Seconds own = step_in_a_pacer(compute, sim::Simulation(compute, scene));
    const Seconds bare = with_cl_errors([&] { return step_in_a_bare_loop(compute, scene); });
    report({{"type", type},
            {"side", static_cast<double>(side)},
            {"step_ms", Milliseconds(own).count()},
            {"gb_per_s", gigabytes / own.count()},
            {"ceiling_percent", 100.0 * gigabytes / own.count() / ceiling},
            {"bare_loop_percent", 100.0 * bare / own}});
  }
}

// One step a frame, of a filter that has been lengthened until it takes 3 ms. A CPU gets a smaller image.
void bench_filter(Bench& bench, const Report& report) {
  constexpr Milliseconds wanted{3.0};
  const RunCommand command = bench.run_command();
  const Compute compute(bench.graphics().interop.compute().device());
  const render::Size size =
      compute.device().kind == DeviceKind::gpu ? render::Size{3840, 2160} : render::Size{640, 360};
  sim::Scene scene =
      sim::parse_scene(fmt::format(filter_scene, 1.0 / command.rate->value, size.width, size.height), "filter");
  Seconds cost{};
  for (int round = 0; round < 4; ++round) {
    if (round > 0)
      scene.parameters.set("taps", std::max(std::round(scene.parameters.at("taps").value * (wanted / cost)), 1.0));
    cost = step_in_a_pacer(compute, sim::Simulation(compute, scene));
  }
  FrameLoop frame_loop(bench.graphics(), scene, command);
  frame_loop.run();
  const PacingSummary pacing = frame_loop.drawn_outcome().pacing;
  const auto percent_of_frames = [&](std::uint64_t frames) {
    return 100.0 * static_cast<double>(frames) / static_cast<double>(pacing.judged_frames);
  };
  report({{"image", fmt::format("{}x{}", size.width, size.height)},
          {"filter_ms", Milliseconds(cost).count()},
          {"target_hz", command.rate->value},
          {"fps", pacing.rate ? pacing.rate->value : std::nan("")},
          {"frames", static_cast<double>(pacing.judged_frames)},
          {"late_percent", percent_of_frames(pacing.late_frames)},
          {"stale_percent", percent_of_frames(pacing.stale_frames)},
          {"steps_per_s", frame_loop.outcome().steps_per_second}});
}

}  // namespace substep::app
