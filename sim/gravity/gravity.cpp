#include "gravity/gravity.hpp"

#include "solver/particle_store.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace substep::sim {
namespace {

constexpr double wanted_steps_per_second = 150.0;

// Rough pairs per clock for one compute unit. Vendors mean very different things by one.
double pairs_per_clock(const DeviceInfo& device, const RealType& real) {
  if (device.kind != DeviceKind::gpu) return real.is_double() ? 0.25 : 1.0;
  const double single = device.vendor.starts_with("NVIDIA") ? 7.0 : device.vendor.starts_with("Intel") ? 0.4 : 3.0;
  return real.is_double() ? single / 16.0 : single;
}

// 1,024, 1,536, 2,048, 3,072...
std::size_t default_count(const DeviceInfo& device, const RealType& real) {
  const double clock = 1e6 * std::clamp(device.clock_mhz, 1000U, 3000U);
  const double pairs = device.compute_units * clock * pairs_per_clock(device, real) / wanted_steps_per_second;
  const auto count = std::max<std::size_t>(static_cast<std::size_t>(std::sqrt(pairs)), 1024);
  const std::size_t power = std::bit_floor(count);
  return power + (count & power / 2);
}

std::unique_ptr<Solver> make_gravity(ParticleStore& store) {
  const bool wide = store.device().kind == DeviceKind::gpu && store.device().max_group_size >= 256;
  return store.count() <= (wide ? 256U : 32U) ? make_fused_gravity(store) : make_tiled_gravity(store);
}

}  // namespace

SolverKind gravity_solver() {
  return {.name = "gravity",
          .parameters = {{.key = "gravity.constant",
                          .help = "Newton's G",
                          .unit = "length^3/(mass time^2)",
                          .value = 1.0,
                          .max = 1e30,
                          .slider_min = 0.1,
                          .slider_max = 4.0},
                         {.key = "gravity.softening",
                          .help = "Distance within which gravity fades",
                          .unit = "length",
                          .value = 0.05,
                          .max = 1e18,
                          .slider_min = 0.0,
                          .slider_max = 0.5},
                         {.key = "gravity.method", .help = "How forces are summed", .words = {"direct"}}},
          .scratch_reals = 12,
          .default_count = default_count,
          .make = make_gravity};
}

}  // namespace substep::sim
