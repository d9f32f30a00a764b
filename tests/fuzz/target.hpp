#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "dagwright/error.hpp"

namespace dagwright::fuzz {

/// Each target defines this. A crash, a broken promise or any exception that escapes is a finding.
void try_input(std::string_view input);

inline void require(bool holds, const std::string& promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise.c_str());
  std::abort();
}

/// Nothing if `read` refuses its input. The message must then begin with `place`.
template <class Read>
auto unless_refused(std::string_view place, const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError& error) {
    require(std::string_view(error.what()).starts_with(place),
            std::string("a refusal names its place, unlike: ") + error.what());
    return std::nullopt;
  }
}

}  // namespace dagwright::fuzz

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  dagwright::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
