#pragma once

#include "core/kernel_device.hpp"

#include <array>

namespace substep::sim {

/// Sorts keys below 2^63, stably.
class KeySort {
 public:
  static constexpr std::size_t bytes_per_key = 2 * (sizeof(cl_ulong) + sizeof(cl_uint));

  KeySort(KernelDevice& device, std::size_t count);

  /// Where the keys go in. Sorting overwrites them.
  [[nodiscard]] cl_mem keys() const { return keys_[1]; }
  [[nodiscard]] cl_mem sorted_keys() const { return keys_.at(merges_ % 2); }
  /// Where each sorted key came from.
  [[nodiscard]] cl_mem order() const { return indices_.at(merges_ % 2); }
  [[nodiscard]] const Passes& passes() const { return passes_; }

 private:
  std::array<cl_mem, 2> keys_{};
  std::array<cl_mem, 2> indices_{};
  std::size_t merges_ = 0;
  Passes passes_;
};

}  // namespace substep::sim
