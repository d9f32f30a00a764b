#include "dagwright/formats/settings.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "dagwright/formats/yaml.hpp"

namespace dagwright::formats {
namespace {

constexpr std::size_t max_extended_files = 64;
constexpr std::size_t max_keys = 10'000;

}  // namespace

Settings load_settings(const std::string& name_or_path, std::span<const ShippedFile> shipped,
                       std::string_view what) {
  Settings settings;
  std::set<std::string> visited;
  const auto find = [&](const std::string& name, const Place& place, const std::string& folder) {
    std::optional<Source> found = name.ends_with(".yaml") ? std::nullopt : find_shipped(name, shipped);
    return found ? std::move(*found) : find_source(name, shipped, what, place, folder);
  };
  Source source = find(name_or_path, {}, "");
  for (bool inherited = false;; inherited = true) {
    const Document document(source);
    for (const Node::Entry& entry : document.root().entries("the file")) {
      if (entry.name() == "format" || entry.name() == "extends") continue;
      if (settings.size() == max_keys)
        fail(entry.key->place(), fmt::format("this {} has more than the limit of {} keys", what, max_keys));
      settings.try_emplace(entry.name(), Setting{entry.value->text(entry.name()), entry.key->place(),
                                                 entry.value->place(), inherited});
    }
    const Node* const parent = document.root().find("extends");
    if (parent == nullptr) return settings;

    std::error_code ignored;
    const std::filesystem::path path = std::filesystem::weakly_canonical(source.name, ignored);
    if (!visited.insert(source.shipped ? source.name : path.string()).second) {
      fail(parent->place(), fmt::format("this {} extends itself", what));
    }
    if (visited.size() > max_extended_files)
      fail(parent->place(),
           fmt::format("this {} extends more than the limit of {} others", what, max_extended_files));
    source = find(parent->text("extends"), parent->place(), std::filesystem::path(source.name).parent_path());
  }
}

void apply_overrides(Settings& settings, const Overrides& overrides, std::string_view what) {
  for (const auto& [key, text] : overrides) {
    const Place place = Place::named(fmt::format("{}.{}", what, key));
    settings[key] = {text, place, place, false};
  }
}

}  // namespace dagwright::formats
