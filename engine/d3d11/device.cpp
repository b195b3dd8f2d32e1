#include "d3d11/device.hpp"

#include "base/clock.hpp"
#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cstring>

namespace substep::d3d11 {
namespace {

// Windows' finest timer wakes about this often anyway.
constexpr Milliseconds fence_poll_interval{0.25};

// The formats that cl_khr_d3d11_sharing knows too, so that a target suits either path. 0 for any other.
UINT pixel_bytes_of(DXGI_FORMAT format) {
  switch (format) {
    case DXGI_FORMAT_R8_UNORM: return 1;
    case DXGI_FORMAT_R8G8_UNORM:
    case DXGI_FORMAT_R16_FLOAT: return 2;
    case DXGI_FORMAT_R8G8B8A8_UNORM:
    case DXGI_FORMAT_B8G8R8A8_UNORM:
    case DXGI_FORMAT_R16G16_FLOAT:
    case DXGI_FORMAT_R32_FLOAT:
    case DXGI_FORMAT_R32_UINT: return 4;
    case DXGI_FORMAT_R16G16B16A16_FLOAT:
    case DXGI_FORMAT_R32G32_FLOAT: return 8;
    case DXGI_FORMAT_R32G32B32A32_FLOAT: return 16;
    default: return 0;
  }
}

// OpenCL 1.2 has no sRGB. Direct3D copies the same bytes between a format and its sRGB twin.
DXGI_FORMAT without_srgb(DXGI_FORMAT format) {
  if (format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB) return DXGI_FORMAT_R8G8B8A8_UNORM;
  return format == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB ? DXGI_FORMAT_B8G8R8A8_UNORM : format;
}

void check_usage(D3D11_USAGE usage) {
  if (usage != D3D11_USAGE_DEFAULT) throw InputError("a hand-off's target must be made with D3D11_USAGE_DEFAULT");
}

}  // namespace

void check_d3d(HRESULT result, std::string_view doing) {
  if (SUCCEEDED(result)) return;
  if (result == E_OUTOFMEMORY) throw Error(fmt::format("Direct3D ran out of memory while {}", doing));
  if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET)
    throw Error(fmt::format("the Direct3D device was lost while {}", doing));
  throw Error(fmt::format("Direct3D error {:#010x} while {}", static_cast<std::uint32_t>(result), doing));
}

Layout Layout::of(ID3D11Buffer& buffer) {
  D3D11_BUFFER_DESC description{};
  buffer.GetDesc(&description);
  check_usage(description.Usage);
  return {.width = description.ByteWidth};
}

Layout Layout::of(ID3D11Texture2D& texture) {
  D3D11_TEXTURE2D_DESC description{};
  texture.GetDesc(&description);
  check_usage(description.Usage);
  if (description.SampleDesc.Count != 1) throw InputError("a hand-off's target cannot be multisampled");
  const DXGI_FORMAT format = without_srgb(description.Format);
  if (pixel_bytes_of(format) == 0) {
    throw InputError(fmt::format("a hand-off's target cannot have DXGI_FORMAT {}; substep/d3d11.hpp lists the formats",
                                 static_cast<int>(format)));
  }
  return {.format = format,
          .width = description.Width,
          .height = description.Height,
          .pixel_bytes = pixel_bytes_of(format)};
}

D3D11_BOX Layout::part(std::size_t snapshot_bytes) const {
  if (!is_texture()) return {.right = static_cast<UINT>(snapshot_bytes), .bottom = 1, .back = 1};
  if (snapshot_bytes % row_bytes() != 0) {
    throw InputError(fmt::format("a snapshot of {} bytes ends inside a row of its texture, whose rows have {}",
                                 with_commas(snapshot_bytes), with_commas(row_bytes())));
  }
  return {.right = width, .bottom = static_cast<UINT>(snapshot_bytes / row_bytes()), .back = 1};
}

