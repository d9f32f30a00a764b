#pragma once

#include <filesystem>
#include <string>

namespace dagwright::test {

std::filesystem::path source_dir();
std::string command_path();
std::string runtime_library_path();
/// For a shell: the compiler, with any sanitizers that the libraries were built with.
std::string compiler_line();

}  // namespace dagwright::test
