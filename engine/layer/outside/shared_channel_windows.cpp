#include "base/windows.hpp"
#include "layer/outside/shared_channel.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <random>

namespace substep::layer {

struct SharedChannel::Files {
  std::string name = fmt::format("Local\\substep-channel-{}-{:08x}", GetCurrentProcessId(), std::random_device()());
  OwnedHandle mapping;
};

SharedChannel::SharedChannel() : files_(std::make_unique<Files>()) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system's own macro.
  files_->mapping =
      own(CreateFileMappingA(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, sizeof(Channel), files_->name.c_str()));
  if (files_->mapping) channel_ = static_cast<Channel*>(MapViewOfFile(files_->mapping.get(), FILE_MAP_WRITE, 0, 0, 0));
  if (channel_ == nullptr)
    throw Error("cannot make the memory that is shared with the program: " + last_windows_error().message());
  channel_->version = Channel::current_version;
}

SharedChannel::~SharedChannel() {
  UnmapViewOfFile(channel_);
}

// The last layer is the nearest to the program.
std::vector<std::string> SharedChannel::variables(const std::filesystem::path& library) {
  const char* others = std::getenv("OPENCL_LAYERS");
  return {fmt::format("{}={}", channel_variable, files_->name),
          fmt::format("OPENCL_LAYERS={}{}", others != nullptr ? std::string(others) + ';' : "", library.string())};
}

bool process_exists(std::int32_t process) {
  const OwnedHandle handle = own(OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(process)));
  return handle ? WaitForSingleObject(handle.get(), 0) == WAIT_TIMEOUT : GetLastError() == ERROR_ACCESS_DENIED;
}

}  // namespace substep::layer
