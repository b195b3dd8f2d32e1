#include "core/group_choice.hpp"

#include "compute/cl.hpp"

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::size_t fewest_items_with_a_choice = 65'536;

std::shared_ptr<GroupChoice> choice_among(std::vector<GroupShape> shapes, const Kernel& kernel,
                                          const KernelDevice& device, std::size_t items) {
  if (device.is_cpu() || items < fewest_items_with_a_choice) return nullptr;
  const std::size_t largest = largest_group(kernel, device);
  const auto sides = retained<cl::Device>(device.info().id).getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const auto too_large = [&](GroupShape shape) {
    return shape.width * shape.height > largest || shape.width > sides.at(0) || shape.height > sides.at(1);
  };
  if (too_large(shapes.front())) return nullptr;
  std::erase_if(shapes, too_large);
  return std::make_shared<GroupChoice>(GroupChoice{.shapes = std::move(shapes)});
}

}  // namespace

std::shared_ptr<GroupChoice> GroupChoice::for_particles(const Kernel& kernel, const KernelDevice& device,
                                                        std::size_t items) {
  return choice_among({{128}, {64}, {256}}, kernel, device, items);
}

std::shared_ptr<GroupChoice> GroupChoice::for_cells(const Kernel& kernel, const KernelDevice& device,
                                                    std::size_t columns, std::size_t rows) {
  return choice_among({{64, 4}, {32, 4}, {128, 2}, {256, 1}, {128, 4}, {256, 4}}, kernel, device, columns * rows);
}

std::size_t largest_group(const Kernel& kernel, const KernelDevice& device) {
  const auto own = retained<cl::Kernel>(kernel.handle())
                       .getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(retained<cl::Device>(device.info().id));
  return group_up_to(own, device.info());
}

}  // namespace substep::sim
