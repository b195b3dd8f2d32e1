#include "pacing/refresh_search.hpp"

#include "base/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace substep {
namespace {

// As shares of the period.
constexpr double hurried_period = 0.65;  // Fills a queue of three images in nine frames.
constexpr double holding_back = 0.15;
constexpr double even_within = holding_back / 3;
constexpr double stated_within = 0.03;  // A stated rate is rounded to a whole number: 2% at 24 Hz.

constexpr std::size_t intervals_judged = 8;
constexpr std::size_t intervals_needed = 6;  // One late waking spoils two. A slow swap has at most four even ones.
constexpr std::size_t longest_search = 30;   // In frames: those nine, the eight that are judged, and some for hitches.

// Some swaps return late, because the host was busy, and one of those would bend a fit to them all. So the grid through
// the two swaps that best explain the rest says which swaps count.
RefreshGrid fit_grid(std::span<const Swap> swaps, Milliseconds period, Milliseconds period_error) {
  struct Candidate {
    Instant origin;
    RefreshGrid grid;
    Milliseconds misfit{};
  };
  std::vector<Candidate> candidates;
  for (std::size_t first = 0; first < swaps.size(); ++first) {
    for (const Swap& second : swaps.subspan(first + 1)) {
      Candidate candidate{swaps[first].returned, RefreshGrid(swaps[first].returned, period, period_error)};
      candidate.grid.observe(second.returned);
      for (const Swap& swap : swaps) {
        candidate.misfit += std::chrono::abs(swap.returned - candidate.grid.nearest(swap.returned));
      }
      candidates.push_back(candidate);
    }
  }
  const Candidate& best = *std::min_element(candidates.begin(), candidates.end(),
                                            [](const Candidate& a, const Candidate& b) { return a.misfit < b.misfit; });
  RefreshGrid grid(best.origin, period, period_error);
  for (const Swap& swap : swaps) {
    if (swap.returned != best.origin && best.grid.fits(swap.returned)) grid.observe(swap.returned);
  }
  return grid;
}

// The median by which the intervals between one of the swaps' moments miss `usual`.
Milliseconds unevenness(std::span<const Swap> swaps, Instant Swap::*moment, Milliseconds usual) {
  std::vector<double> misses;
  for (std::size_t index = 1; index < swaps.size(); ++index) {
    misses.push_back(std::chrono::abs(swaps[index].*moment - swaps[index - 1].*moment - usual).count());
  }
  return Milliseconds{percentile(misses, 0.5)};
}

}  // namespace

Instant RefreshSearch::due(Milliseconds period) const {
  if (swaps_.empty()) return start_;
  const Swap& last = swaps_.back();
  const Instant soonest = std::max(last.begun + (hurried_period - holding_back / 2) * period, last.returned);
  return soonest + (swaps_.size() % 2 == 1 ? holding_back * period / last.interval : Milliseconds{});
}

bool RefreshSearch::exhausted() const {
  return swaps_.size() >= longest_search;
}

std::optional<RefreshGrid> RefreshSearch::find(Hertz stated) const {
  if (swaps_.size() <= intervals_judged) return std::nullopt;
  const auto judged = std::span(swaps_).last(intervals_judged + 1);
  if (std::any_of(judged.begin(), judged.end(), [](const Swap& s) { return s.blocked() < shortest_display_wait; })) {
    return std::nullopt;
  }
  std::vector<double> intervals;
  for (std::size_t index = 1; index < judged.size(); ++index) {
    intervals.push_back((judged[index].returned - judged[index - 1].returned).count());
  }
  const Milliseconds usual{percentile(intervals, 0.5)};
  const auto even = std::count_if(intervals.begin(), intervals.end(), [&](double interval) {
    return std::abs(interval - usual.count()) < even_within * stated.period().count();
  });
  if (static_cast<std::size_t>(even) < intervals_needed) return std::nullopt;

  // Noise can make a slow swap's returns look even. But they are never much more even than its calls, as a display's
  // are.
  if (unevenness(judged, &Swap::returned, usual) > unevenness(judged, &Swap::called, usual) / 2) return std::nullopt;

  // With two monitors, a driver may keep to another than the one that the window is on.
  const double refreshes = std::max(std::round(usual / stated.period()), 1.0);
  const bool as_stated = std::abs(usual / (refreshes * stated.period()) - 1.0) < stated_within;
  const Milliseconds period = as_stated ? stated.period() : usual / judged.back().interval;
  const Milliseconds period_error = as_stated ? period * 0.5 / stated.value : even_within * stated.period();
  return fit_grid(judged, period, period_error);
}

}  // namespace substep
