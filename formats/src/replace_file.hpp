#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

// The adapters' cache compiles this too, so it uses nothing else of this folder.

namespace dagwright::formats {

struct Replacement {
  std::string_view text;
  std::optional<mode_t> permissions{};  ///< By default, those of any new file.
  bool durable = false;                 ///< It reaches the disk before it takes the name.
};

/// Leaves at `path` either the whole text or what was there before, and nothing beside it. The draft has no
/// name until it is whole, so that even a killed process leaves none. A link at `path` is replaced.
std::error_code replace_file(const std::filesystem::path& path, const Replacement& replacement);

/// What `replace_file` does where a file must have a name from the start, as on NFS.
std::error_code replace_through_named_draft(const std::filesystem::path& path,
                                            const Replacement& replacement);

/// Returns why not every byte could be written.
std::error_code write_all(int descriptor, std::string_view text);

}  // namespace dagwright::formats
