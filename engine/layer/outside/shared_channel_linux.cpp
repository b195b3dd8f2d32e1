#include "layer/outside/shared_channel.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

namespace substep::layer {
namespace {

namespace fs = std::filesystem;

/// How another process of the same user can open one of this one's files.
std::string path_of_open_file(int file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file);
}

/// What the variable holds, with a colon after it if that is anything.
std::string list_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? std::string(value) + ":" : "";
}

}  // namespace

struct SharedChannel::Files {
  int channel = -1;
  int library = -1;
};

// Memory of this kind does not count against /dev/shm, whose running full would crash the program.
SharedChannel::SharedChannel() : files_(std::make_unique<Files>()) {
  files_->channel = memfd_create("substep-channel", MFD_CLOEXEC);
  const bool sized = files_->channel >= 0 && ftruncate(files_->channel, sizeof(Channel)) == 0;
  void* memory =
      sized ? mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, files_->channel, 0) : nullptr;
  if (!sized || memory == MAP_FAILED)  // NOLINT(performance-no-int-to-ptr): the system's own macro.
    throw Error("cannot make the memory that is shared with the program: " + system_reason());
  channel_ = static_cast<Channel*>(memory);
  channel_->version = Channel::current_version;
}

SharedChannel::~SharedChannel() {
  munmap(channel_, sizeof(Channel));
  close(files_->channel);
  if (files_->library >= 0) close(files_->library);
}

std::vector<std::string> SharedChannel::variables(const fs::path& library) {
  std::string path = library.string();
  // Both lists are split at these, and have no way to quote them.
  if (path.find_first_of(": ") != std::string::npos) {
    if (files_->library < 0) files_->library = open(library.c_str(), O_RDONLY | O_CLOEXEC);
    path = path_of_open_file(files_->library);
  }
  // The last layer is the nearest to the program. AddressSanitizer stops a program if it is not the first library.
  return {fmt::format("{}={}", channel_variable, path_of_open_file(files_->channel)),
          fmt::format("OPENCL_LAYERS={}{}", list_in("OPENCL_LAYERS"), path),
          fmt::format("LD_PRELOAD={}{}", list_in("LD_PRELOAD"), path),
          fmt::format("ASAN_OPTIONS={}verify_asan_link_order=0", list_in("ASAN_OPTIONS"))};
}

bool process_exists(std::int32_t process) {
  return kill(process, 0) == 0 || errno != ESRCH;
}

}  // namespace substep::layer
