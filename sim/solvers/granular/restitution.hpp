#pragma once

namespace substep::sim {

enum class ContactModel { hertz, linear };

/// The dashpot, over the root of stiffness times mass, that gives a head-on impact this restitution. Contacts never
/// pull and steps are finite, so the textbook formulas do not hold, and it is found by simulating the impact.
[[nodiscard]] double damping_for(double restitution, ContactModel model, double steps_per_contact);

}  // namespace substep::sim
