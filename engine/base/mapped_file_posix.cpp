#include "base/mapped_file.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace substep {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status {};
  bool mapped = descriptor >= 0 && fstat(descriptor, &status) == 0;
  if (mapped && status.st_size > 0) {
    size_ = static_cast<std::size_t>(status.st_size);
    start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    mapped = start_ != MAP_FAILED;
  }
  const std::string reason = system_reason();
  if (descriptor >= 0) close(descriptor);
  if (!mapped) throw InputError(fmt::format("cannot read {}: {}", path.string(), reason));
}

MappedFile::~MappedFile() {
  if (size_ > 0) munmap(start_, size_);
}

}  // namespace substep
