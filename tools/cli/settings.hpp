#pragma once

#include "commands.hpp"
#include "dagwright/dagwright.hpp"
#include "dagwright/formats/settings.hpp"

namespace dagwright::cli {

/// The common arguments, parsed.
struct Settings {
  OpenOptions machine;
  formats::Overrides params;
};

Settings parse_settings(const CommonArguments& common);

std::int64_t parse_option(const std::string& option, const std::string& text, std::int64_t low,
                          std::int64_t high);

}  // namespace dagwright::cli
