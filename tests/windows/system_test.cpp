// Time, files and other programs, where Windows' own calls do the work.

#include "base/clock.hpp"
#include "base/file_system.hpp"
#include "base/mapped_file.hpp"
#include "base/output_file.hpp"
#include "platform/desktop.hpp"
#include "platform/spawn_windows.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"

#include <substep/error.hpp>

#include <shellapi.h>

#include <fstream>
#include <future>
#include <random>
#include <set>

namespace substep::test {
namespace {

// MinGW's own sleep_for returns at once from the shorter of these.
TEST(WindowsClock, NoSleepEndsEarlyOrSpins) {
  const Seconds used_before = thread_cpu_time();
  const Instant begun = host_now();
  for (int turn = 0; turn < 400; ++turn) {
    const Instant due = host_now() + Milliseconds{turn % 2 == 0 ? 0.2 : 2.5};
    sleep_until(due);
    ASSERT_GE(host_now(), due);
  }
  EXPECT_LT(thread_cpu_time() - used_before, (host_now() - begun) / 2);
}

TEST(WindowsClock, AWaitEndsAtItsMomentOrWhenNotified) {
  Wakeup wakeup;
  std::mutex mutex;
  bool done = false;
  std::unique_lock lock(mutex);
  wakeup.notify();  // One that nobody waited for must not end the next wait.
  const Instant due = host_now() + Milliseconds{0.3};
  wakeup.wait_until(lock, due, [&] { return done; });
  EXPECT_GE(host_now(), due);

  const auto other = std::async(std::launch::async, [&] {
    const std::lock_guard held(mutex);
    done = true;
    wakeup.notify();
  });
  wakeup.wait_until(lock, Instant(Milliseconds{HUGE_VAL}), [&] { return done; });
  EXPECT_TRUE(done);
  lock.unlock();
  other.wait();
}

TEST(WindowsClock, CpuTimeCountsWorkAndNotSleep) {
  const Seconds before = process_cpu_time();
  sleep_for(Milliseconds{300.0});
  EXPECT_LT(process_cpu_time() - before, Milliseconds{150.0});
  while (thread_cpu_time() < before + Milliseconds{200.0}) {
  }
  EXPECT_GT(process_cpu_time() - before, Milliseconds{150.0});
}

TEST(WindowsFiles, AFileThatIsHeldForAMomentIsReplaced) {
  const Folder folder;
  const std::string path = folder.write("r\u00e9sultat 1.csv", "earlier");
  auto holder = std::make_unique<std::ifstream>(std::filesystem::path(path));
  write_file(
      path,
      [&, letting_go = std::make_shared<std::future<void>>()](std::ostream& out) {
        out << "later";
        *letting_go = std::async(std::launch::async, [&] {
          sleep_for(Milliseconds{100.0});
          holder.reset();
        });
      },
      Durability::power_cut);
  EXPECT_EQ(read_file(path), "later");
}

TEST(WindowsFiles, WhereAFileStaysOpenTheNewOneIsKeptBesideIt) {
  const Folder folder;
  const std::string path = folder.write("run.csv", "earlier");
  const std::ifstream spreadsheet{std::filesystem::path(path)};
  EXPECT_THAT([&] { write_file(path, [](std::ostream& out) { out << "later"; }); },
              throws_with<Error>("; it is in " + folder / "run.1.csv" + " instead"));
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(read_file(folder / "run.1.csv"), "later");
}

TEST(WindowsFiles, EditsWithinOneSecondHaveStampsOfTheirOwn) {
  const Folder folder;
  EXPECT_FALSE(write_stamp(folder / "kernel.cl").has_value());
  std::set<std::int64_t> stamps;
  for (const char* text : {"a", "b", "c", "d"}) {
    stamps.insert(write_stamp(folder.write("kernel.cl", text)).value());
    sleep_for(Milliseconds{40.0});
  }
  EXPECT_EQ(stamps.size(), 4U);
}

TEST(WindowsFiles, AreMappedWhateverTheirNameOrSize) {
  const Folder folder;
  EXPECT_EQ(MappedFile(folder.write("\u65e5\u672c \u00e9.ply", "a\r\n\x1A")).bytes(), "a\r\n\x1A");
  EXPECT_EQ(MappedFile(folder.write("empty", "")).bytes(), "");
  EXPECT_THAT([&] { return MappedFile(folder / "absent").bytes().size(); }, throws_with<InputError>("not found"));
}

TEST(WindowsPrograms, GetEveryWordAsItWas) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  const std::array<std::string, 8> pieces{" ", "\"", "\\", "\\", "\t", "a", "&", "\u00e9"};
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::string> words{"C:\\Program Files\\a.exe", "", "", ""};
    for (std::size_t piece = random() % 14; piece > 0; --piece) words[1 + random() % 3] += pieces.at(random() % 8);
    int count = 0;
    const std::unique_ptr<LPWSTR, decltype(&LocalFree)> split(
        CommandLineToArgvW(app::widened(app::command_line_of(words)).c_str(), &count), LocalFree);
    ASSERT_EQ(count, 4) << app::command_line_of(words);
    for (std::size_t index = 0; index < words.size(); ++index)
      ASSERT_EQ(split.get()[index], app::widened(words[index]));
  }
}

TEST(WindowsPrograms, APathIsQuotedOnlyWhereAShellWouldMisreadIt) {
  EXPECT_EQ(app::shell_word("C:\\mine\\scene.toml"), "C:\\mine\\scene.toml");
  EXPECT_EQ(app::shell_word("my scenes\\a.toml"), "\"my scenes\\a.toml\"");
  EXPECT_EQ(app::shell_word("a&b"), "\"a&b\"");
  EXPECT_EQ(app::shell_word("-x"), ".\\-x");
}

}  // namespace
}  // namespace substep::test
