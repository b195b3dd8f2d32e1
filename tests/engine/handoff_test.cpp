#include "base/copy_threads.hpp"
#include "driver/driver.hpp"
#include "support/counter_grid.hpp"
#include "support/devices.hpp"
#include "surface.hpp"

#include <substep/handoff.hpp>
#include <substep/pacer.hpp>

#include <cstring>
#include <numeric>

namespace substep::test {
namespace {

using test_driver::Sharing;
using testing::HasSubstr;

// NVIDIA shares buffers only with a window's context.
bool windowed() {
  return !on_pocl() && std::getenv("DISPLAY") != nullptr;
}

std::unique_ptr<render::Surface> open_surface() {
  return windowed() ? render::open_window("Test", render::Size{64, 64}) : render::open_offscreen({64, 64});
}

std::vector<std::byte> read_as_drawing_does(const Gl& gl, const Handoff::View& view) {
  std::vector<std::byte> bytes(view.stamp.bytes);
  const auto size = static_cast<GLsizeiptr>(bytes.size());
  const GlBuffer copy(gl);
  gl.BindBuffer(GL_COPY_READ_BUFFER, view.buffer);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, copy.name());
  gl.BufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_READ);
  gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
  gl.GetBufferSubData(GL_COPY_WRITE_BUFFER, 0, size, bytes.data());
  return bytes;
}

// Each view is read when it is taken, and again just before the next, with steps and snapshots running in between.
void stream_snapshots(const Gl& gl, const Interop& interop, HandoffPath path) {
  SCOPED_TRACE(name(path));
  CounterGrid grid(interop.compute().queue());
  const std::unique_ptr<Handoff> handoff = interop.make_handoff(path, CounterGrid::bytes);
  Pacer pacer(interop.compute().queue(), grid, handoff.get(), {.settings = {.rate = {300}, .steps_per_frame = 7}});
  std::optional<Handoff::View> view;
  const auto intact = [&] {
    return !view || read_as_drawing_does(gl, *view) == CounterGrid::expected(view->stamp.step);
  };
  for (std::uint64_t shown = 0; shown < 700; shown = view ? view->stamp.step : 0) {
    pacer.begin_frame();
    ASSERT_TRUE(intact());
    view = handoff->acquire();
    ASSERT_TRUE(intact());
    ASSERT_GE(view ? view->stamp.step : 0, shown);
    pacer.end_frame();
  }
  EXPECT_EQ(gl.GetError(), GL_NO_ERROR);
}

// By what the drivers say that they offer, and not by what Interop has made of them.
bool should_work(HandoffPath path, const Gl& gl, const Interop& interop) {
  const DeviceInfo& device = interop.compute().device();
  const bool one_gpu = interop.drawing_device() == DrawingDevice::same_gpu;
  switch (path) {
    case HandoffPath::external_memory:
      return SUBSTEP_HAS_EXTERNAL_MEMORY != 0 && one_gpu && gl.EXT_memory_object_fd != 0 &&
             device.has_extension("cl_khr_external_memory_opaque_fd");
    case HandoffPath::gl_sharing: return on_pocl() || (one_gpu && windowed() && device.platform.starts_with("NVIDIA"));
    case HandoffPath::mapped_ring: break;
  }
  return true;
}

TEST(Handoff, EveryPathThatTheDriversOfferDeliversWholeSnapshots) {
  if (on_pocl()) test_driver::set_faults({.lazy = true, .sharing = Sharing::emulated});
  const auto surface = open_surface();
  const Interop interop(surface->loader());
  for (const Interop::Verdict& verdict : interop.verdicts()) {
    RecordProperty(std::string(name(verdict.path)), verdict.obstacle.value_or("works"));
    if (!verdict.obstacle) {
      stream_snapshots(surface->gl(), interop, verdict.path);
    } else if (should_work(verdict.path, surface->gl(), interop)) {
      ADD_FAILURE() << name(verdict.path) << " should work here: " << *verdict.obstacle;
    }
  }
  if (on_pocl()) {
    EXPECT_EQ(interop.choose(std::nullopt), HandoffPath::gl_sharing);
    EXPECT_GE(test_driver::counts().acquires, 100);
  }
}

