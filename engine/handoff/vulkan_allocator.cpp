#include "handoff/vulkan_allocator.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>

// The function `name` from a Device's loader, with its type.
#define SUBSTEP_VK(device, name) reinterpret_cast<PFN_##name>((device).find(#name))

namespace substep {
namespace {

void check(VkResult result, const char* call) {
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw Error("no Vulkan driver is installed");
  if (result < VK_SUCCESS) throw Error(fmt::format("{} failed with Vulkan error {}", call, static_cast<int>(result)));
}

VkExternalMemoryHandleTypeFlags handle_types() {
  return static_cast<VkExternalMemoryHandleTypeFlags>(memory_handle_kind().vulkan_type);
}

}  // namespace

struct VulkanAllocator::Device {
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    if (handle != nullptr) SUBSTEP_VK(*this, vkDestroyDevice)(handle, nullptr);
    if (instance != nullptr) SUBSTEP_VK(*this, vkDestroyInstance)(instance, nullptr);
  }

  [[nodiscard]] PFN_vkVoidFunction find(const char* name) const { return loader(instance, name); }

  void create_instance() {
    if (loader == nullptr)
      throw Error(fmt::format("the Vulkan loader, {}, is not installed", memory_handle_kind().vulkan_library));
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    check(SUBSTEP_VK(*this, vkCreateInstance)(&info, nullptr, &instance), "vkCreateInstance");
  }

  [[nodiscard]] VkPhysicalDevice find_physical(const DeviceUuid& uuid) const {
    std::array<VkPhysicalDevice, 32> devices{};
    auto count = static_cast<std::uint32_t>(devices.size());
    check(SUBSTEP_VK(*this, vkEnumeratePhysicalDevices)(instance, &count, devices.data()),
          "vkEnumeratePhysicalDevices");
    for (VkPhysicalDevice physical : std::span(devices).first(count)) {
      VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
      VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                             .pNext = &identity};
      SUBSTEP_VK(*this, vkGetPhysicalDeviceProperties2)(physical, &properties);
      if (std::ranges::equal(uuid, identity.deviceUUID)) return physical;
    }
    throw Error("Vulkan does not list this GPU");
  }

  void create_device(VkPhysicalDevice physical) {
    const float priority = 0.0F;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const char* extension = memory_handle_kind().vulkan_extension;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
    check(SUBSTEP_VK(*this, vkCreateDevice)(physical, &info, nullptr, &handle), "vkCreateDevice");
    SUBSTEP_VK(*this, vkGetPhysicalDeviceMemoryProperties)(physical, &memory);
  }

  /// What a shareable storage and vertex buffer of `bytes` would need.
  [[nodiscard]] VkMemoryRequirements requirements(std::size_t bytes) const {
    const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    .handleTypes = handle_types()};
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .pNext = &external,
                                  .size = bytes,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    VkBuffer buffer{};
    check(SUBSTEP_VK(*this, vkCreateBuffer)(handle, &info, nullptr, &buffer), "vkCreateBuffer");
    VkMemoryRequirements result{};
    SUBSTEP_VK(*this, vkGetBufferMemoryRequirements)(handle, buffer, &result);
    SUBSTEP_VK(*this, vkDestroyBuffer)(handle, buffer, nullptr);
    return result;
  }

  [[nodiscard]] std::uint32_t local_type(std::uint32_t allowed) const {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool local = (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
      if (local && (allowed >> type & 1U) != 0) return type;
    }
    throw Error("Vulkan has no device memory that can be shared");
  }

  PFN_vkGetInstanceProcAddr loader = load_vulkan();
  VkInstance instance = nullptr;
  VkDevice handle = nullptr;
  VkPhysicalDeviceMemoryProperties memory{};
};

VulkanAllocator::VulkanAllocator(const DeviceUuid& uuid) {
  auto device = std::make_shared<Device>();
  device->create_instance();
  device->create_device(device->find_physical(uuid));
  device_ = std::move(device);
}

struct VulkanAllocator::Memory::State {
  std::shared_ptr<const Device> device;
  VkDeviceMemory handle{};
  std::size_t bytes = 0;
  std::optional<MemoryHandle> exported;
};

VulkanAllocator::Memory::Memory(std::shared_ptr<const Device> device, std::size_t bytes)
    : state_(std::make_unique<State>()) {
  const VkMemoryRequirements needed = device->requirements(bytes);
  const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            .handleTypes = handle_types()};
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &exported,
                                  .allocationSize = needed.size,
                                  .memoryTypeIndex = device->local_type(needed.memoryTypeBits)};
  check(SUBSTEP_VK(*device, vkAllocateMemory)(device->handle, &info, nullptr, &state_->handle), "vkAllocateMemory");
  state_->device = std::move(device);
  state_->bytes = needed.size;
}

VulkanAllocator::Memory::~Memory() {
  SUBSTEP_VK(*state_->device, vkFreeMemory)(state_->device->handle, state_->handle, nullptr);
}

std::size_t VulkanAllocator::Memory::bytes() const {
  return state_->bytes;
}

const MemoryHandle& VulkanAllocator::Memory::handle() const {
  const Device& device = *state_->device;
  if (!state_->exported) state_->exported.emplace(device.loader, device.instance, device.handle, state_->handle);
  return *state_->exported;
}

}  // namespace substep
