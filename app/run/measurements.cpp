#include "run/measurements.hpp"

#include <utility>

namespace substep::app {
namespace {

constexpr Seconds readout_interval{0.25};  // Figures that change more often cannot be read.
// The figures of a step at which stepping has stopped come with its snapshot, in this frame or the next. If they are
// later than this, none are coming.
constexpr int most_frames_at_stop = 3;

}  // namespace

Measurements::Measurements(PacedSimulation& simulation, Notices& notices, const SceneOptions& options)
    : simulation_(simulation), notices_(notices), schedule_(options.log_every) {
  if (!options.log) return;
  log_.emplace(*options.log);
  writer_.emplace();
}

std::optional<std::uint64_t> Measurements::next_stop() const {
  return log_ ? schedule_.next_stop(simulation_.current()) : std::nullopt;
}

void Measurements::restart() {
  history_ = {};
  schedule_.restart();
}

std::optional<sim::Measurement> Measurements::newest() {
  const sim::Simulation& simulation = simulation_.current();
  const PacerStatus status = simulation_.pacer().status();
  std::optional<sim::Measurement> latest = simulation.latest_measurement();
  // One from a later step is from before a reset. The clock has no time for one from before the time step changed.
  if (latest &&
      (latest->step > status.step || simulation.time_at(latest->step) == simulation.time_at(latest->step + 1)))
    latest.reset();

  const std::optional<std::uint64_t> stop = next_stop();
  const bool awaited = stop && status.step >= *stop && status.in_flight == 0 && !(latest && latest->step >= *stop);
  frames_at_stop_ = awaited ? frames_at_stop_ + 1 : 0;
  if (frames_at_stop_ <= most_frames_at_stop) return latest;
  simulation_.pacer().drain();
  return simulation.measure();
}

void Measurements::poll() {
  if (const std::optional<sim::Measurement> measurement = newest()) {
    take(*measurement, measurement->step >= next_stop().value_or(0));
  }
  if (host_now() - readouts_refreshed_ > readout_interval) {
    readouts_refreshed_ = host_now();
    history_.refresh_readouts();
  }
  while (!writes_.empty() && writes_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    pass_on(writes_.front().get());
    writes_.pop_front();
  }
}

void Measurements::take(const sim::Measurement& measurement, bool logged) {
  const sim::Simulation& simulation = simulation_.current();
  history_.add(simulation.time_at(measurement.step), measurement);
  const std::uint64_t step = simulation.overall_step(measurement.step);
  if (!logged || !log_ || !writer_ || schedule_.has_logged(step)) return;
  schedule_.note_row(step);
  writes_.push_back(writer_->run([&log = *log_, row = log_row(simulation, measurement)] { return log.add(row); }));
}

bool Measurements::finish() {
  take(measurement_at_rest(simulation_.current()), true);
  history_.refresh_readouts();
  for (std::future<Messages>& write : std::exchange(writes_, {})) pass_on(write.get());
  if (!log_) return true;
  pass_on(log_->close());
  return log_->complete();
}

void Measurements::pass_on(const Messages& messages) {
  for (const std::string& message : messages) notices_.announce(message);
}

}  // namespace substep::app