TEST(Handoff, ASnapshotThatDoesNotFitIsRefusedUntilALargerSinkComes) {
  const auto surface = open_surface();
  const Interop interop(surface->loader());
  CounterGrid grid(interop.compute().queue());
  const std::unique_ptr<Handoff> small = interop.make_handoff(HandoffPath::mapped_ring, CounterGrid::bytes - 4);
  const std::unique_ptr<Handoff> large = interop.make_handoff(HandoffPath::mapped_ring, CounterGrid::bytes);
  const auto refused = throws_with<InputError>("a snapshot of 8,192 bytes does not fit its sink, which holds 8,188");
  Pacer pacer(interop.compute().queue(), grid, small.get(), {});
  ASSERT_THAT([&] { pacer.run_flat_out(5); }, refused);
  EXPECT_FALSE(small->acquire().has_value());
  EXPECT_THAT([&] { interop.verify(*small, CounterGrid::bytes); }, refused);

  pacer.redirect(large.get());
  pacer.run_flat_out(10);
  EXPECT_TRUE(read_as_drawing_does(surface->gl(), large->acquire().value()) == CounterGrid::expected(10));
}

TEST(Handoff, ACopyThatCoresShareHasEveryByteAndNoMore) {
  std::vector<std::uint32_t> from(1'000'001);
  CopyThreads threads(from.size() * sizeof from[0], 3);
  for (const std::uint32_t count : {1'000'000U, 0U, 1U, 65'536U, 999'999U}) {
    std::iota(from.begin(), from.end(), 0x0101'0101U + count);
    std::vector<std::uint32_t> to(from.size());
    threads.copy(to.data(), from.data(), count * sizeof from[0]);
    std::fill(from.begin() + count, from.end(), 0);
    EXPECT_TRUE(to == from) << count;
  }
}

TEST(Handoff, ACopyThatCoresShareLeavesTheGapsBetweenRows) {
  constexpr std::size_t row = 1001;
  constexpr std::size_t pitch = 1024;
  std::vector<std::uint32_t> from(999 * row + 7);
  std::iota(from.begin(), from.end(), 1U);
  std::vector<std::uint32_t> expected(1000 * pitch);
  for (std::size_t index = 0; index < from.size(); ++index) expected[index / row * pitch + index % row] = from[index];

  std::vector<std::uint32_t> to(expected.size());
  CopyThreads(4 * from.size(), 3).copy(to.data(), from.data(), 4 * from.size(), {.bytes = 4 * row, .pitch = 4 * pitch});
  EXPECT_TRUE(to == expected);
}

TEST(Handoff, WithNoFreeSlotASnapshotIsSkipped) {
  const auto surface = open_surface();
  const Interop interop(surface->loader());
  const std::unique_ptr<Handoff> handoff = interop.make_handoff(HandoffPath::mapped_ring, 16);
  EXPECT_FALSE(handoff->acquire().has_value());
  std::vector<SnapshotSink::Slot> slots;
  while (const auto slot = handoff->reserve()) slots.push_back(*slot);
  ASSERT_THAT(slots, testing::UnorderedElementsAre(0, 1, 2, 3));

  handoff->publish(slots[0], {.step = 1, .bytes = 16});
  handoff->publish(slots[1], {.step = 2, .bytes = 16});
  EXPECT_EQ(handoff->acquire()->stamp.step, 2U);
  EXPECT_EQ(handoff->reserve(), slots[0]);  // Overtaken, and so never drawn.
  EXPECT_FALSE(handoff->reserve().has_value());
}

TEST(Handoff, SharingThatIsListedAndBrokenIsPassedOver) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  const auto surface = open_surface();
  for (const auto& [sharing, reason] : {std::pair{Sharing::absent, "lacks cl_khr_gl_sharing"},
                                        {Sharing::refused, "refused this OpenGL context"},
                                        {Sharing::hollow, "did not reach OpenGL"}}) {
    test_driver::set_faults({.sharing = sharing});
    const Interop interop(surface->loader());
    EXPECT_EQ(interop.choose(std::nullopt), HandoffPath::mapped_ring);
    EXPECT_THAT([&] { return interop.choose(HandoffPath::gl_sharing); }, throws_with<Error>(reason));
  }
}

TEST(Handoff, TheTestDriverNoticesABrokenRule) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  test_driver::set_faults({.sharing = Sharing::emulated});
  const auto surface = open_surface();
  const Interop interop(surface->loader());
  cl_command_queue queue = interop.compute().queue();
  CounterGrid grid(queue);
  const std::unique_ptr<Handoff> handoff = interop.make_handoff(HandoffPath::gl_sharing, CounterGrid::bytes);
  cl_mem target = handoff->begin_write(queue, 0);
  handoff->end_write(queue, 0, CounterGrid::bytes);
  grid.enqueue_snapshot(queue, target);
  clFinish(queue);
  EXPECT_THAT(test_driver::counts().violations, testing::ElementsAre(HasSubstr("without an acquire")));
  test_driver::set_faults({.sharing = Sharing::emulated});
}

}  // namespace
}  // namespace substep::test
