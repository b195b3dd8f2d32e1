#pragma once

#include "base/windows.hpp"

#include <d3d11.h>
#include <wrl/client.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace substep::d3d11 {

using Microsoft::WRL::ComPtr;

/// Throws Error if `result` is a failure.
void check_d3d(HRESULT result, std::string_view doing);

/// The size and the kind of a resource that takes snapshots. A buffer counts as one long row.
struct Layout {
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  ///< Unknown for a buffer.
  UINT width = 0;                            ///< In pixels, or a buffer's bytes.
  UINT height = 1;
  UINT pixel_bytes = 1;

  // Both throw InputError for a resource that no snapshot can be copied to.
  [[nodiscard]] static Layout of(ID3D11Buffer& buffer);
  [[nodiscard]] static Layout of(ID3D11Texture2D& texture);

  [[nodiscard]] bool is_texture() const { return format != DXGI_FORMAT_UNKNOWN; }
  [[nodiscard]] std::size_t row_bytes() const { return std::size_t{width} * pixel_bytes; }
  [[nodiscard]] std::size_t bytes() const { return row_bytes() * height; }
  /// The part that a snapshot of `snapshot_bytes` fills. Throws InputError if that ends inside a texture's row.
  [[nodiscard]] D3D11_BOX part(std::size_t snapshot_bytes) const;
};

enum class Use {
  gpu,     ///< A target.
  shared,  ///< For OpenCL to borrow.
  upload,  ///< A staging resource that the host writes.
  download,
};

/// A Direct3D 11 device with its immediate context, which only one thread may use. Copies share them.
class Device {
 public:
  explicit Device(ID3D11Device& device);

  [[nodiscard]] ID3D11Device& handle() const { return *device_.Get(); }
  [[nodiscard]] ID3D11DeviceContext& context() const { return *context_.Get(); }

  /// An ID3D11Buffer or an ID3D11Texture2D.
  [[nodiscard]] ComPtr<ID3D11Resource> make(const Layout& layout, Use use) const;
  /// A query that passes once the GPU has done all that it was given before the context's End.
  [[nodiscard]] ComPtr<ID3D11Query> make_fence() const;
  [[nodiscard]] bool has_passed(ID3D11Query& fence) const;
  /// Sleeps until the GPU has done all that it was given.
  void finish() const;
  /// The first `layout.height` rows and `layout.width` columns, with no gaps. It waits for the GPU.
  [[nodiscard]] std::vector<std::uint8_t> read(ID3D11Resource& resource, const Layout& layout) const;

 private:
  ComPtr<ID3D11Device> device_;
  ComPtr<ID3D11DeviceContext> context_;
};

/// One on the default adapter. Throws Error if that has no Direct3D 11.
[[nodiscard]] Device open_default_device(UINT flags = 0);

}  // namespace substep::d3d11
