#include "solvers/custom/user_program.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "core/spelling.hpp"
#include "scene/common_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

template <typename Action>
auto with_prefix_on_errors(const std::string& prefix, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(prefix + error.what());
  }
}

std::vector<Signature> signatures_named(const UserBuilds& builds, const Scene& scene) {
  const UserKernel& kernel = *scene.kernel;
  std::vector<Signature> signatures;
  for (const auto& list :
       {std::pair{"kernel.start", &kernel.start}, {"kernel.force", &kernel.force}, {"kernel.steps", &kernel.steps}}) {
    for (const std::string& name : *list.second) {
      signatures.push_back(with_prefix_on_errors(scene.place_of(list.first), [&] { return builds.signature(name); }));
    }
  }
  return signatures;
}

}  // namespace

std::size_t user_bytes_per_particle(const UserKernel& kernel, Precision precision) {
  std::size_t bytes = kernel.force.empty() ? 0 : 4 * bytes_per_real(precision);
  for (const ArraySpec& array : kernel.arrays) bytes += 2 * array.type.bytes(precision);
  return bytes;
}

UserProgram::UserProgram(SimulationCore& core, const Scene& scene, bool own_particles)
    : core_(core),
      scene_(scene),
      own_particles_(own_particles),
      seed_(scene.parameters.as<RunSettings>().seed),
      builds_(core, scene),
      arrays_(core, scene, signatures_named(builds_, scene), own_particles),
      start_(add_kernels(scene.kernel->start, List::start)),
      steps_(add_kernels(scene.kernel->steps, List::steps)) {
  check_drawn_array("draw.colour", scene.kernel->colour_array, true);
  check_drawn_array("draw.size", scene.kernel->size_array, false);
}

Passes UserProgram::force(bool at_end) {
  return add_kernels(scene_.kernel->force, at_end ? List::force_at_end : List::force);
}

void UserProgram::check_drawn_array(const std::string& key, const std::string& name, bool is_colour) const {
  if (name.empty()) return;
  std::vector<std::string> own;
  for (const ParticleStore::Array& array : core_.store.arrays()) {
    if (array.by_id && array.spec.name != "look" && SavedState::is_per_particle(array.spec.name))
      own.push_back(array.spec.name);
  }
  if (std::ranges::count(own, name) == 0) {
    throw InputError(fmt::format("{}{} must name an array under [arrays], not '{}'{}", scene_.place_of(key), key,
                                 excerpt(name), own.empty() ? "" : suggestion(name, own)));
  }
  const ValueType type = core_.store.find(name)->spec.type;
  const bool drawable = type.scalar == ValueType::Scalar::real || type.scalar == ValueType::Scalar::float32;
  if (drawable && type.lanes() == (is_colour ? 4 : 1)) return;
  throw InputError(fmt::format("{}{} needs an array of {}, and '{}' holds {}", scene_.place_of(key), key,
                               is_colour ? "float3, float4, real3 or real4" : "float or real", name, type.name()));
}

Passes UserProgram::add_kernels(const std::vector<std::string>& names, List list) {
  const bool is_force = list == List::force || list == List::force_at_end;
  Passes passes;
  for (std::uint64_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    const auto make = [&](const FieldSpec* field) { return builds_.kernel(name, field); };
    Entry& entry = entries_.emplace_back(with_prefix_on_errors(builds_.place_of(name), [&] {
      BoundKernel kernel(make, builds_.signature(name), scene_.parameters, core_, arrays_);
      if (kernel.takes_neighbours() && !own_particles_) throw InputError(R"(NEIGHBOURS needs solver = "custom")");
      if (kernel.uses(UserArrays::Use::Kind::acceleration).empty() == is_force) {
        throw InputError(is_force ? "a force must take global real4* acceleration, and add to it"
                                  : "only the kernels under kernel.force can take 'acceleration'");
      }
      if (!may_use_work_groups(scene_.kernel->source)) kernel.offer_shapes();
      return Entry{.kernel = std::move(kernel), .list = list};
    }));
    // Each has a stream of random numbers to itself.
    const std::uint64_t of_force = is_force ? static_cast<std::uint64_t>(list) << 32U : 0;
    add_passes(entry, list == List::start ? ~index : index + of_force);
    passes.insert(passes.end(), entry.passes.begin(), entry.passes.end());
  }
  return passes;
}

