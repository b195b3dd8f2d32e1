#pragma once

#include "core/particle_store.hpp"

#include <memory>

namespace substep::sim {

/// Brings a store's particles to the host, in the order of their ids. Made with `only`, it brings that one array
/// instead.
class StoreReader {
 public:
  /// Of the arrays as they will be when it reads them, which must be while they are otherwise unused.
  [[nodiscard]] static StoreReader in_place(const KernelDevice& device, const ParticleStore& store,
                                            const std::string& only = "");
  /// Of copies that it enqueues now on the main queue, without waiting. It can then be used on any thread while the
  /// steps go on, and can outlast the store.
  [[nodiscard]] static StoreReader of_copies(const KernelDevice& device, const ParticleStore& store,
                                             const std::string& only = "");

  // These block.
  [[nodiscard]] Particles particles() const;
  /// Of the arrays that are `exported`.
  [[nodiscard]] std::vector<Column> columns() const;
  /// An array's bytes as the device has them. Empty if it has no such array.
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  struct State;
  explicit StoreReader(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  [[nodiscard]] std::vector<cl_uint> ids() const;

  std::shared_ptr<const State> state_;
};

}  // namespace substep::sim
