#include "gravity/gravity.hpp"
#include "solver/particle_store.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

class TextbookGravity final : public GravitySolver {
 public:
  explicit TextbookGravity(ParticleStore& particles)
      : GravitySolver(particles),
        group_(group_up_to(256, particles.device())),
        next_position_(particles.allocate(4 * std::size_t{particles.count()})),
        step_(particles.build({"gravity/leapfrog.cl", "gravity/textbook.cl"}, fmt::format("-DGROUP={}", group_)),
              "textbook_step") {
    if (particles.count() % group_ != 0) throw InputError("the textbook kernel needs a multiple of 256 particles");
    set_arguments(step_, particles.position(), next_position_, particles.velocity(), particles.count());
  }

  void enqueue(cl_command_queue queue, const Slice& /*slice*/) override {
    launch(queue, step_, {.groups = store().count() / group_, .group_size = group_});
    store().queue().enqueueCopyBuffer(next_position_, store().position(), 0, 0,
                                      4 * store().real().bytes() * store().count());
  }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return {}; }

 private:
  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    const double softening = parameters.number("gravity.softening");
    store().real().set_argument(step_, 4, {softening * softening});
    store().real().set_argument(step_, 5, {time_step()});
    store().real().set_argument(step_, 6, {parameters.number("gravity.constant") * time_step()});
  }

  std::size_t group_;
  cl::Buffer next_position_;
  cl::Kernel step_;
};

}  // namespace

SolverKind textbook_gravity_solver() {
  SolverKind kind = gravity_solver();
  kind.make = [](ParticleStore& store, const Scene& /*scene*/) -> std::unique_ptr<Solver> {
    return std::make_unique<TextbookGravity>(store);
  };
  return kind;
}

}  // namespace substep::sim
