#include "telemetry/delay_ledger.hpp"

#include <fmt/format.h>

#include <array>

namespace substep {
namespace {

// A lasting delay varies from batch to batch, and begins or ends part of the way through one. Noise stays below this.
constexpr double least_shared_part = 1.0 / 3.0;

struct DelayRule {
  Cause cause;
  std::string_view of_batches;
  std::string_view of_command;
};

// In the order of Delay. The fields are {0} the name, {1} the time lost, {2} the usual time and {3} their sum.
constexpr std::array<DelayRule, 6> delay_rules{{
    {Cause::blocking_call, "an OpenCL call that should return at once held the host for {1}",
     "the call for '{0}' held the host {1} longer than the device explains"},
    {Cause::start_lag, "flushed work waited {1} to start on an idle device",
     "'{0}' waited {1} to start on an idle queue"},
    {Cause::driver_outlier, "one batch waited {1} to start though its neighbours did not",
     "'{0}' waited {1} to start though it did not the time before"},
    {Cause::step_cost, "steps became slower and took {1} more than the {2} expected",
     "'{0}' ran for {3} and usually takes {2}"},
    {Cause::driver_outlier, "one batch ran {1} longer than its neighbours suggest",
     "'{0}' ran for {3} and usually takes {2}"},
    {Cause::handoff, "passing the snapshot on took {1}", "'{0}' took {1} to pass a snapshot on"},
}};

}  // namespace

bool shares_delay(double own, double neighbour) {
  return neighbour > least_shared_part * own;
}

void DelayLedger::add_work(std::string_view name, Milliseconds usual) {
  usual_[name] += usual;
}

void DelayLedger::add_delay(std::string_view name, Delay delay, Milliseconds time) {
  if (time > Milliseconds{}) delays_[{delay, name}] += time;
}

Milliseconds DelayLedger::usual_total() const {
  Milliseconds total{};
  for (const auto& [name, usual] : usual_) total += usual;
  return total;
}

Verdict DelayLedger::largest_delay() const {
  Verdict verdict;
  for (const auto& [key, time] : delays_) {
    if (time <= verdict.cost()) continue;
    const auto [delay, name] = key;
    const DelayRule& rule = delay_rules.at(static_cast<std::size_t>(delay));
    const auto work = usual_.find(name);
    const Milliseconds usual = work != usual_.end() ? work->second : Milliseconds{};
    verdict.consider(time, rule.cause,
                     fmt::format(fmt::runtime(name == batches ? rule.of_batches : rule.of_command), name,
                                 plain_ms(time), plain_ms(usual), plain_ms(usual + time)));
  }
  return verdict;
}

}  // namespace substep
