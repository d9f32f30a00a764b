#include "dagwright/studies/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "child_process.hpp"
#include "dagwright/catalog.hpp"
#include "dagwright/error.hpp"
#include "dagwright/formats/place.hpp"
#include "dagwright/rules/journal.hpp"

namespace dagwright::studies {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() : path(fs::absolute(fs::temp_directory_path() / "dagwright-record-XXXXXX")) {
    if (mkdtemp(path.data()) == nullptr)
      throw InputError(path + ": " + std::generic_category().message(errno));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string path;
};

/// The loader splits its list at spaces and colons, so the library goes by the name `link`.
void preload(const std::string& library, const fs::path& link, Environment& environment) {
  fs::create_symlink(library, link);
  environment["LD_PRELOAD"] += ":" + link.string();
  // GCC's AddressSanitizer otherwise refuses to come after it.
  environment["ASAN_OPTIONS"].insert(0, "verify_asan_link_order=0:");
}

}  // namespace

RecordedRun record(const std::vector<std::string>& command_line, const RecordOptions& options) {
  const TemporaryFolder folder;
  const std::string journal_folder = folder.path + "/journals";
  fs::create_directory(journal_folder);
  Environment environment = own_environment();
  environment[rules::journal::folder_variable] = journal_folder;
  if (const auto library = thread_library()) preload(*library, folder.path + "/threads.so", environment);

  RecordedRun result = run_recorded(command_line, environment, options);
  const std::vector<fs::directory_entry> journals(fs::directory_iterator(journal_folder), {});
  const auto longest = std::ranges::max_element(
      journals, [](const auto& one, const auto& other) { return one.file_size() < other.file_size(); });
  if (longest != journals.end())
    result.recording = scenarios::read_recording(longest->path(), command_line[0]);
  if (result.recording.scenario.empty()) {
    fail(formats::Place::named(command_line[0]),
         fmt::format("it {}{}, so there is nothing to record",
                     journals.empty() ? "made no dagwright runtime" : "submitted no command",
                     result.failure.empty() ? "" : " and " + result.failure));
  }
  if (journals.size() > 1)
    result.recording.unseen.push_back(
        fmt::format("Of its {} runtimes, this is the busiest.", journals.size()));
  if (result.recording.hung) result.ending = RecordedRun::Ending::hung;
  return result;
}

}  // namespace dagwright::studies
