#pragma once

#include "core/group_choice.hpp"
#include "core/kernel_device.hpp"
#include "core/signature.hpp"

namespace substep::sim {

/// False only if the text of a program shows that the shape of its work-groups cannot change what it computes.
[[nodiscard]] bool may_use_work_groups(std::string_view source);

/// The work-items of a user's kernel, cut into tiles that can be launched a few at a time.
class KernelRange {
 public:
  // Both throw InputError if the kernel requires a work-group size that does not suit.
  /// One work-item for each of `items`, a multiple of ParticleStore::granule. A tile is one or a few work-groups.
  [[nodiscard]] static KernelRange over_particles(const Kernel& kernel, const Signature& signature,
                                                  const KernelDevice& device, std::size_t items);
  /// One for each cell and no more, so that the kernel need not check. A tile is a band of rows.
  [[nodiscard]] static KernelRange over_cells(const Kernel& kernel, const Signature& signature,
                                              const KernelDevice& device, const FieldSize& size);

  /// Lets the work-groups be reshaped, where that may pay. It changes the tiles.
  void offer_shapes(const Kernel& kernel, const KernelDevice& device);
  [[nodiscard]] const std::shared_ptr<GroupChoice>& group_choice() const { return choice_; }

  [[nodiscard]] std::uint64_t tiles() const;
  [[nodiscard]] std::size_t items_per_tile() const;
  void launch(cl_command_queue queue, const Kernel& kernel, const Slice& slice) const;

 private:
  using Triple = std::array<std::size_t, 3>;

  KernelRange(cl_uint dimensions, Triple size, Triple group) : dimensions_(dimensions), size_(size), tile_(group) {}
  [[nodiscard]] std::size_t bands() const;
  void launch_block(cl_command_queue queue, const Kernel& kernel, Triple first, Triple end, Sampler* sampler) const;

  cl_uint dimensions_;
  Triple size_;
  Triple tile_;  ///< Without a choice, this is the work-group too. A band is always as wide as its field.
  std::shared_ptr<GroupChoice> choice_;
};

}  // namespace substep::sim
