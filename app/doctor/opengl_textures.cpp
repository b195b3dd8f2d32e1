#include "doctor/texture_api.hpp"
#include "render_target.hpp"

namespace substep::app {
namespace {

class GlTexture final : public NaiveTexture {
 public:
  GlTexture(const Graphics& graphics, render::Size size)
      : gl_(graphics.surface->gl()), texture_(gl_, size, GL_RGBA8, GL_NEAREST) {
    if (graphics.interop.verdicts()[static_cast<std::size_t>(HandoffPath::gl_sharing)].obstacle) return;
    gl_.Finish();
    // It stays null where the driver shares buffers, and not textures.
    image_ = cl::Memory(clCreateFromGLTexture(graphics.interop.compute().context(), CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0,
                                              texture_.texture(), nullptr),
                        false);
  }

  [[nodiscard]] cl_mem shared() const override { return image_(); }
  void finish_drawing() override { gl_.Finish(); }

  void acquire(cl_command_queue queue, cl_event* event) override {
    check(clEnqueueAcquireGLObjects(queue, 1, &image_(), 0, nullptr, event), "the acquire");
  }

  void release(cl_command_queue queue, cl_event* event) override {
    check(clEnqueueReleaseGLObjects(queue, 1, &image_(), 0, nullptr, event), "the release");
  }

  void upload(const void* pixels) override {
    const render::Size size = texture_.size();
    gl_.BindTexture(GL_TEXTURE_2D, texture_.texture());
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  }

  [[nodiscard]] std::uint8_t read_red() override {
    const render::Size size = texture_.size();
    std::array<std::uint8_t, 4> corner{};
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, texture_.framebuffer());
    gl_.ReadPixels(size.width - 1, size.height - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, corner.data());
    return corner[0];
  }

 private:
  const Gl& gl_;
  render::RenderTarget texture_;
  cl::Memory image_;
};

}  // namespace

TextureApi opengl_textures(const ExperimentContext& context) {
  const Graphics& graphics = *context.graphics();
  const Painter painter{context.queue(), context.program()};
  const auto make_paced = [&graphics](render::Size size) -> PacedTexture {
    const Interop& interop = graphics.interop;
    const std::shared_ptr<Handoff> handoff = interop.make_handoff(interop.choose(std::nullopt), 4 * size.pixels());
    return {.path = name(handoff->path()), .sink = handoff, .draw = [&graphics, handoff] {
              static_cast<void>(handoff->acquire());
              graphics.surface->gl().Finish();
            }};
  };
  return {.naive_painter = painter,
          .paced_painter = painter,
          .make_naive = [&graphics](render::Size size) { return std::make_unique<GlTexture>(graphics, size); },
          .make_paced = make_paced};
}

}  // namespace substep::app
