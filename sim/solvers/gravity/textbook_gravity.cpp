#include "solvers/gravity/gravity.hpp"
#include "solvers/gravity/methods.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::sim {
namespace {

constexpr std::size_t textbook_group = 256;  // The default of NVIDIA's nbody sample.

class TextbookGravity final : public Solver {
 public:
  explicit TextbookGravity(SimulationCore& core)
      : core_(core),
        group_(group_up_to(textbook_group, core.device.info())),
        next_position_(core.device.allocate_reals(4 * std::size_t{core.count()})),
        step_(core.device.build({"gravity/leapfrog.cl", "gravity/textbook.cl"}, fmt::format("-DGROUP={}", group_))
                  .kernel("textbook_step", {{"position", core.store.position()},
                                            {"next_position", next_position_},
                                            {"velocity", core.store.velocity()},
                                            {"count", core.count()}})) {
    if (core.count() % group_ != 0) throw InputError("the textbook kernel needs a multiple of 256 particles");
  }

  [[nodiscard]] Passes step() override {
    const auto take_step = [this](cl_command_queue queue, const Slice& /*slice*/) {
      step_.launch(queue, {.count = core_.count() / group_, .size = group_});
      enqueue_copy(queue, next_position_, core_.store.position(), 4 * core_.device.real_bytes() * core_.count());
    };
    return {{.phase = {.name = "step"}, .enqueue = take_step}};
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    const auto newton = parameters.as<NewtonSettings>();
    step_.set({{"softening2", newton.softening * newton.softening},
               {"dt", at.time_step},
               {"constant_dt", newton.constant * at.time_step}});
  }

 private:
  const SimulationCore& core_;
  std::size_t group_;
  cl_mem next_position_;
  Kernel step_;
};

}  // namespace

SolverKind textbook_gravity_solver() {
  SolverKind kind = gravity_solver();
  kind.make = [](SolverContext& context, const Scene& /*scene*/) {
    return std::make_unique<TextbookGravity>(context.core());
  };
  return kind;
}

}  // namespace substep::sim
