#include "compute/cl.hpp"
#include "parts/key_sort.hpp"
#include "parts/scan.hpp"
#include "support/devices.hpp"

#include <numeric>
#include <random>

namespace substep::test {
namespace {

/// The parameter is the kind of device whose launch shapes are used.
class Primitives : public testing::TestWithParam<DeviceKind> {
 protected:
  template <typename Value>
  void put(cl_mem buffer, const std::vector<Value>& values) const {
    queue.enqueueWriteBuffer(retained<cl::Buffer>(buffer), CL_TRUE, 0, values.size() * sizeof(Value), values.data());
  }

  template <typename Value>
  [[nodiscard]] std::vector<Value> get(cl_mem buffer, std::size_t count) const {
    std::vector<Value> values(count);
    queue.enqueueReadBuffer(retained<cl::Buffer>(buffer), CL_TRUE, 0, count * sizeof(Value), values.data());
    return values;
  }

  sim::KernelDevice device{Compute(posing_as(GetParam())), sim::Precision::float32};
  cl::CommandQueue queue = retained<cl::CommandQueue>(device.main_queue());
  std::mt19937_64 random{4};  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
};
INSTANTIATE_TEST_SUITE_P(Shapes, Primitives, testing::Values(DeviceKind::cpu, DeviceKind::gpu),
                         [](const auto& test) { return std::string(name(test.param)); });

TEST_P(Primitives, ScanSumsWhatComesBeforeAndClearsTheCounts) {
  for (const std::size_t length : {4U, 516U, 70'004U}) {
    std::vector<cl_uint> counts(length);
    for (cl_uint& count : counts) count = static_cast<cl_uint>(random() % 9);
    cl_mem input = device.allocate_reals(length);
    cl_mem output = device.allocate_reals(length);
    put(input, counts);
    sim::Scan(device, input, output).enqueue(queue(), length);
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0U);
    EXPECT_EQ(get<cl_uint>(output, length), counts);
    EXPECT_EQ(get<cl_uint>(input, length), std::vector<cl_uint>(length));
  }
}

TEST_P(Primitives, SortIsStable) {
  for (const std::size_t count : {1U, 33U, 1000U, 20'011U}) {
    std::vector<cl_ulong> keys(count);
    for (cl_ulong& key : keys) key = random() % 2 == 0 ? random() % 5 : random() >> 1U;
    const sim::KeySort sort(device, count);
    put(sort.keys(), keys);
    for (const sim::Pass& pass : sort.passes()) pass.enqueue(queue(), {.tiles = pass.phase.tiles});
    std::vector<cl_uint> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](cl_uint a, cl_uint b) { return keys[a] < keys[b]; });
    EXPECT_EQ(get<cl_uint>(sort.order(), count), order);
  }
}

}  // namespace
}  // namespace substep::test
