#include "primitives/key_sort.hpp"
#include "primitives/scan.hpp"
#include "support/devices.hpp"

#include <numeric>
#include <random>

namespace substep::test {
namespace {

/// The parameter is the kind of device whose launch shapes are used.
class Primitives : public testing::TestWithParam<DeviceKind> {
 protected:
  template <typename Value>
  void put(const cl::Buffer& buffer, const std::vector<Value>& values) const {
    bench.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Value), values.data());
  }

  template <typename Value>
  [[nodiscard]] std::vector<Value> get(const cl::Buffer& buffer, std::size_t count) const {
    std::vector<Value> values(count);
    bench.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(Value), values.data());
    return values;
  }

  sim::Workbench bench{Compute(posing_as(GetParam())), sim::Precision::single};
  std::mt19937_64 random{4};  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
};
INSTANTIATE_TEST_SUITE_P(Shapes, Primitives, testing::Values(DeviceKind::cpu, DeviceKind::gpu),
                         [](const auto& test) { return std::string(name(test.param)); });

TEST_P(Primitives, ScanSumsWhatComesBeforeAndClearsTheCounts) {
  for (const std::size_t length : {4U, 516U, 70'004U}) {
    std::vector<cl_uint> counts(length);
    for (cl_uint& count : counts) count = static_cast<cl_uint>(random() % 9);
    const cl::Buffer input = bench.allocate(length);
    const cl::Buffer output = bench.allocate(length);
    put(input, counts);
    sim::Scan(bench, input, output).enqueue(bench.queue()(), length);
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0U);
    EXPECT_EQ(get<cl_uint>(output, length), counts);
    EXPECT_EQ(get<cl_uint>(input, length), std::vector<cl_uint>(length));
  }
}

TEST_P(Primitives, SortIsStable) {
  for (const std::size_t count : {1U, 33U, 1000U, 20'011U}) {
    std::vector<cl_ulong> keys(count);
    for (cl_ulong& key : keys) key = random() % 2 == 0 ? random() % 5 : random() >> 1U;
    const sim::KeySort sort(bench, count);
    put(sort.keys(), keys);
    for (const sim::Pass& pass : sort.passes()) pass.enqueue(bench.queue()(), {.tiles = pass.phase.tiles});
    std::vector<cl_uint> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](cl_uint a, cl_uint b) { return keys[a] < keys[b]; });
    EXPECT_EQ(get<cl_uint>(sort.order(), count), order);
  }
}

}  // namespace
}  // namespace substep::test
