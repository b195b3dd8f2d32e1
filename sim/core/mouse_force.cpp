#include "core/mouse_force.hpp"

#include <cmath>

namespace substep::sim {
namespace {

// Particles take this long to go most of the way to the mouse's flow: about five frames, so that it feels immediate and
// still makes no shock.
constexpr Seconds response_time{0.08};

}  // namespace

MouseForceKernel::MouseForceKernel(const KernelDevice& device, const ParticleStore& store, const Program& program)
    : store_(store), groups_(device.covering(store.count())), kernel_(program.kernel("apply_mouse_force")) {
  launch(device.setup_queue(), 0, {}, 0.0, MouseMoves::velocity);  // Some drivers compile a kernel at its first launch.
}

void MouseForceKernel::launch(cl_command_queue queue, cl_uint count, const MouseForce& force, double speed,
                              MouseMoves moves) const {
  const double outward = force.tool == Tool::stir ? 0.0 : force.tool == Tool::push ? 1.0 : -1.0;
  kernel_.set({{"position", store_.position()},
               {"velocity", store_.velocity()},
               {"count", count},
               {"eye", reals(from_glm(force.eye - store_.placement().origin))},
               {"axis", reals(from_glm(force.direction))},
               {"spread", force.spread},
               {"share", 1.0 - std::exp(-force.held / response_time)},
               {"outward", outward},
               {"around", 1.0 - std::abs(outward)},
               {"speed", speed},
               {"moves_positions", static_cast<cl_uint>(moves == MouseMoves::position)}});
  kernel_.launch(queue, groups_);
}

}  // namespace substep::sim
