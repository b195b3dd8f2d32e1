#include "parts/bodies.hpp"

#include "base/bytes.hpp"
#include "core/reals.hpp"
#include "core/shared_types.hpp"
#include "parts/inertia.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace shared {
#include "bodies/layout.cl"
}  // namespace shared

namespace {

// In seconds. A picture is of a moment within a frame or two of the last report, and bodies coast over the difference.
constexpr double longest_coasting = 0.1;

cl_ulong free_bits(const Tank& tank) {
  cl_ulong bits = 0;
  for (std::size_t index = 0; index < tank.solids().size(); ++index) {
    if (tank.solids()[index].density) bits |= cl_ulong{1} << index;
  }
  return bits;
}

shared::Inertia inertia_for_device(const Obstacle& solid, glm::dvec3 origin) {
  shared::Inertia result{.reach = glm::dvec3(glm::length(solid.reach()), 0.0, 0.0)};
  if (!solid.density) return result;
  const Inertia inertia = inertia_of(solid, *solid.density, CONTACT_POINTS);
  const glm::dmat3 inverse = glm::inverse(inertia.tensor);
  for (int axis = 0; axis < 3; ++axis) result.inverse[axis] = inverse[axis];
  result.offset = {inertia.centre, 1.0 / inertia.mass};
  result.reach.x += glm::length(inertia.centre);
  result.reach.y = static_cast<double>(inertia.points.size());
  for (std::size_t index = 0; index < inertia.points.size(); ++index) {
    result.points[index] = {inertia.points[index], inertia.points[index].w};
  }
  // Never 0, which a new state has, and exact in a float.
  const std::array start{solid.axes[0], solid.axes[1], solid.size};
  const auto mark = static_cast<double>(1 + checksum(bytes_of(start)) % (1U << 23U));
  result.home = {solid.centre + solid.axes * inertia.centre - origin, mark};
  result.home_turn = glm::quat_cast(solid.axes);
  return result;
}

}  // namespace

std::string Bodies::options() {
  static_assert(most == MOST_BODIES);
  return fmt::format("-DOBSTACLES=0 -DMESHES=1 -DPARTS={}", parts);
}

Bodies::Bodies(SimulationCore& core, Tank& tank, KernelSet& kernels, std::size_t group)
    : core_(core),
      tank_(tank),
      kernels_(kernels),
      one_group_{.count = 1, .size = group},
      free_(free_bits(tank)),
      load_(kernels.add("load_bodies")),
      place_(kernels.add("place_bodies")),
      find_contacts_(kernels.add("find_contacts")),
      push_(kernels.add("push_bodies")),
      answer_(kernels.add("answer_impulses")),
      settle_(kernels.add("settle_bodies")),
      move_(kernels.add("move_bodies")),
      report_(kernels.add("report_bodies")) {
  std::vector<double> inertias;
  for (const Obstacle& solid : tank.solids()) {
    const shared::Inertia inertia = inertia_for_device(solid, core.placement().origin);
    mass_centres_.push_back(inertia.offset.xyz());
    append_struct(inertias, inertia);
  }
  // A buffer cannot be empty.
  const auto bytes_for = [&](std::size_t size) {
    return std::max<std::size_t>(count(), 1) * size / sizeof(double) * core.device.real_bytes();
  };
  const auto for_each_body = [&](std::size_t size) { return core.store.add_derived_bytes(bytes_for(size)); };
  cl_mem report = for_each_body(sizeof(shared::Body));
  kernels.share({{"obstacles", tank.shapes()},
                 {"body_count", static_cast<cl_uint>(count())},
                 {"free_bodies", free_},
                 {"inertias", inertias.empty() ? nullptr : core.device.upload_reals(inertias)},
                 {"kept", core.store.add_shared("free bodies", bytes_for(sizeof(shared::Body)))},
                 {"bodies", for_each_body(sizeof(shared::Body))},
                 {"report", report},
                 {"motions", for_each_body(sizeof(shared::Motion))},
                 {"guessed", for_each_body(sizeof(shared::Motion))},
                 {"answers", for_each_body(sizeof(shared::Motion))},
                 {"impulse_parts", for_each_body(parts * sizeof(shared::Motion))},
                 {"grips", for_each_body(sizeof(shared::real4))},
                 {"contacts", for_each_body(sizeof(shared::Contact) * CONTACT_POINTS * CONTACTS_PER_POINT)},
                 {"contact_count", core.store.add_derived_bytes(sizeof(cl_uint))},
                 {"body_curvature", core.store.add_derived_bytes(core.device.real_bytes())}});
  if (count() == 0) return;
  reported_ = core.device.make_readback(report);
  core.observed.push_back(reported_.get());
  tank.measure_with([this](double time) { return measured_at(time); });
}

