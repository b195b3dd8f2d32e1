// Which device is chosen, among made-up ones.

#include "compute/device_choice.hpp"
#include "handoff/device_match.hpp"
#include "support/devices.hpp"

#include <substep/error.hpp>

#include <map>

namespace substep::test {
namespace {

DeviceInfo made_up_gpu(const std::string& name, const std::string& vendor, std::uint32_t compute_units) {
  return {.name = name, .vendor = vendor, .platform = vendor, .kind = DeviceKind::gpu, .compute_units = compute_units};
}

class DeviceChoice : public testing::Test {
 protected:
  DeviceChoice() {
    clover.platform = "Clover";
    clover.obstacle = "it has only OpenCL 1.1";
  }

  std::size_t chosen(const std::vector<DeviceInfo>& devices) {
    measured.clear();
    return rank_devices(devices,
                        [&](const DeviceInfo& device) {
                          measured.push_back(device.name);
                          return gflops[device.name];
                        })
        .chosen;
  }

  DeviceInfo cpu{.name = "Big CPU", .kind = DeviceKind::cpu, .compute_units = 64};
  DeviceInfo iris = made_up_gpu("Iris Xe", "Intel", 96);
  DeviceInfo rtx = made_up_gpu("RTX 4060", "NVIDIA", 24);
  DeviceInfo radeon = made_up_gpu("Radeon", "AMD", 32);
  DeviceInfo clover = radeon;
  std::map<std::string, std::optional<double>> gflops{{"Iris Xe", 2000.0}, {"RTX 4060", 15000.0}, {"Radeon", 13000.0}};
  std::vector<std::string> measured;
};

TEST_F(DeviceChoice, IsByIndexOrName) {
  const std::vector devices{cpu, iris, rtx, clover, radeon};
  EXPECT_EQ(choose_device(devices, "1").name, "Iris Xe");
  EXPECT_EQ(choose_device(devices, "4060").name, "RTX 4060");
  EXPECT_EQ(choose_device(devices, "big cpu").name, "Big CPU");
  EXPECT_EQ(choose_device(devices, "radeon").platform, "AMD");
  EXPECT_THAT([&] { return choose_device(devices, "3"); }, throws_with<InputError>("only OpenCL 1.1"));
  EXPECT_THAT([&] { return choose_device(devices, "5"); }, throws_with<InputError>("2 (RTX 4060)"));
}

TEST_F(DeviceChoice, IsTheFastestGpuWhateverItsComputeUnits) {
  EXPECT_EQ(chosen({cpu, iris, rtx}), 2U);
  EXPECT_THAT(measured, testing::ElementsAre("Iris Xe", "RTX 4060"));
  gflops["RTX 4060"].reset();
  EXPECT_EQ(chosen({rtx, iris}), 1U);
}

TEST_F(DeviceChoice, IsTheFirstOfThoseAboutAsFast) {
  EXPECT_EQ(chosen({iris, radeon, rtx}), 1U);
  EXPECT_EQ(chosen({iris, rtx, radeon}), 1U);
}

TEST_F(DeviceChoice, NeedsNoMeasurementWithOneCandidate) {
  for (const std::vector<DeviceInfo>& devices : {std::vector{cpu, iris}, {clover, cpu}, {cpu, rtx, rtx}}) {
    EXPECT_EQ(chosen(devices), 1U);
    EXPECT_THAT(measured, testing::IsEmpty());
  }
  EXPECT_THAT([&] { return chosen({clover}); }, throws_with<Error>("Radeon (Clover) cannot be used"));
}

TEST_F(DeviceChoice, KnowsWhichGpuDraws) {
  const auto matches = [](const std::vector<DeviceMatch>& devices, const DrawingGpu& drawing) {
    std::vector<std::pair<std::string, Match>> result;
    for (const DeviceMatch& entry : match_devices(devices, drawing))
      result.emplace_back(entry.device.name, entry.match);
    return result;
  };
  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(matches({{rtx}, {iris}}, {.names = "Intel Mesa Intel(R) Xe Graphics"}),
              ElementsAre(Pair("Iris Xe", Match::perhaps), Pair("RTX 4060", Match::no)));
  EXPECT_THAT(matches({{rtx}}, {.names = "Mesa llvmpipe", .software = true}), ElementsAre(Pair("RTX 4060", Match::no)));

  const DeviceInfo second = made_up_gpu("RTX 3050", "NVIDIA", 20);
  EXPECT_THAT(matches({{rtx, DeviceUuid{1}}, {second, DeviceUuid{2}}}, {.names = "NVIDIA", .uuid = DeviceUuid{2}}),
              ElementsAre(Pair("RTX 3050", Match::yes), Pair("RTX 4060", Match::no)));
}

}  // namespace
}  // namespace substep::test