void UserProgram::add_passes(Entry& entry, std::uint64_t stream) {
  const BoundKernel& kernel = entry.kernel;
  if (kernel.takes_neighbours()) {
    if (!grid_) grid_ = std::make_unique<UserGrid>(core_, scene_.parameters.as<UserGridSettings>());
    entry.passes = grid_->passes();
  }
  const std::size_t wave = items_per_wave(core_.device.info(), Effort::heavy);
  const Phase phase{.name = kernel.name(),
                    .tiles = kernel.range().tiles(),
                    .tiles_per_wave = divide_up(wave, kernel.range().items_per_tile())};
  const bool at_end = entry.list == List::force_at_end;
  entry.passes.push_back({.phase = phase,
                          .enqueue =
                              [this, &kernel, stream, at_end](cl_command_queue queue, const Slice& slice) {
                                kernel.enqueue(queue, moment(slice.step, stream, at_end), slice);
                              },
                          .group_choice = kernel.range().group_choice()});
  for (const UserArrays::Use& deposits : kernel.uses(UserArrays::Use::Kind::deposits)) {
    entry.passes.push_back(deposit_pass(deposits));
  }
}

Pass UserProgram::deposit_pass(const UserArrays::Use& deposits) const {
  const ValueType type = deposits.field->type;
  const Kernel add =
      core_.device.build({"custom/deposit_scale.cl", "custom/deposits.cl"}, "-DSCALAR=" + ValueType{type.scalar}.name())
          .kernel("add_deposits", {{"sums", arrays_.buffer(deposits)}});
  const auto follow_field = [this, add, name = deposits.name](cl_command_queue /*queue*/, const Slice& /*slice*/) {
    add.set({{"field", core_.store.find(name)->buffer}});
  };
  const ItemLauncher launcher(core_.device, add, deposits.field->size.cells() * type.lanes(), Effort::light);
  return before_each_launch(follow_field, launcher.pass("add to " + deposits.field->name, Writes::state));
}

Moment UserProgram::moment(std::uint64_t step, std::uint64_t stream, bool at_end) const {
  const StepClock clock = core_.clock();
  MouseState mouse = core_.mouse_state;
  mouse.origin -= core_.placement().origin;
  mouse.point -= core_.placement().origin;
  return {.step = step,
          .time = clock.time_at(at_end ? step + 1 : step),
          .time_step = clock.time_step,
          .seed = checksum(bytes_of(std::array{seed_, step, stream})),
          .mouse = mouse};
}

void UserProgram::configure(const Parameters& parameters) {
  if (grid_) grid_->configure(parameters.as<UserGridSettings>());
  for (const Entry& entry : entries_) entry.kernel.configure(parameters, grid_.get());
}

void UserProgram::start(cl_command_queue queue) const {
  for (const Pass& pass : start_) pass.enqueue(queue, {.tiles = pass.phase.tiles});
}

// A user's kernel cannot be launched to no effect. Later kernels may rely on what earlier ones wrote, so they all run
// in full and in order. PoCL compiles one for launches that start at 0, again for others, and again for large ones.
void UserProgram::warm_up(cl_command_queue queue) const {
  for (const List list : {List::start, List::force, List::force_at_end, List::steps}) {
    for (const Entry& entry : entries_) {
      if (entry.list != list) continue;
      entry.kernel.mark_second_buffers(queue);
      for (const Pass& pass : entry.passes) {
        const std::uint64_t first = list == List::start ? pass.phase.tiles : 1;
        pass.enqueue(queue, {.tiles = first});
        if (pass.phase.tiles > first) pass.enqueue(queue, {.first_tile = first, .tiles = pass.phase.tiles - first});
      }
      with_prefix_on_errors(builds_.place_of(entry.kernel.name()), [&] { entry.kernel.check_second_buffers(queue); });
    }
  }
}

void UserProgram::describe(Appearance& appearance) const {
  if (!scene_.kernel->colour_array.empty()) appearance.colour_array = scene_.kernel->colour_array;
  appearance.size_array = scene_.kernel->size_array;
  appearance.reads_mouse = std::ranges::any_of(entries_, [](const Entry& entry) { return entry.kernel.reads_mouse(); });
}

}  // namespace substep::sim