Device::Device(ID3D11Device& device) : device_(&device) {
  device.GetImmediateContext(context_.GetAddressOf());
}

ComPtr<ID3D11Resource> Device::make(const Layout& layout, Use use) const {
  const bool staging = use == Use::upload || use == Use::download;
  const D3D11_USAGE usage = staging ? D3D11_USAGE_STAGING : D3D11_USAGE_DEFAULT;
  const UINT access = !staging ? 0 : UINT{use == Use::upload ? D3D11_CPU_ACCESS_WRITE : D3D11_CPU_ACCESS_READ};
  if (!layout.is_texture()) {
    const D3D11_BUFFER_DESC description{.ByteWidth = layout.width,
                                        .Usage = usage,
                                        .BindFlags = staging ? 0 : UINT{D3D11_BIND_VERTEX_BUFFER},
                                        .CPUAccessFlags = access};
    ComPtr<ID3D11Buffer> buffer;
    check_d3d(device_->CreateBuffer(&description, nullptr, buffer.GetAddressOf()), "allocating a snapshot buffer");
    return buffer;
  }
  // Without the flag for sharing, a driver may copy the texture at each acquire.
  const D3D11_TEXTURE2D_DESC description{.Width = layout.width,
                                         .Height = layout.height,
                                         .MipLevels = 1,
                                         .ArraySize = 1,
                                         .Format = layout.format,
                                         .SampleDesc = {.Count = 1},
                                         .Usage = usage,
                                         .BindFlags = staging ? 0 : UINT{D3D11_BIND_SHADER_RESOURCE},
                                         .CPUAccessFlags = access,
                                         .MiscFlags = use == Use::shared ? UINT{D3D11_RESOURCE_MISC_SHARED} : 0};
  ComPtr<ID3D11Texture2D> texture;
  check_d3d(device_->CreateTexture2D(&description, nullptr, texture.GetAddressOf()), "allocating a snapshot texture");
  return texture;
}

ComPtr<ID3D11Query> Device::make_fence() const {
  const D3D11_QUERY_DESC description{.Query = D3D11_QUERY_EVENT};
  ComPtr<ID3D11Query> fence;
  check_d3d(device_->CreateQuery(&description, fence.GetAddressOf()), "making a query");
  return fence;
}

// Asking also flushes, without which the query might never reach the GPU.
bool Device::has_passed(ID3D11Query& fence) const {
  const HRESULT result = context_->GetData(&fence, nullptr, 0, 0);
  check_d3d(result, "waiting for the GPU");
  return result == S_OK;
}

void Device::finish() const {
  const ComPtr<ID3D11Query> fence = make_fence();
  context_->End(fence.Get());
  context_->Flush();
  while (!has_passed(*fence.Get())) sleep_for(fence_poll_interval);
}

std::vector<std::uint8_t> Device::read(ID3D11Resource& resource, const Layout& layout) const {
  const ComPtr<ID3D11Resource> copy = make(layout, Use::download);
  const D3D11_BOX whole = layout.part(layout.bytes());
  context_->CopySubresourceRegion(copy.Get(), 0, 0, 0, 0, &resource, 0, &whole);
  std::vector<std::uint8_t> bytes(layout.bytes());
  D3D11_MAPPED_SUBRESOURCE mapped{};
  check_d3d(context_->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped), "reading a snapshot back");
  for (std::size_t row = 0; row < layout.height; ++row) {
    std::memcpy(&bytes[row * layout.row_bytes()], static_cast<const std::byte*>(mapped.pData) + row * mapped.RowPitch,
                layout.row_bytes());
  }
  context_->Unmap(copy.Get(), 0);
  return bytes;
}

Device open_default_device(UINT flags) {
  ComPtr<ID3D11Device> device;
  check_d3d(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, flags, nullptr, 0, D3D11_SDK_VERSION,
                              device.GetAddressOf(), nullptr, nullptr),
            "opening the GPU");
  return Device(*device.Get());
}

}  // namespace substep::d3d11
