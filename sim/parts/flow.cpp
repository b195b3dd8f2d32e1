#include "parts/flow.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "core/reals.hpp"
#include "core/shared_types.hpp"

#include <fmt/format.h>

#include <numbers>

namespace substep::sim {
namespace shared {
#define MOST_EMITTERS most_emitters
#include "flow/layout.cl"
#undef MOST_EMITTERS
}  // namespace shared

namespace {

constexpr double most_due = 1U << 24U;  // A float counts exactly up to here.
// In turns, from each layer to the next, as in flow.cl. No two layers then line up.
constexpr double layer_twist = 0.381966011 / 3.0;

cl_mem upload_drains(KernelDevice& device, const std::vector<Box>& drains, glm::dvec3 origin) {
  std::vector<double> values;
  for (const Box& drain : drains) append_struct(values, shared::Drain{drain.low - origin, drain.high - origin});
  return values.empty() ? nullptr : device.upload_reals(values);
}

}  // namespace

Flow::Flow(SimulationCore& core, const Scene& scene, Pouring pouring)
    : core_(core), pouring_(pouring), emitters_(emitters_of(scene.parameters)) {
  const std::vector<Box> drains = drains_of(scene.parameters);
  drain_count_ = drains.size();
  if (!in_use()) return;

  const Program program = core.device.build({"common/faults.cl", "common/random.cl", "flow/layout.cl", "flow/flow.cl"},
                                            fmt::format("-DMOST_EMITTERS={}", most_emitters));
  const std::size_t scanned_bytes = (core.store.padded_count() + 4) * sizeof(cl_uint);  // The scan works in fours.
  cl_mem taken = core.store.add_derived_bytes(scanned_bytes);
  cl_mem taken_before = core.device.allocate_bytes(scanned_bytes);
  cl_mem record = core.store.add_shared("flow record", sizeof(shared::FlowRecord));
  device_ = std::make_unique<OnDevice>(OnDevice{
      .scan = {core.device, taken, taken_before},
      .drain =
          program.kernel("drain_particles", {{"drains", upload_drains(core.device, drains, core.placement().origin)},
                                             {"drain_count", static_cast<cl_uint>(drain_count_)},
                                             {"taken", taken}}),
      .emit = program.kernel("emit_particles", {{"taken_before", taken_before},
                                                {"lightest", core.placement().smallest_mass},
                                                {"heaviest", core.placement().largest_mass},
                                                {"record", record}})});
  record_ = core.device.make_readback(record);
  for (const Kernel* kernel : {&device_->drain, &device_->emit}) {
    kernel->set({{"position", core.store.position()},
                 {"velocity", core.store.velocity()},
                 {"id", core.store.buffer_or_null("id")},
                 {"faults", core.watchdog.faults()}});
  }
  core.observed.push_back(record_.get());
}

double Flow::top_speed() const {
  double speed = 0.0;
  for (const Emitter& emitter : emitters_) speed = std::max(speed, glm::length(emitter.velocity));
  return speed;
}

// Layers leave at even times from the emitter's start, so what is due follows from the step alone.
void Flow::set_due(const Kernel& emit, std::uint64_t step) const {
  const StepClock clock = core_.clock();
  shared::Emitters all{};
  double total = 0.0;
  for (std::size_t index = 0; index < emitters_.size(); ++index) {
    const Emitter& emitter = emitters_[index];
    const double exact_places = std::numbers::pi * std::pow(emitter.radius / pouring_.gap, 2);
    const double places = std::clamp(std::round(exact_places), 1.0, most_due);
    const double interval =
        pouring_.gap * (pouring_.fills_pipe ? places / exact_places : 1.0) / glm::length(emitter.velocity);
    const auto layers_by = [&](double time) {
      return std::ceil(std::max(std::min(time, emitter.stop.value_or(time)) - emitter.start, 0.0) / interval);
    };
    const double first = layers_by(clock.time_at(step));
    const double due = std::min((layers_by(clock.time_at(step + 1)) - first) * places, most_due);
    const double age = clock.time_at(step + 1) - emitter.start - first * interval;
    all.emitters[index] = {.centre = {emitter.centre - core_.placement().origin, emitter.radius},
                           .velocity = {emitter.velocity, places},
                           .due = {{due, age, interval}, std::fmod(first * layer_twist, 1.0)}};
    total += due;
  }
  emit.set({{"emitters", reals(all)}, {"due", static_cast<cl_uint>(total)}});
}

Passes Flow::after(Passes passes) const {
  if (!in_use()) return passes;
  const auto scan = [this](cl_command_queue queue, const Slice& slice) {
    device_->scan.enqueue(queue, core_.count() + 1, slice.sampler);
  };
  passes.push_back(core_.particle_pass("drain", device_->drain, Writes::state));
  passes.push_back({.phase = {.name = "find free places"}, .enqueue = scan, .warm_up = [scan](cl_command_queue queue) {
                      scan(queue, {});
                    }});
  passes.push_back(
      before_each_launch([this](cl_command_queue /*queue*/, const Slice& slice) { set_due(device_->emit, slice.step); },
                         core_.particle_pass("emit", device_->emit, Writes::state)));
  return passes;
}

std::optional<std::array<cl_uint, 2>> Flow::latest() const {
  const auto copy = in_use() ? record_->latest() : nullptr;
  if (!copy) return std::nullopt;
  const auto record = read_number<shared::FlowRecord>(bytes_of(copy->bytes).data(), std::endian::native);
  return std::array{record.present, record.refused};
}

double Flow::present() const {
  const auto record = latest();
  return record ? record->front() : core_.count();
}

std::vector<Diagnostic> Flow::with_counts(std::vector<Diagnostic> diagnostics) const {
  const auto record = latest();
  if (!record) return diagnostics;
  diagnostics.push_back({.key = "present",
                         .label = "Present",
                         .help = "The particles in the tank. The rest of the count waits for an emitter.",
                         .value = static_cast<double>(record->front())});
  diagnostics.push_back({.key = "not_emitted",
                         .label = "Not emitted",
                         .help = "Particles that were due from an emitter while all of the count was in the tank.",
                         .value = static_cast<double>(record->back())});
  return diagnostics;
}

std::vector<std::string> Flow::shortcomings() const {
  const auto record = latest();
  if (!record || record->back() == 0) return {};
  return {
      fmt::format("the store of {} particles has been full, which held the emitters back; add a drain, or raise "
                  "particles.spare",
                  with_commas(core_.count()))};
}

}  // namespace substep::sim
