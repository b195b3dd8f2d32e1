#include "custom/custom.hpp"

#include "custom/bound_kernel.hpp"
#include "custom/kernel_source.hpp"
#include "files/bytes.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

namespace substep::sim {
namespace {

BuiltProgram build_user_program(const ParticleStore& store, const UserKernel& kernel) {
  try {
    return store.build({"common/random.cl", "custom/prelude.cl"}, kernel.source,
                       fmt::format("-cl-kernel-arg-info -DSUBSTEP_ITEMS={}u", store.padded_count()), describe_kernels);
  } catch (const BuildError& error) {
    throw InputError(tidy_build_log(error.log()));
  }
}

class CustomSolver final : public Solver {
 public:
  CustomSolver(ParticleStore& particles, const Scene& scene, const UserKernel& kernel)
      : Solver(particles), seed_(scene.parameters.count("particles.seed")) {
    for (const ArraySpec& array : kernel.arrays) particles.add(array);
    const BuiltProgram built = build_user_program(particles, kernel);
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
    for (const std::string& name : kernel.start) start_.push_back(bind(name));
    for (const std::string& name : kernel.steps) steps_.push_back(bind(name));
  }

  [[nodiscard]] std::vector<Phase> phases() const override {
    const DeviceInfo& device = store().device();
    const std::size_t wave = std::size_t{device.compute_units} * (device.kind == DeviceKind::cpu ? 256 : 1024);
    std::vector<Phase> list;
    list.reserve(steps_.size());
    for (const BoundKernel& kernel : steps_) {
      list.push_back({.name = kernel.name(), .tiles = kernel.groups(), .tiles_per_wave = wave / kernel.group_size()});
    }
    return list;
  }

  void enqueue(cl_command_queue /*queue*/, const Slice& slice) override {
    steps_[slice.phase].enqueue(store().queue(), moment(slice.step, slice.phase), slice);
  }

  void start() override {
    for (std::size_t index = 0; index < start_.size(); ++index) {
      start_[index].enqueue(store().queue(), moment(0, ~index), {.tiles = start_[index].groups()});
    }
  }

  // PoCL compiles apart for launches that start at 0, for others, and for large ones. Later kernels may rely on what
  // earlier ones wrote, so they all run in full and in order.
  bool rehearse() override {
    for (std::vector<BoundKernel>* kernels : {&start_, &steps_}) {
      for (BoundKernel& kernel : *kernels) rehearse(kernel, kernels == &steps_);
    }
    store().side_queue().finish();
    return true;
  }

  [[nodiscard]] std::vector<Diagnostic> diagnostics() override { return {}; }

  [[nodiscard]] std::string likely_cause(Fault::Kind /*kind*/, const Parameters& /*parameters*/) const override {
    return "most likely the kernel divides by zero or takes the root of a negative number, or dt is too large for it";
  }

 private:
  void rehearse(BoundKernel& kernel, bool sliced) {
    const std::uint64_t first = sliced && kernel.groups() > 1 ? 1 : 0;
    if (first > 0) kernel.enqueue(store().side_queue(), moment(0, 0), {.tiles = first});
    kernel.enqueue(store().side_queue(), moment(0, 0), {.first_tile = first, .tiles = kernel.groups() - first});
  }

  void on_prepare(const Parameters& parameters, std::uint64_t /*step*/) override {
    for (BoundKernel& kernel : start_) kernel.prepare(parameters);
    for (BoundKernel& kernel : steps_) kernel.prepare(parameters);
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
  std::vector<BoundKernel> start_;
  std::vector<BoundKernel> steps_;
};

const UserKernel& kernel_of(const Scene& scene) {
  if (!scene.kernel) throw InputError("the custom solver needs a [kernel]");
  return *scene.kernel;
}

std::size_t custom_bytes(const Scene& scene, const RealType& real) {
  std::size_t bytes = 8 * real.bytes();
  for (const ArraySpec& array : kernel_of(scene).arrays) bytes += 2 * array.type.bytes(real.precision());
  return bytes;
}

// What a kernel costs is unknown, so this suits one that looks at few other particles.
std::size_t custom_count(const Scene& /*scene*/, const DeviceInfo& device, const RealType& /*real*/) {
  return round_count(8192.0 * std::min(device.compute_units, device.kind == DeviceKind::gpu ? 128U : 8U));
}

}  // namespace

SolverKind custom_solver() {
  return {.name = "custom",
          .bytes_per_particle = custom_bytes,
          .default_count = custom_count,
          .make = [](ParticleStore& store, const Scene& scene) -> std::unique_ptr<Solver> {
            return std::make_unique<CustomSolver>(store, scene, kernel_of(scene));
          }};
}

}  // namespace substep::sim
