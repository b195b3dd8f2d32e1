#include "layer/outside/shared_channel.hpp"

#include "base/text.hpp"
#include "layer/program_recording.hpp"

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

// Memory of this kind does not count against /dev/shm, whose running full would crash the program.
SharedChannel::SharedChannel() : file_(memfd_create("substep-channel", MFD_CLOEXEC)) {
  const bool sized = file_ >= 0 && ftruncate(file_, sizeof(Channel)) == 0;
  void* memory = sized ? mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0) : nullptr;
  if (!sized || memory == MAP_FAILED)  // NOLINT(performance-no-int-to-ptr): the system's own macro.
    throw Error("cannot make the memory that is shared with the program: " + system_reason());
  channel_ = static_cast<Channel*>(memory);
  channel_->version = Channel::current_version;
}

SharedChannel::~SharedChannel() {
  munmap(channel_, sizeof(Channel));
  close(file_);
  if (library_file_ >= 0) close(library_file_);
}

std::vector<std::string> SharedChannel::environment(const fs::path& library) {
  std::string path = library.string();
  // Both lists are split at these, and have no way to quote them.
  if (path.find_first_of(": ") != std::string::npos) {
    if (library_file_ < 0) library_file_ = open(library.c_str(), O_RDONLY | O_CLOEXEC);
    path = path_of_open_file(library_file_);
  }
  // The last layer is the nearest to the program. AddressSanitizer stops a program if it is not the first library.
  std::vector<std::string> variables{fmt::format("{}={}", channel_variable, path_of_open_file(file_)),
                                     fmt::format("OPENCL_LAYERS={}{}", list_in("OPENCL_LAYERS"), path),
                                     fmt::format("LD_PRELOAD={}{}", list_in("LD_PRELOAD"), path),
                                     fmt::format("ASAN_OPTIONS={}verify_asan_link_order=0", list_in("ASAN_OPTIONS"))};
  const auto changed = static_cast<std::ptrdiff_t>(variables.size());
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable(*entry);
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    const auto replaces_it = [&](const std::string& ours) { return ours.starts_with(name); };
    if (name.empty() || std::none_of(variables.begin(), variables.begin() + changed, replaces_it))
      variables.emplace_back(variable);
  }
  return variables;
}

bool process_exists(std::int32_t process) {
  return kill(process, 0) == 0 || errno != ESRCH;
}

fs::path find_layer_library() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed = (folder / SUBSTEP_LAYER_FROM_PROGRAM).lexically_normal();
  for (const fs::path& library : {folder / installed.filename(), installed}) {
    if (std::error_code ignored; fs::exists(library, ignored)) return library;
  }
  throw Error(fmt::format("the OpenCL layer is missing: it should be {}; install Substep again", installed.string()));
}

}  // namespace substep::layer
