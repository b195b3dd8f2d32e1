#pragma once

#include <substep/device.hpp>
#include <substep/settings.hpp>
#include <substep/workload.hpp>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace substep {

/// The ways to get bytes from OpenCL to OpenGL, cheapest first.
enum class HandoffPath {
  external_memory,  ///< Both import the same device memory, which Vulkan allocates. Nothing is copied.
  gl_sharing,       ///< OpenCL borrows OpenGL's buffers, through cl_khr_gl_sharing.
  mapped_ring,      ///< Through host memory. Works everywhere.
};
inline constexpr std::array<std::string_view, 3> handoff_names{"external-memory", "gl-sharing", "mapped-ring"};

[[nodiscard]] constexpr std::string_view name(HandoffPath path) {
  return handoff_names.at(static_cast<std::size_t>(path));
}

/// Carries snapshots to OpenGL. Give it to a Pacer as its sink. Destroy it with the OpenGL context still current.
class Handoff : public SnapshotSink {
 public:
  struct View {
    unsigned buffer = 0;  ///< An OpenGL buffer, with the snapshot at its start. Valid until the next acquire().
    SnapshotStamp stamp;
    Milliseconds upload{};  ///< Host time spent in this acquire().
  };

  [[nodiscard]] virtual HandoffPath path() const = 0;
  /// The newest finished snapshot; empty before the first. Never waits. Call it once a frame, on the OpenGL thread.
  [[nodiscard]] virtual std::optional<View> acquire() = 0;
};

using GlFunction = void (*)();
/// Such as glfwGetProcAddress or eglGetProcAddress.
using GlLoader = GlFunction (*)(const char* name);

/// An OpenCL context made to work with the current OpenGL context, and what was proved to work between them.
class Interop {
 public:
  struct Verdict {
    HandoffPath path = HandoffPath::mapped_ring;
    std::optional<std::string> obstacle;  ///< Why the path cannot be used. Empty if it has carried real bytes.
  };

  /// `wanted_device` is as for choose_device. Without it, the GPU that draws is preferred only among those that are
  /// about as fast.
  explicit Interop(GlLoader loader, const std::optional<std::string>& wanted_device = std::nullopt);
  Interop(const Interop&) = delete;
  Interop& operator=(const Interop&) = delete;
  ~Interop();

  [[nodiscard]] const Compute& compute() const;
  [[nodiscard]] const std::string& gl_renderer() const;
  [[nodiscard]] const std::string& gl_version() const;
  [[nodiscard]] bool software_gl() const;
  [[nodiscard]] DrawingDevice drawing_device() const;

  /// One for each path, cheapest first.
  [[nodiscard]] std::span<const Verdict> verdicts() const;
  /// `wanted`, or else the cheapest path that works. Throws Error, with the obstacle, if that path cannot work.
  [[nodiscard]] HandoffPath choose(std::optional<HandoffPath> wanted) const;
  /// A hand-off for snapshots of up to `bytes`. It must not outlive this.
  [[nodiscard]] std::unique_ptr<Handoff> make_handoff(HandoffPath path, std::size_t bytes) const;
  /// Sends patterns of `bytes` through every slot of an unused `handoff`, blocking. Throws Error if they come out
  /// wrong.
  void verify(Handoff& handoff, std::size_t bytes) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep
