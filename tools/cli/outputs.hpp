#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dagwright::cli {

using Paths = std::vector<std::optional<std::string>>;

/// So that a long job neither ends with nowhere to write, nor destroys a file that it read or has just
/// written. An input that is no file, such as a shipped name, is ignored. Throws `InputError`.
void require_safe_outputs(const Paths& outputs, Paths inputs);

}  // namespace dagwright::cli
