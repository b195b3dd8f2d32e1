#include "d3d11/device.hpp"
#include "driver/driver.hpp"
#include "support/counter_grid.hpp"
#include "support/devices.hpp"

#include <substep/d3d11.hpp>
#include <substep/pacer.hpp>

namespace substep::test {
namespace {

using d3d11::ComPtr;
using d3d11::Layout;
using Path = d3d11::HandoffPath;
using test_driver::Sharing;

constexpr Layout buffer_layout{.width = CounterGrid::bytes};
// Both have more rows than a snapshot fills.
constexpr Layout bytes_layout{.format = DXGI_FORMAT_R8G8B8A8_UNORM, .width = 2, .height = 1030, .pixel_bytes = 4};
constexpr Layout floats_layout{.format = DXGI_FORMAT_R32G32B32A32_FLOAT, .width = 32, .height = 17, .pixel_bytes = 16};

/// A resource of the caller's, and a hand-off to it.
struct Receiver {
  Receiver(const d3d11::Device& on, const d3d11::Interop& interop, Path path, const Layout& shape)
      : device(on), layout(shape), resource(on.make(shape, d3d11::Use::gpu)) {
    ComPtr<ID3D11Buffer> buffer;
    ComPtr<ID3D11Texture2D> texture;
    handoff = SUCCEEDED(resource.As(&buffer))    ? interop.make_handoff(path, *buffer.Get())
              : SUCCEEDED(resource.As(&texture)) ? interop.make_handoff(path, *texture.Get())
                                                 : nullptr;
  }

  /// Whether it holds the grid after `step`, and nothing past that.
  [[nodiscard]] bool shows(std::uint64_t step) const {
    std::vector<std::byte> expected = CounterGrid::expected(step);
    expected.resize(layout.bytes());
    const std::vector<std::uint8_t> bytes = device.read(*resource.Get(), layout);
    return std::ranges::equal(std::as_bytes(std::span(bytes)), expected);
  }

