#include "solvers/granular/restitution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace substep::sim {
namespace {

constexpr int impact_phases = 4;

// As the kernel does it, in units that make the mass, the spring and the speed all 1.
double rebound(double damping, ContactModel model, double dt, double phase) {
  const bool hertz = model == ContactModel::hertz;
  double onset = hertz ? 0.8 * (phase + 0.5) * std::pow(1.0 + 0.5 / phase, 0.25) : phase + 0.5;
  double overlap = phase * dt;
  double closing = 1.0;
  while (overlap > 0.0) {
    const double root = hertz ? std::sqrt(overlap) : 1.0;
    const double push = overlap * root + damping * onset * (hertz ? std::sqrt(1.5 * root) : 1.0) * closing;
    if (push <= 0.0) break;
    closing -= push * dt;
    overlap += closing * dt;
    onset = 1.0;
  }
  return -closing;
}

}  // namespace

double damping_for(double restitution, ContactModel model, double steps_per_contact) {
  const double dt =
      (model == ContactModel::hertz ? 3.218 : std::numbers::pi) / std::clamp(steps_per_contact, 8.0, 500.0);
  double low = 0.0;
  double high = std::min(8.0, 1.0 / dt);
  for (int round = 0; round < 20 && restitution < 1.0; ++round) {
    const double middle = (low + high) / 2.0;
    double mean = 0.0;
    for (int phase = 0; phase < impact_phases; ++phase)
      mean += rebound(middle, model, dt, (phase + 0.5) / impact_phases) / impact_phases;
    (mean > restitution ? low : high) = middle;
  }
  return low;
}

}  // namespace substep::sim
