#include "outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "dagwright/error.hpp"
#include "dagwright/formats/files.hpp"

namespace dagwright::cli {
namespace {

namespace fs = std::filesystem;

bool are_one_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(formats::destination_of(path), ignored), ignored);
  };
  return fs::equivalent(one, other, ignored) || resolved(one) == resolved(other);
}

}  // namespace

void require_safe_outputs(const Paths& outputs, Paths inputs) {
  std::error_code ignored;
  std::erase_if(inputs, [&](const auto& input) { return !input || !fs::exists(*input, ignored); });
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (!*output || fs::is_other(**output, ignored)) continue;
    const std::string& path = **output;
    const auto is_the_same = [&](const auto& other) { return other && are_one_file(path, *other); };
    const auto refuse = [&](const std::string& cause) {
      formats::fail(formats::Place::named(path), "cannot be written: " + cause);
    };
    if (path.empty()) throw InputError("the name of an output file is empty");
    if (fs::is_directory(path, ignored)) refuse("it is a folder");
    const fs::path folder = fs::path(formats::destination_of(path)).parent_path();
    if (!is_directory(folder, ignored)) refuse("its folder does not exist");
    if (access(folder.c_str(), W_OK) != 0) refuse(std::generic_category().message(errno));
    if (std::ranges::any_of(inputs, is_the_same)) refuse("it is an input, which would be lost");
    if (std::any_of(outputs.begin(), output, is_the_same)) refuse("it is named for two outputs");
  }
}

}  // namespace dagwright::cli