  d3d11::Device device;
  Layout layout;
  ComPtr<ID3D11Resource> resource;
  std::unique_ptr<d3d11::Handoff> handoff;
};

// The target is read when a snapshot is taken, and again just before the next, with steps running in between.
void stream_to(const Receiver& receiver, const d3d11::Interop& interop) {
  SCOPED_TRACE(std::string(name(receiver.handoff->path())) + " to format " + std::to_string(receiver.layout.format));
  CounterGrid grid(interop.compute().queue());
  Pacer pacer(interop.compute().queue(), grid, receiver.handoff.get(),
              {.settings = {.rate = {300}, .steps_per_frame = 7}});
  std::optional<d3d11::Handoff::View> view;
  for (std::uint64_t shown = 0; shown < 280; shown = view ? view->stamp.step : 0) {
    pacer.begin_frame();
    ASSERT_TRUE(!view || receiver.shows(view->stamp.step));
    view = receiver.handoff->acquire();
    ASSERT_TRUE(!view || receiver.shows(view->stamp.step));
    ASSERT_GE(view ? view->stamp.step : 0, shown);
    pacer.end_frame();
  }
}

TEST(Direct3d, TheStagingRingDeliversWholeSnapshots) {
  test_driver::set_faults({.lazy = true});
  const d3d11::Device device = d3d11::open_default_device();
  const d3d11::Interop interop(device.handle());
  for (const Layout& layout : {buffer_layout, bytes_layout, floats_layout})
    stream_to(Receiver(device, interop, Path::staging_ring, layout), interop);
}

TEST(Direct3d, SharingKeepsItsRulesUnderEitherName) {
  for (const bool nvidia : {false, true}) {
    test_driver::set_faults({.lazy = true, .sharing = Sharing::emulated, .nvidia_sharing = nvidia});
    const d3d11::Device device = d3d11::open_default_device();
    const d3d11::Interop interop(device.handle());
    ASSERT_EQ(interop.choose(std::nullopt), Path::sharing) << interop.verdicts().front().obstacle.value_or("");
    for (const Layout& layout : {buffer_layout, bytes_layout, floats_layout})
      stream_to(Receiver(device, interop, Path::sharing, layout), interop);
    EXPECT_GE(test_driver::counts().acquires, 60);
    EXPECT_THAT(test_driver::counts().violations, testing::IsEmpty());
  }
}

TEST(Direct3d, SharingThatIsListedAndBrokenIsPassedOver) {
  const d3d11::Device device = d3d11::open_default_device();
  for (const auto& [sharing, reason] : {std::pair{Sharing::absent, "lacks cl_khr_d3d11_sharing"},
                                        {Sharing::refused, "refused this Direct3D device"},
                                        {Sharing::hollow, "did not reach Direct3D"}}) {
    test_driver::set_faults({.sharing = sharing});
    const d3d11::Interop interop(device.handle());
    EXPECT_EQ(interop.choose(std::nullopt), Path::staging_ring);
    EXPECT_THAT([&] { return interop.choose(Path::sharing); }, throws_with<Error>(reason));
  }
}

TEST(Direct3d, ASlotIsFreeOnlyOnceTheGpuHasCopiedIt) {
  const d3d11::Device device = d3d11::open_default_device();
  const d3d11::Interop interop(device.handle());
  const Receiver receiver(device, interop, Path::staging_ring, buffer_layout);
  d3d11::Handoff& handoff = *receiver.handoff;
  EXPECT_FALSE(handoff.acquire().has_value());
  std::vector<SnapshotSink::Slot> slots;
  while (const auto slot = handoff.reserve()) slots.push_back(*slot);
  ASSERT_EQ(slots.size(), 4U);

  handoff.publish(slots[2], {.step = 5, .bytes = 16});
  EXPECT_EQ(handoff.acquire()->stamp.step, 5U);
  EXPECT_FALSE(handoff.reserve().has_value());
  interop.finish_drawing();
  EXPECT_EQ(handoff.acquire()->stamp.step, 5U);
  EXPECT_EQ(handoff.reserve(), slots[2]);
}

TEST(Direct3d, AnUnsuitableTargetIsRefusedWithTheReason) {
  const d3d11::Device device = d3d11::open_default_device();
  const d3d11::Interop interop(device.handle());
  const auto hand_to = [&](const d3d11::Device& owner, const Layout& layout, d3d11::Use use) {
    return [&interop, resource = owner.make(layout, use)] {
      ComPtr<ID3D11Texture2D> texture;
      resource.As(&texture);
      return interop.make_handoff(Path::staging_ring, *texture.Get());
    };
  };
  EXPECT_THAT(hand_to(device, bytes_layout, d3d11::Use::upload), throws_with<InputError>("D3D11_USAGE_DEFAULT"));
  EXPECT_THAT(hand_to(device, {.format = DXGI_FORMAT_BC1_UNORM, .width = 8, .height = 8}, d3d11::Use::gpu),
              throws_with<InputError>("cannot have DXGI_FORMAT 71"));
  EXPECT_THAT(hand_to(d3d11::open_default_device(), bytes_layout, d3d11::Use::gpu),
              throws_with<InputError>("own device"));

  const Receiver receiver(device, interop, Path::staging_ring, floats_layout);
  EXPECT_THAT([&] { receiver.handoff->end_write(interop.compute().queue(), 0, 513); },
              throws_with<InputError>("ends inside a row of its texture, whose rows have 512"));
}

TEST(Direct3d, TheTestDriverNoticesABrokenRule) {
  test_driver::set_faults({.sharing = Sharing::emulated});
  const d3d11::Device device = d3d11::open_default_device();
  const d3d11::Interop interop(device.handle());
  const Receiver receiver(device, interop, Path::sharing, buffer_layout);
  receiver.handoff->end_write(interop.compute().queue(), 0, CounterGrid::bytes);
  EXPECT_THAT(test_driver::counts().violations, testing::ElementsAre(testing::HasSubstr("without an acquire")));
  test_driver::set_faults({.sharing = Sharing::emulated});
}

}  // namespace
}  // namespace substep::test
