#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "dagwright/formats/files.hpp"

namespace dagwright::formats {

struct Setting {
  std::string text;
  Place key_place;
  Place place;
  bool inherited = false;
};

using Settings = std::map<std::string, Setting, std::less<>>;
/// Values from the command line or a caller, by key.
using Overrides = std::map<std::string, std::string>;

/// Reads a flat file of keys and values, over the one that it `extends`. A shipped name wins
/// over a file of the same name, which `./` selects. `what` is "policy" or "model".
Settings load_settings(const std::string& name_or_path, std::span<const ShippedFile> shipped,
                       std::string_view what);

void apply_overrides(Settings& settings, const Overrides& overrides, std::string_view what);

/// One key, as `list` shows it.
struct SettingView {
  std::string key;
  std::string value;
  std::string legal_values;
  std::string meaning;
};

}  // namespace dagwright::formats
