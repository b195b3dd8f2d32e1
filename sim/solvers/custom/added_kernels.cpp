#include "solvers/custom/added_kernels.hpp"

#include "scene/colouring.hpp"
#include "solvers/custom/user_program.hpp"

namespace substep::sim {
namespace {

class AddedKernels final : public Solver {
 public:
  AddedKernels(std::unique_ptr<Solver> solver, ForceTiming timing, SimulationCore& core, const Scene& scene)
      : solver_(std::move(solver)), timing_(timing), core_(core), program_(core, scene, false) {
    if (!scene.kernel->force.empty()) kick_ = core.device.build({"custom/kick.cl"}).kernel("kick");
  }

  [[nodiscard]] Passes step() override {
    Passes passes;
    const auto add = [&](const Passes& more) { passes.insert(passes.end(), more.begin(), more.end()); };
    if (kick_ && timing_ != ForceTiming::after_step) add(force_passes(false));
    add(solver_->step());
    if (kick_ && timing_ != ForceTiming::before_step) add(force_passes(true));
    add(program_.steps());
    return passes;
  }

  void configure(const Parameters& parameters, const StepBoundary& at) override {
    solver_->configure(parameters, at);
    program_.configure(parameters);
    if (!kick_) return;
    Appearance appearance = plain_appearance(core_.placement(), parameters);
    solver_->describe(appearance, parameters);
    kick_->set({{"duration", timing_ == ForceTiming::around_step ? at.time_step / 2.0 : at.time_step},
                {"reach", timing_ == ForceTiming::after_step ? at.time_step * at.time_step : 0.0},
                {"skips_massless", appearance.has_absent ? 1U : 0U}});
  }

  void start(cl_command_queue queue) override {
    solver_->start(queue);
    program_.start(queue);
  }

  bool warm_up(cl_command_queue queue) override {
    solver_->warm_up(queue);
    program_.warm_up(queue);
    return true;
  }

  void describe(Appearance& appearance, const Parameters& parameters) const override {
    solver_->describe(appearance, parameters);
    program_.describe(appearance);
  }

  [[nodiscard]] std::string likely_cause(FaultKind kind, const Parameters& parameters) const override {
    return (kick_ ? "the scene's own force may be too strong, or not finite; if not, " : "") +
           solver_->likely_cause(kind, parameters);
  }

  [[nodiscard]] double time_step(const Parameters& parameters) const override { return solver_->time_step(parameters); }
  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue) override {
    return solver_->enqueue_diagnostics(queue);
  }
  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return solver_->diagnostics(); }
  [[nodiscard]] std::vector<std::string> shortcomings() override { return solver_->shortcomings(); }
  [[nodiscard]] Tank* tank() override { return solver_->tank(); }

 private:
  [[nodiscard]] Passes force_passes(bool at_end) {
    Passes passes = program_.force(at_end);
    kick_->set({{"position", core_.store.position()},
                {"velocity", core_.store.velocity()},
                {"acceleration", program_.acceleration()}});
    Pass& kick = passes.emplace_back(core_.particle_pass("kick", *kick_, Writes::state));
    if (at_end && timing_ == ForceTiming::around_step) return passes;  // The next step's first kick follows.
    kick.enqueue = [this, launch = kick.enqueue, tiles = kick.phase.tiles](cl_command_queue queue, const Slice& slice) {
      launch(queue, slice);
      if (slice.first_tile + slice.tiles == tiles) solver_->velocities_changed(queue);
    };
    return passes;
  }

  std::unique_ptr<Solver> solver_;
  ForceTiming timing_;
  const SimulationCore& core_;
  UserProgram program_;
  std::optional<Kernel> kick_;
};

}  // namespace

std::unique_ptr<Solver> with_added_kernels(std::unique_ptr<Solver> solver, ForceTiming timing, SimulationCore& core,
                                           const Scene& scene) {
  return std::make_unique<AddedKernels>(std::move(solver), timing, core, scene);
}

}  // namespace substep::sim
