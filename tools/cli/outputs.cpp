#include "outputs.hpp"

#include <algorithm>
#include <filesystem>

#include "dagwright/error.hpp"

namespace dagwright::cli {
namespace {

namespace fs = std::filesystem;

bool are_one_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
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
    const auto refuse = [&](const char* cause) { throw InputError(path + ": cannot be written: " + cause); };
    if (path.empty()) throw InputError("the name of an output file is empty");
    if (fs::is_directory(path, ignored)) refuse("it is a folder");
    if (!is_directory((fs::path(".") / path).parent_path(), ignored)) refuse("its folder does not exist");
    if (std::any_of(inputs.begin(), inputs.end(), is_the_same)) refuse("it is an input, which would be lost");
    if (std::any_of(outputs.begin(), output, is_the_same)) refuse("it is named for two outputs");
  }
}

}  // namespace dagwright::cli
