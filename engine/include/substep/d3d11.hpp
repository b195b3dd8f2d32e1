#pragma once

// Substep::d3d11, on Windows: snapshots from OpenCL to a Direct3D 11 buffer or texture, with neither side waiting.

#include <substep/device.hpp>
#include <substep/settings.hpp>
#include <substep/workload.hpp>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct ID3D11Buffer;
struct ID3D11Device;
struct ID3D11Texture2D;

namespace substep::d3d11 {

/// The ways to get bytes from OpenCL to Direct3D 11, cheapest first.
enum class HandoffPath {
  sharing,       ///< OpenCL borrows Direct3D's resources, through cl_khr_d3d11_sharing or cl_nv_d3d11_sharing.
  staging_ring,  ///< Through host memory. Works everywhere.
};
inline constexpr std::array<std::string_view, 2> handoff_names{"d3d11-sharing", "staging-ring"};

[[nodiscard]] constexpr std::string_view name(HandoffPath path) {
  return handoff_names.at(static_cast<std::size_t>(path));
}

/// Carries snapshots to one resource of the caller's, its target. Give it to a Pacer as its sink.
///
/// On every path the workload writes to an OpenCL buffer. For a texture, that holds whole rows of pixels from the top,
/// with no gaps between them. What lies past a shorter snapshot's end keeps its bytes.
class Handoff : public SnapshotSink {
 public:
  struct View {
    SnapshotStamp stamp;    ///< Of the snapshot that the target holds, until the next acquire().
    Milliseconds upload{};  ///< Host time spent in this acquire().
  };

  [[nodiscard]] virtual HandoffPath path() const = 0;
  /// Has the GPU copy the newest finished snapshot to the target. Empty before the first. Never waits. Call it once a
  /// frame, on the thread that uses the device's immediate context.
  [[nodiscard]] virtual std::optional<View> acquire() = 0;
};

/// An OpenCL context made to work with a Direct3D 11 device, and what was proved to work between them.
class Interop {
 public:
  struct Verdict {
    HandoffPath path = HandoffPath::staging_ring;
    std::optional<std::string> obstacle;  ///< Why the path cannot be used. Empty if it has carried real bytes.
  };

  /// `wanted_device` is as for choose_device. Without it, the GPU that draws is preferred only among those that are
  /// about as fast. Where sharing works, `device` is left with its multithread protection on, since the OpenCL driver
  /// may use it from the Pacer's submit thread.
  explicit Interop(ID3D11Device& device, const std::optional<std::string>& wanted_device = std::nullopt);
  Interop(const Interop&) = delete;
  Interop& operator=(const Interop&) = delete;
  ~Interop();

  [[nodiscard]] const Compute& compute() const;
  [[nodiscard]] const std::string& adapter_name() const;
  [[nodiscard]] DrawingDevice drawing_device() const;

  /// One for each path, cheapest first.
  [[nodiscard]] std::span<const Verdict> verdicts() const;
  /// `wanted`, or else the cheapest path that works. Throws Error, with the obstacle, if that path cannot work.
  [[nodiscard]] HandoffPath choose(std::optional<HandoffPath> wanted) const;

  // A target must be of this device, and have D3D11_USAGE_DEFAULT. Both throw InputError, with the reason, if it does
  // not suit. A hand-off must not outlive this.
  [[nodiscard]] std::unique_ptr<Handoff> make_handoff(HandoffPath path, ID3D11Buffer& target) const;
  /// The texture has one sample for each pixel. Snapshots go to its first level and slice. Its format has R, RG or RGBA
  /// channels as 8-bit UNORM, 16-bit FLOAT or 32-bit FLOAT, or is R32_UINT, R8G8B8A8_UNORM_SRGB, B8G8R8A8_UNORM or
  /// B8G8R8A8_UNORM_SRGB.
  [[nodiscard]] std::unique_ptr<Handoff> make_handoff(HandoffPath path, ID3D11Texture2D& target) const;

  /// Flushes the immediate context, and sleeps until the GPU has done all that it was given. Call it before
  /// Pacer::drawn.
  void finish_drawing() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep::d3d11
