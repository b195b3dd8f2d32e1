#pragma once

#include "core/signature.hpp"
#include "core/simulation_core.hpp"

#include <map>
#include <set>

namespace substep::sim {

/// The buffers that a user's kernels can take as arguments.
class UserArrays {
 public:
  /// What a pointer argument stands for.
  struct Use {
    enum class Kind {
      array,  ///< Of the particles.
      field,
      deposits,  ///< The sums that are added to a field once the kernel has ended.
      acceleration,
    };

    Kind kind = Kind::array;
    std::string name;   ///< In the store. For deposits, the field's.
    bool next = false;  ///< The second buffer, which takes the array's place once the kernel has ended.
    const FieldSpec* field = nullptr;
    bool written = false;
  };

  /// Adds the scene's arrays and fields to the store, and any column of its particle file that one of the `kernels`
  /// takes. The arrays that are there already are a solver's, which the kernels may write only if they `own_particles`.
  UserArrays(SimulationCore& core, const Scene& scene, const std::vector<Signature>& kernels, bool own_particles);

  /// Allocates whatever else the argument needs. Throws InputError if the scene does not provide it, or not as that
  /// type.
  [[nodiscard]] Use use_of(const Signature::Argument& argument);
  /// It changes with each exchange().
  [[nodiscard]] cl_mem buffer(const Use& use) const;
  /// Makes the second buffer the array.
  void exchange(const Use& use) { core_.store.exchange(use.name, spares_.at(use.name)); }

  /// A real4 for each particle, which is zero between kicks. Null until a kernel takes it.
  [[nodiscard]] cl_mem acceleration() const { return acceleration_; }
  /// Whether the positions are in another order than the scene's own arrays.
  [[nodiscard]] bool is_sorted() const { return core_.store.find("id") != nullptr; }

 private:
  void add_array(const Scene& scene, ArraySpec array, const std::vector<Signature>& kernels);
  void add_columns_taken(const Scene& scene, const std::vector<Signature>& kernels);
  void add_field(const Scene& scene, const FieldSpec& field);
  [[nodiscard]] Use use_of_deposits(const std::string& field);
  [[nodiscard]] Use use_of_ids(const Signature::Argument& argument);
  [[nodiscard]] const FieldSpec* find_field(const std::string& name) const;
  void check_type(const Signature::Argument& argument, ValueType type) const;
  [[noreturn]] void refuse_unknown(const std::string& name) const;

  SimulationCore& core_;
  std::vector<FieldSpec> fields_;
  std::shared_ptr<const CarriedColumns> carried_;
  std::set<std::string> read_only_;
  bool own_particles_;
  std::map<std::string, cl_mem> spares_;
  std::map<std::string, cl_mem> deposits_;
  cl_mem acceleration_ = nullptr;
};

/// Throws InputError if the scene's fields do not fit on the device. Otherwise returns the most that they take there.
[[nodiscard]] std::size_t checked_field_bytes(const Scene& scene, const DeviceInfo& device);

}  // namespace substep::sim
