#include "granular/restitution.hpp"

#include <cmath>

namespace substep::sim {
namespace {

// In units that make the mass, the spring and the speed all 1. Neither model's answer depends on the speed.
double rebound(double damping, ContactModel model) {
  constexpr double dt = 0.002;
  double overlap = dt / 2.0;
  double closing = 1.0;
  for (;;) {
    const double root = model == ContactModel::hertz ? std::sqrt(overlap) : 1.0;
    const double dashpot = model == ContactModel::hertz ? damping * std::sqrt(1.5 * root) : damping;
    const double push = (overlap * root + dashpot * closing) / (1.0 + dashpot * dt / 2.0);
    if (!(push > 0.0)) return -closing;
    closing -= push * dt;
    overlap += closing * dt;
  }
}

}  // namespace

double damping_for(double restitution, ContactModel model) {
  double low = 0.0;
  double high = 8.0;
  for (int round = 0; round < 20; ++round) {
    const double middle = (low + high) / 2.0;
    (rebound(middle, model) > restitution ? low : high) = middle;
  }
  return low;
}

}  // namespace substep::sim
