#include "d3d11/sharing_functions.hpp"
#include "doctor/texture_api.hpp"

#include <substep/d3d11.hpp>

namespace substep::app {
namespace {

using d3d11::ComPtr;

d3d11::Layout layout_for(render::Size size) {
  return {.format = DXGI_FORMAT_R8G8B8A8_UNORM,
          .width = static_cast<UINT>(size.width),
          .height = static_cast<UINT>(size.height),
          .pixel_bytes = 4};
}

Painter painter_on(const Compute& compute) {
  const auto queue = retained<cl::CommandQueue>(compute.queue());
  return {queue, build_doctors_kernels(queue)};
}

struct Direct3d {
  explicit Direct3d(const std::optional<std::string>& wanted_device) : interop(device.handle(), wanted_device) {
    if (interop.verdicts().front().obstacle) return;
    sharing.emplace(naive.device());
    naive = Compute(naive.device(), sharing->context_properties(device, d3d11::Ordering::by_driver));
  }

  d3d11::Device device = d3d11::open_default_device();
  d3d11::Interop interop;
  std::optional<d3d11::SharingFunctions> sharing;
  Compute naive = interop.compute();  ///< It leaves the ordering of the two APIs to the driver, as most programs do.
};

class Direct3dTexture final : public NaiveTexture {
 public:
  Direct3dTexture(const Direct3d& api, render::Size size)
      : api_(api),
        layout_(layout_for(size)),
        texture_(api.device.make(layout_, d3d11::Use::gpu)),
        image_(api.sharing ? api.sharing->share(api.naive.context(), *texture_.Get(), layout_) : cl::Memory()) {}

  [[nodiscard]] cl_mem shared() const override { return image_(); }
  void finish_drawing() override {}  // The acquire does.
  void acquire(cl_command_queue queue, cl_event* event) override { api_.sharing->acquire(queue, image_(), event); }
  void release(cl_command_queue queue, cl_event* event) override { api_.sharing->release(queue, image_(), event); }

  void upload(const void* pixels) override {
    api_.device.context().UpdateSubresource(texture_.Get(), 0, nullptr, pixels, static_cast<UINT>(layout_.row_bytes()),
                                            0);
  }

  [[nodiscard]] std::uint8_t read_red() override {
    return api_.device.read(*texture_.Get(), layout_for({1, 1})).front();
  }

 private:
  const Direct3d& api_;
  d3d11::Layout layout_;
  ComPtr<ID3D11Resource> texture_;
  cl::Memory image_;
};

}  // namespace

std::optional<TextureApi> direct3d_textures(const std::optional<std::string>& wanted_device) {
  const auto api = std::make_shared<const Direct3d>(wanted_device);
  const auto make_paced = [api](render::Size size) -> PacedTexture {
    ComPtr<ID3D11Texture2D> texture;
    api->device.make(layout_for(size), d3d11::Use::gpu).As(&texture);
    const std::shared_ptr<d3d11::Handoff> handoff =
        api->interop.make_handoff(api->interop.choose(std::nullopt), *texture.Get());
    return {.path = name(handoff->path()), .sink = handoff, .draw = [api, handoff] {
              static_cast<void>(handoff->acquire());
              api->interop.finish_drawing();
            }};
  };
  return TextureApi{.naive_painter = painter_on(api->naive),
                    .paced_painter = painter_on(api->interop.compute()),
                    .make_naive = [api](render::Size size) { return std::make_unique<Direct3dTexture>(*api, size); },
                    .make_paced = make_paced};
}

}  // namespace substep::app
