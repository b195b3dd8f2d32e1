#pragma once

#include "primitives/passes.hpp"

namespace substep::sim {

/// Sorts keys below 2^63, stably.
class KeySort {
 public:
  static constexpr std::size_t bytes_per_key = 2 * (sizeof(cl_ulong) + sizeof(cl_uint));

  KeySort(const Workbench& bench, std::size_t count);

  /// Where the keys go in. Sorting overwrites them.
  [[nodiscard]] const cl::Buffer& keys() const { return keys_[1]; }
  [[nodiscard]] const cl::Buffer& sorted_keys() const { return keys_.at(merges_ % 2); }
  /// Where each sorted key came from.
  [[nodiscard]] const cl::Buffer& order() const { return indices_.at(merges_ % 2); }
  [[nodiscard]] const Passes& passes() const { return passes_; }

 private:
  std::array<cl::Buffer, 2> keys_;
  std::array<cl::Buffer, 2> indices_;
  std::size_t merges_ = 0;
  Passes passes_;
};

}  // namespace substep::sim
