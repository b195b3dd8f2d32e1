#include "base/output_file.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"

#include <substep/error.hpp>

#include <cerrno>

namespace substep::test {
namespace {

void write_durably(const std::string& path) {
  write_file(
      path, [](std::ostream& out) { out << "later"; }, Durability::power_cut);
}

TEST(OutputFile, ADiskThatFailsToSyncIsReportedAndTheEarlierFileStays) {
  const Folder folder;
  const std::string path = folder.write("a.substep", "earlier");
  const FailingFsync full_disk(ENOSPC);
  EXPECT_THAT([&] { write_durably(path); }, throws_with<Error>("a.substep: No space left on device"));
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, AFileSystemWithNoSyncIsStillWrittenTo) {
  const Folder folder;
  const FailingFsync unsupported(EINVAL);
  write_durably(folder / "a.substep");
  EXPECT_EQ(read_file(folder / "a.substep"), "later");
}

}  // namespace
}  // namespace substep::test
