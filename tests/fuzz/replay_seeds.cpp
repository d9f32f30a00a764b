// Stands in for libFuzzer: gives a target each file of a folder.

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int count, char** words) {
  if (count != 2 || std::filesystem::is_empty(words[1])) {
    std::cerr << "usage: " << words[0] << " FOLDER_OF_INPUTS\n";
    return 2;
  }
  for (const auto& seed : std::filesystem::directory_iterator(words[1])) {
    std::cerr << seed.path().string() << '\n';
    std::ifstream file(seed.path(), std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
}
