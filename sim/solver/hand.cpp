#include "solver/hand.hpp"

#include <cmath>

namespace substep::sim {
namespace {

constexpr Seconds grip_time{0.08};

}  // namespace

double hand_speed(const Parameters& parameters) {
  return parameters.number("hand.strength") * parameters.number("look.top_speed");
}

Hand::Hand(const ParticleStore& store, const cl::Program& program) : store_(store), kernel_(program, "apply_hand") {
  launch_on(store.side_queue(), 0, {}, {});  // Some drivers compile a kernel at its first launch.
}

void Hand::enqueue(const Touch& touch, const Parameters& parameters) {
  launch_on(store_.queue(), store_.count(), touch,
            {hand_speed(parameters), parameters.word("hand.moves") == "position" ? 1.0 : 0.0});
}

void Hand::launch_on(const cl::CommandQueue& queue, cl_uint count, const Touch& touch, glm::dvec2 speed_and_carrying) {
  const glm::dvec3 eye = touch.eye - store_.placement().origin;
  const glm::dvec3 along = touch.direction;
  const double outward = touch.tool == Tool::stir ? 0.0 : touch.tool == Tool::push ? 1.0 : -1.0;
  set_arguments(kernel_, store_.position(), store_.velocity(), count);
  store_.real().set_argument(kernel_, 3, {eye.x, eye.y, eye.z, touch.spread});
  store_.real().set_argument(kernel_, 4, {along.x, along.y, along.z, 1.0 - std::exp(-touch.held / grip_time)});
  store_.real().set_argument(kernel_, 5,
                             {outward, 1.0 - std::abs(outward), speed_and_carrying.x, speed_and_carrying.y});
  launch(queue(), kernel_, store_.covering(store_.count()));
}

}  // namespace substep::sim
