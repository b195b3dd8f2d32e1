#pragma once

#include <substep/sim/parameters.hpp>

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace substep::sim {

inline constexpr int scene_format_version = 1;

// Only Substep's own code sees inside these.
struct CarriedColumns;
struct FieldData;
class Mesh;
struct Particle;
struct SavedState;

/// A value for each cell of a grid that fills the scene's box.
struct FieldSpec {
  std::string name;
  ValueType type;
  FieldSize size;
  bool wraps = false;          ///< Past an edge lies the opposite one. Otherwise the edge's cells repeat.
  std::filesystem::path file;  ///< An image or a .npy file that it starts as. With none, it starts as zeros.
  std::shared_ptr<const FieldData> initial;  ///< What that file held when the scene was read.
};

/// A number that the device works out from an array or a field.
struct MetricSpec {
  enum class Reduction { sum, mean, least, most };

  std::string name;
  Reduction reduction = Reduction::sum;
  std::string
      quantity;  ///< The array's or the field's name. For a vector, ".x", ".y", ".z", ".w" or ".length" follows.
  std::string help;
};

/// As a scene spells each, in their order.
inline constexpr std::array<std::string_view, 4> reduction_names{"sum", "mean", "least", "most"};

/// A user's OpenCL C, and how to run it.
struct UserKernel {
  std::filesystem::path file;  ///< Empty if the source is built in, or stands in the scene.
  std::string source;          ///< With the files that it includes, and #line directives.
  std::vector<std::string> start;
  std::vector<std::string> steps;
  std::vector<ArraySpec> arrays;
  std::vector<std::string> force;  ///< The kernels that add an acceleration to another solver's particles.
  std::vector<FieldSpec> fields;
  std::string colour_array;  ///< The array that holds each particle's red, green and blue, if any.
  std::string size_array;    ///< The array that holds each particle's size, if any.
};

/// Particles that are listed in a table or a file, and not made by a source.
struct ParticleListing {
  std::string table;
  std::filesystem::path file;
  std::string columns;

  [[nodiscard]] bool empty() const { return table.empty() && file.empty(); }
  friend bool operator==(const ParticleListing&, const ParticleListing&) = default;
};

/// A mesh that a scene names.
struct MeshUse {
  std::filesystem::path file;
  std::shared_ptr<const Mesh> mesh;
};

/// What to simulate, and how to look at it. scene_file.hpp reads one.
struct Scene {
  std::string name;
  std::string description;
  std::string solver;
  std::string source;  ///< What makes the particles, unless they are listed.
  ParticleListing listing;
  std::optional<UserKernel> kernel;
  Parameters parameters;

  // The rest is filled in as the scene is read and run.
  std::shared_ptr<const std::vector<Particle>> particles;  ///< Those of the listing.
  bool has_masses = true;
  std::shared_ptr<const SavedState> resumed;  ///< The state in a checkpoint.
  std::string checkpoint;                 ///< The name of that file, less the ending. `name` is the one stored in it.
  std::optional<std::size_t> auto_count;  ///< What a count of `auto` came to, once the scene has run.
  std::vector<std::filesystem::path> files;  ///< The scene's own, then its kernel's and meshes', if on disk.
  std::string reading;  ///< One line on how the listing's file was read: its format, its count and its columns.
  std::vector<std::string> warnings;      ///< What was guessed in reading the listing, or can be read two ways.
  std::map<std::string, MeshUse> meshes;  ///< By the table that names each, such as "obstacles.hull".
  std::vector<MetricSpec> metrics;
  std::shared_ptr<const CarriedColumns> carried;  ///< The listing's colours and other columns. Null if it has none.
  std::map<std::string, std::string> places;      ///< "FILE:LINE" of the keys that can be checked only on a device.

  [[nodiscard]] Precision precision() const;
  /// Those of its kernel, if it has one.
  [[nodiscard]] std::span<const FieldSpec> fields() const;
  /// A scene with fields may have none.
  [[nodiscard]] bool has_particles() const {
    return !source.empty() || !listing.empty() || particles || fields().empty();
  }
  /// "FILE:LINE: " for one of `places`, to start a message with. Empty for any other key.
  [[nodiscard]] std::string place_of(const std::string& key) const;
  /// Of the listing or the checkpoint, or 0 if it has no particles.
  [[nodiscard]] std::optional<std::size_t> given_count() const;
};

/// The text of a scene file that lies in `folder`. With no folder, the kernel's source stands in the text.
[[nodiscard]] std::string write_scene(const Scene& scene, const std::optional<std::filesystem::path>& folder);

}  // namespace substep::sim
