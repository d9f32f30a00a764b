// Reading text however it was saved, and writing a file whole or not at all.

#include "dagwright/formats/files.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "disk_cache.hpp"
#include "replace_file.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using formats::read_file;
using testing::ElementsAre;

class Files : public testing::Test {
 protected:
  std::string read_back(const std::string& bytes) const {
    return read_file(folder.write("file", bytes), 100);
  }

  std::vector<std::string> all_contents() const {
    std::vector<std::string> contents;
    for (const fs::path& file : fs::directory_iterator(folder.path()))
      contents.push_back(read_file(file, SIZE_MAX));
    return contents;
  }

  /// The child ends with status 0 once it has done the work.
  static pid_t start_child(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child != 0) return child;
    work();
    _exit(0);
  }

  static int status_of(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  }

  static int status_on_a_full_disk(const std::function<void()>& work) {
    return status_of(start_child([&] {
      const rlimit few_bytes{4, 4};
      setrlimit(RLIMIT_FSIZE, &few_bytes);
      work();
    }));
  }

  /// Sends the signal at several moments to a process that keeps replacing a file with `text`.
  void interrupt(decltype(&formats::replace_file) replace, int signal, const std::function<void()>& check) {
    for (int delay_us = 0; delay_us < 8000; delay_us += 700) {
      const pid_t child = start_child([&] {
        std::signal(signal, SIG_DFL);
        while (!replace(path, {text})) continue;
      });
      std::this_thread::sleep_for(std::chrono::microseconds(2000 + delay_us));
      kill(child, signal);
      ASSERT_EQ(WTERMSIG(status_of(child)), signal);
      check();
    }
  }

  TemporaryFolder folder;
  const std::string text = std::string(1 << 20, 'x');
  const std::string path = folder.write("file", text);
};

TEST_F(Files, WithAnyByteOrderMarkReadAsPlainUtf8) {
  EXPECT_EQ(read_back("\ufeff5 \u00b5s"), "5 \u00b5s");
  EXPECT_EQ(read_back("\xff\xfe\x35\0 \0\xb5\0s\0"s), "5 \u00b5s");
  EXPECT_EQ(read_back("\xfe\xff\0\x35\0 \0\xb5\0s"s), "5 \u00b5s");
  EXPECT_THAT(input_error_of([&] { read_back("\xff\xfe\n\0x\0y"s); }),
              testing::EndsWith("file:2:2: this UTF-16 text is cut short or damaged"));
}

TEST_F(Files, ThatAreReplacedKeepTheirPermissions) {
  constexpr fs::perms unusual = fs::perms::owner_all | fs::perms::others_write;
  fs::permissions(path, unusual);
  formats::write_file(path, "new");
  EXPECT_THAT(all_contents(), ElementsAre("new"));
  EXPECT_EQ(fs::status(path).permissions(), unusual);
}

TEST_F(Files, AreWholeAndAloneAfterAnInterrupt) {
  for (const auto replace : {formats::replace_file, formats::replace_through_named_draft}) {
    for (const int signal : {SIGTERM, SIGHUP})
      interrupt(replace, signal, [&] { EXPECT_TRUE(all_contents() == std::vector{text}); });
  }
}

TEST_F(Files, AreWholeAfterAKill) {
  interrupt(formats::replace_file, SIGKILL, [&] {
    for (const std::string& contents : all_contents()) EXPECT_EQ(contents.size(), text.size());
  });
}

TEST_F(Files, ThatNeedANamedDraftLeaveNoneOnAFullDisk) {
  const auto work = [&] {
    if (formats::replace_through_named_draft(path, {"too long"}) != std::errc::file_too_large) _exit(1);
  };
  EXPECT_EQ(status_on_a_full_disk(work), 0);
  EXPECT_TRUE(all_contents() == std::vector{text});
}

TEST_F(Files, OfTheKernelCacheAreLeftOutOnAFullDisk) {
  fs::remove(path);
  const auto store = [&] {
    setenv("DAGWRIGHT_CACHE", folder.path().c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
    hw::DiskEntry("source", {}).write("image");
  };
  EXPECT_EQ(status_on_a_full_disk(store), 0);
  EXPECT_THAT(all_contents(), ElementsAre());
  EXPECT_EQ(status_of(start_child(store)), 0);
  EXPECT_THAT(all_contents(), ElementsAre(testing::EndsWith("\nimage")));
}

}  // namespace
}  // namespace dagwright::test