void Bodies::configure(const World& world, const StepBoundary& at) const {
  const glm::dvec3 origin = core_.placement().origin;
  kernels_.set({"world", reals(shared::BodyWorld{.low = tank_.box().low - origin,
                                                 .high = tank_.box().high - origin,
                                                 .gravity = tank_.gravity(),
                                                 .dt = world.dt,
                                                 .cell = world.cell,
                                                 .cell_mass = world.cell_mass,
                                                 .friction = world.friction,
                                                 .count = glm::dvec3(static_cast<double>(count()))})});
  if (free_ != 0) load_.launch(at.queue, one_group_);
  place(at.queue, at.step, true);
}

// A driven obstacle's velocity is the one that takes it exactly to where the next step will put it.
void Bodies::place(cl_command_queue queue, std::uint64_t step, bool all) const {
  const StepClock clock = core_.clock();
  const double time = clock.time_at(step);
  const glm::dvec3 origin = core_.placement().origin;
  for (std::size_t first = 0; first < count(); first += PLACED_AT_ONCE) {
    shared::Placings placings{};
    bool wanted = all;
    for (std::size_t body = first; body < std::min(first + PLACED_AT_ONCE, count()); ++body) {
      const Obstacle& solid = tank_.solids()[body];
      shared::Placing& placing = placings.bodies[body - first];
      wanted = wanted || tank_.is_driven(body);
      if (!solid.density) {
        const glm::dvec3 centre = tank_.centre_at(body, time);
        placing = {.centre = centre - origin,
                   .turn = solid.spun_at(time) * glm::quat_cast(solid.axes),
                   .velocity = (tank_.centre_at(body, clock.time_at(step + 1)) - centre) / clock.time_step};
      } else if (const std::optional<glm::dvec4> grip = tank_.grip_at(body, time)) {
        placing.centre = {glm::dvec3(*grip) - origin, grip->w};
      }
    }
    if (!wanted) continue;
    place_.set({{"placings", reals(placings)}, {"first", static_cast<cl_uint>(first)}});
    place_.launch(queue, one_group_);
  }
}

void Bodies::enqueue_push(cl_command_queue queue, Sampler* sampler) const {
  find_contacts_.launch(queue, core_.device.covering(count() * CONTACT_POINTS), sample(sampler, "find contacts"));
  push_.launch(queue, one_group_, sample(sampler, "push bodies"));
}

void Bodies::enqueue_answer(cl_command_queue queue, Sampler* sampler) const {
  answer_.launch(queue, one_group_, sample(sampler, "answer impulses"));
}

void Bodies::enqueue_settle(cl_command_queue queue, Sampler* sampler) const {
  settle_.launch(queue, one_group_, sample(sampler, "settle bodies"));
}

void Bodies::enqueue_move(cl_command_queue queue, Sampler* sampler) const {
  move_.launch(queue, one_group_, sample(sampler, "move bodies"));
}

void Bodies::enqueue_report(cl_command_queue queue) const {
  report_.launch(queue, one_group_);
}

std::vector<MeasuredBody> Bodies::measured_at(double time) const {
  const auto copy = reported_->latest();
  if (!copy) return {};
  const std::vector<double> values = decode_reals(copy->bytes, core_.device.precision());
  const StepClock clock = core_.clock();
  const double since =
      std::clamp(time - clock.time_at(clock.first_step + copy->step), -longest_coasting, longest_coasting);
  std::vector<MeasuredBody> measured;
  for (std::size_t index = 0; index < count(); ++index) {
    const auto body = struct_at<shared::Body>(values, index);
    const glm::dquat coasted = Obstacle{.spin = body.motion.angular.xyz()}.spun_at(since);
    const glm::dmat3 axes = glm::mat3_cast(coasted * glm::dquat(body.turn.w, body.turn.xyz()));
    const glm::dvec3 velocity = body.motion.linear.xyz();
    measured.push_back(
        {.centre = core_.placement().origin + body.centre.xyz() + since * velocity - axes * mass_centres_[index],
         .axes = axes,
         .velocity = velocity,
         .force = body.home.xyz()});
  }
  return measured;
}

}  // namespace substep::sim
