#include "support/paths.hpp"

namespace dagwright::test {

std::filesystem::path source_dir() { return SOURCE_DIR; }
std::string command_path() { return COMMAND_PATH; }
std::string runtime_library_path() { return RUNTIME_LIBRARY_PATH; }
std::string compiler_line() { return COMPILER_LINE; }

}  // namespace dagwright::test
