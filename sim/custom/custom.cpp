#include "custom/custom.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "custom/bound_kernel.hpp"
#include "custom/kernel_source.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

BuiltProgram build_user_program(const ParticleStore& store, const UserKernel& kernel, const Parameters& parameters) {
  try {
    return store.build(
        {"common/random.cl", "grid/cells.cl", "custom/neighbours.cl", "custom/prelude.cl"}, kernel.source,
        fmt::format("-cl-kernel-arg-info -DSUBSTEP_ITEMS={}u {}", store.padded_count(), UserGrid::defines(parameters)),
        describe_kernels);
  } catch (const BuildError& error) {
    throw InputError(tidy_build_log(error.log()));
  }
}

class CustomSolver final : public Solver {
 public:
  CustomSolver(ParticleStore& particles, const Scene& scene, const UserKernel& kernel)
      : Solver(particles), seed_(scene.parameters.count("particles.seed")) {
    for (const ArraySpec& array : kernel.arrays) particles.add(array);
    const BuiltProgram built = build_user_program(particles, kernel, scene.parameters);
    const std::map<std::string, Signature> signatures = parse_signatures(built.notes);
    const std::string file = kernel.file.empty() ? scene.name : kernel.file.string();
    std::vector<std::string> known;
    known.reserve(signatures.size());
    for (const auto& [name, signature] : signatures) known.push_back(name);

    const auto bind = [&](const std::string& name) {
      if (!signatures.contains(name)) {
        throw InputError(fmt::format("{} has no kernel named '{}'{}", file, excerpt(name),
                                     known.empty() ? "" : suggestion(name, known)));
      }
      try {
        return BoundKernel(cl::Kernel(built.program, name.c_str()), signatures.at(name), scene, particles, spares_);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: kernel {}: {}", file, name, error.what()));
      }
    };
    for (std::size_t index = 0; index < kernel.start.size(); ++index)
      add_passes(start_, bind(kernel.start[index]), ~index, scene.parameters);
    for (std::size_t index = 0; index < kernel.steps.size(); ++index)
      add_passes(steps_, bind(kernel.steps[index]), index, scene.parameters);
  }

  [[nodiscard]] std::vector<Phase> phases() const override { return phases_of(steps_); }
  void enqueue(cl_command_queue queue, const Slice& slice) override { steps_[slice.phase].enqueue(queue, slice); }

  void start() override {
    for (const Pass& pass : start_) pass.enqueue(store().queue()(), {.tiles = pass.phase.tiles});
  }

  // PoCL compiles apart for launches that start at 0, for others, and for large ones. Later kernels may rely on what
  // earlier ones wrote, so they all run in full and in order.
  bool rehearse() override {
    cl_command_queue queue = store().side_queue()();
    for (const Pass& pass : start_) pass.enqueue(queue, {.tiles = pass.phase.tiles});
    for (const Pass& pass : steps_) {
      pass.enqueue(queue, {.tiles = 1});
      if (pass.phase.tiles > 1) pass.enqueue(queue, {.first_tile = 1, .tiles = pass.phase.tiles - 1});
    }
    store().side_queue().finish();
    return true;
  }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return {}; }

  [[nodiscard]] std::string likely_cause(Fault::Kind kind, const Parameters& /*parameters*/) const override {
    if (kind == Fault::Kind::crowded) {
      return "particles have gathered in one place or left the box; lower neighbours.radius, or set box.low and "
             "box.high around them";
    }
    return "most likely the kernel divides by zero or takes the root of a negative number, or dt is too large for it";
  }

 private:
  // `stream` sets its random numbers apart from the other kernels'.
  void add_passes(Passes& passes, BoundKernel bound, std::uint64_t stream, const Parameters& parameters) {
    BoundKernel& kernel = kernels_.emplace_back(std::move(bound));
    if (kernel.takes_neighbours()) {
      if (!grid_) grid_ = std::make_unique<UserGrid>(store(), parameters, watchdog().faults());
      for (Pass& pass : grid_->passes()) passes.push_back(std::move(pass));
    }
    const DeviceInfo& device = store().device();
    const std::size_t wave = std::size_t{device.compute_units} * (device.kind == DeviceKind::cpu ? 256 : 1024);
    const Phase phase{.name = kernel.name(), .tiles = kernel.groups(), .tiles_per_wave = wave / kernel.group_size()};
    passes.push_back({.phase = phase, .enqueue = [this, &kernel, stream](cl_command_queue queue, const Slice& slice) {
                        kernel.enqueue(retained<cl::CommandQueue>(queue), moment(slice.step, stream), slice);
                      }});
  }

  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    if (grid_) grid_->prepare(parameters);
    for (BoundKernel& kernel : kernels_) kernel.prepare(parameters, grid_.get());
  }

  [[nodiscard]] BoundKernel::Moment moment(std::uint64_t step, std::uint64_t kernel) const {
    const StepClock now = clock();
    return {.step = now.first_step + step,
            .time = now.time_at(step),
            .time_step = now.time_step,
            .seed = checksum(bytes_of(std::array{seed_, now.first_step + step, kernel}))};
  }

  std::uint64_t seed_;
  SpareBuffers spares_;
  std::deque<BoundKernel> kernels_;
  std::unique_ptr<UserGrid> grid_;
  Passes start_;
  Passes steps_;
};

const UserKernel& kernel_of(const Scene& scene) {
  if (!scene.kernel) throw InputError("the custom solver needs a [kernel]");
  return *scene.kernel;
}

// Before it is built, only its text can tell.
bool seems_to_use_grid(const Scene& scene) {
  return kernel_of(scene).source.find("NEIGHBOURS") != std::string::npos;
}

std::size_t custom_bytes(const Scene& scene, const RealType& real) {
  std::size_t bytes = 8 * real.bytes();
  if (seems_to_use_grid(scene)) bytes += NeighbourGrid::bytes_per_particle + 4 * real.bytes() + sizeof(cl_uint);
  for (const ArraySpec& array : kernel_of(scene).arrays) bytes += 2 * array.type.bytes(real.precision());
  return bytes;
}

// How a user's scene develops is unknown. On the grid, particles may gather and have more neighbours, as swarms do.
CountRule custom_count_rule(const Scene& scene) {
  return seems_to_use_grid(scene) ? CountRule{.developed_cost = 2.0} : CountRule{.largest = 1'048'576};
}

}  // namespace

SolverKind custom_solver() {
  return {.name = "custom",
          .parameters = UserGrid::parameters(),
          .bytes_per_particle = custom_bytes,
          .count_rule = custom_count_rule,
          .make = [](ParticleStore& store, const Scene& scene) -> std::unique_ptr<Solver> {
            return std::make_unique<CustomSolver>(store, scene, kernel_of(scene));
          }};
}

}  // namespace substep::sim
