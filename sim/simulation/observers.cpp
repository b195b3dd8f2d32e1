#include "simulation/observers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

// A look reads every field. It only warns, so it need not be prompt.
constexpr Seconds field_watch_interval{1.0};

// The longest value of each field that can hold one which is not finite.
std::vector<MetricSpec> field_watches(std::span<const FieldSpec> fields) {
  std::vector<MetricSpec> watches;
  for (const FieldSpec& field : fields) {
    if (field.type.is_whole()) continue;
    watches.push_back(
        {.name = field.name, .reduction = MetricSpec::Reduction::most, .quantity = field.name + ".length"});
  }
  return watches;
}

}  // namespace

Observers::Observers(SimulationCore& core, Solver& solver, const Scene& scene, bool has_absent)
    : core_(core), solver_(solver), fields_(scene.fields().begin(), scene.fields().end()), probe_(core, scene.carried) {
  if (const std::optional<FieldView> view = field_view(fields_, scene.parameters)) field_packer_.emplace(core, *view);
  if (!scene.metrics.empty()) metrics_.emplace(core, scene, scene.metrics, has_absent);
  if (const std::vector<MetricSpec> watches = field_watches(fields_); !watches.empty()) {
    field_watch_.emplace(core, scene, watches, false);
  }
}

void Observers::warm_up(cl_command_queue queue) const {
  if (metrics_) static_cast<void>(metrics_->enqueue(queue));
  if (field_watch_) static_cast<void>(field_watch_->enqueue(queue));
}

void Observers::configure(const Parameters& parameters) const {
  if (field_packer_) field_packer_->configure(field_view(fields_, parameters).value());
}

void Observers::forget() {
  const std::lock_guard lock(stale_mutex_);
  stale_.clear();
  if (Readback* diagnostics = diagnostics_) stale_.push_back(diagnostics->latest());
  if (metrics_) stale_.push_back(metrics_->readback()->latest());
  if (field_watch_) stale_.push_back(field_watch_->readback()->latest());
}

std::size_t Observers::snapshot_bytes() const {
  return core_.packer.bytes() + (field_packer_ ? field_packer_->bytes() : 0);
}

void Observers::enqueue_snapshot(cl_command_queue queue, cl_mem target) const {
  core_.packer.enqueue(queue, target);
  if (field_packer_) field_packer_->enqueue(queue, target, core_.packer.bytes());
}

std::vector<Readback*> Observers::observe(cl_command_queue queue, bool all) {
  Readback* const diagnostics = solver_.enqueue_diagnostics(queue);
  if (diagnostics != nullptr) diagnostics_ = diagnostics;
  has_observed_ = true;
  std::vector<Readback*> readbacks{diagnostics, probe_.enqueue(queue)};
  if (metrics_) readbacks.push_back(metrics_->enqueue(queue));
  if (field_watch_ && (all || host_now() >= next_field_watch_)) {
    next_field_watch_ = host_now() + field_watch_interval;
    readbacks.push_back(field_watch_->enqueue(queue));
  }
  readbacks.insert(readbacks.end(), core_.observed.begin(), core_.observed.end());
  std::erase(readbacks, nullptr);
  return readbacks;
}

Observers::SharedCopy Observers::fresh_copy(Readback* readback) const {
  SharedCopy copy = readback->latest();
  const std::lock_guard lock(stale_mutex_);
  return std::ranges::count(stale_, copy) == 0 ? copy : nullptr;
}

std::optional<Measurement> Observers::latest(std::uint64_t otherwise) const {
  if (!has_observed_) return std::nullopt;
  Readback* const diagnostics = diagnostics_;
  const SharedCopy of_solver = diagnostics != nullptr ? fresh_copy(diagnostics) : nullptr;
  Measurement measurement{.step = of_solver ? of_solver->step : otherwise, .diagnostics = solver_.diagnostics()};
  // The solver has read its newest copy, which must still be that one.
  if (diagnostics != nullptr && (!of_solver || of_solver != diagnostics->latest())) return std::nullopt;
  if (metrics_) {
    const SharedCopy copy = fresh_copy(metrics_->readback());
    if (!copy || (of_solver && copy->step != measurement.step)) return std::nullopt;
    measurement.step = copy->step;
    measurement.metrics = metrics_->values_in(*copy);
  }
  return measurement;
}

std::vector<std::string> Observers::shortcomings() const {
  std::vector<std::string> sentences;
  const SharedCopy copy = field_watch_ ? fresh_copy(field_watch_->readback()) : nullptr;
  for (const Diagnostic& longest : copy ? field_watch_->values_in(*copy) : std::vector<Diagnostic>()) {
    if (std::isfinite(longest.value)) continue;
    sentences.push_back(
        fmt::format("the field '{}' holds values that are not finite: a kernel may divide by zero, or dt may be "
                    "too large for it to be stable",
                    longest.key));
  }
  return sentences;
}

}  // namespace substep::sim
