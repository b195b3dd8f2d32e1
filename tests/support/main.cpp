#include "driver/driver.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <cstdio>

namespace {

/// Every test runs over the test driver, and must leave it as it found it.
class DriverWatch final : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    const substep::test_driver::Counts counts = substep::test_driver::counts();
    EXPECT_EQ(counts.live_objects, 0);
    EXPECT_EQ(counts.open_maps, 0);
    EXPECT_THAT(counts.violations, testing::IsEmpty());
    substep::test_driver::set_faults({});
  }
};

}  // namespace

int main(int argc, char** argv) try {
  substep::test::set_variable("OPENCL_LAYERS", substep::test::driver_library().string());
  substep::test::set_variable("SUBSTEP_CACHE", "off");  // Tests leave the user's cache alone.
  testing::InitGoogleMock(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new DriverWatch);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
