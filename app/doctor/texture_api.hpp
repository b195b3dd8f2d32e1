#pragma once

// The graphics APIs that `start-lag` paints a texture of. Every texture has four bytes a pixel.

#include "doctor/experiment.hpp"

namespace substep::app {

/// A texture as a program without Substep would paint it.
class NaiveTexture {
 public:
  NaiveTexture() = default;
  NaiveTexture(const NaiveTexture&) = delete;
  NaiveTexture& operator=(const NaiveTexture&) = delete;
  virtual ~NaiveTexture() = default;

  /// OpenCL's image of it. Null if it cannot be shared, and must be uploaded.
  [[nodiscard]] virtual cl_mem shared() const = 0;
  virtual void finish_drawing() = 0;
  virtual void acquire(cl_command_queue queue, cl_event* event) = 0;
  virtual void release(cl_command_queue queue, cl_event* event) = 0;
  virtual void upload(const void* pixels) = 0;
  /// Of a pixel in a corner, as the graphics API sees it.
  [[nodiscard]] virtual std::uint8_t read_red() = 0;
};

/// The same pixels by Substep's cheapest hand-off.
struct PacedTexture {
  std::string_view path;
  std::shared_ptr<SnapshotSink> sink;
  std::function<void()> draw;  ///< Takes the newest snapshot over, and waits until the GPU has.
};

/// A queue, and the doctor's kernels for it.
struct Painter {
  cl::CommandQueue queue;
  cl::Program program;
};

struct TextureApi {
  Painter naive_painter;
  Painter paced_painter;
  std::function<std::unique_ptr<NaiveTexture>(render::Size)> make_naive;
  std::function<PacedTexture(render::Size)> make_paced;
};

/// `context` must have OpenGL, and outlive the result.
[[nodiscard]] TextureApi opengl_textures(const ExperimentContext& context);
/// Empty on a system that has no Direct3D. Throws Error if it has, but that cannot be used.
[[nodiscard]] std::optional<TextureApi> direct3d_textures(const std::optional<std::string>& wanted_device);

}  // namespace substep::app
