#include "schedulers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string_view>

#include "dagwright/catalog.hpp"
#include "dagwright/plugin.hpp"
#include "shared_library.hpp"

namespace dagwright {
namespace {

const Plugin& load_plugin(const std::string& path) {
  std::string failure;
  // Without a slash the loader would search the system's folders instead.
  const auto* const plugin =
      static_cast<const Plugin*>(load_symbol(std::filesystem::path(".") / path, "dagwright_plugin", failure));
  if (plugin == nullptr) throw InputError(fmt::format("{} cannot be loaded as a plug-in: {}", path, failure));
  if (std::string_view(plugin->built_for) != version) {
    throw InputError(fmt::format("{} was built for dagwright {}; build it again for {}", path,
                                 plugin->built_for, version));
  }
  return *plugin;
}

}  // namespace

Schedulers::Schedulers(const std::vector<std::string>& plugins) {
  Placements placements = shipped_placements();
  std::set<std::string> taken{"native", "dpcpp", "acpp"};
  for (const std::string& preset : names_of(shipped_policies())) taken.insert(preset);
  std::vector<SchedulerType> added;
  std::set<const Plugin*> loaded;
  for (const std::string& path : plugins) {
    const Plugin& plugin = load_plugin(path);
    if (!loaded.insert(&plugin).second) continue;
    const Extensions extensions = plugin.extensions();
    const auto refuse = [&](const char* what, const std::string& name) {
      throw InputError(fmt::format("{}: there is already a {} named {}", path, what, formats::quoted(name)));
    };
    for (const auto& [name, placement] : extensions.placements) {
      if (!placements.emplace(name, placement).second) refuse("placement", name);
    }
    for (const SchedulerType& type : extensions.schedulers) {
      if (type.name.empty() ||
          type.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
        throw InputError(fmt::format("{}: the scheduler's name {} may have only a to z, digits, - and _",
                                     path, formats::quoted(type.name)));
      if (!taken.insert(type.name).second) refuse("scheduler or policy", type.name);
      added.push_back(type);
      plugged_in.push_back(type.name);
    }
  }
  all = {native_scheduler(placements), dpcpp_scheduler(), acpp_scheduler(placements)};
  all.insert(all.end(), added.begin(), added.end());
}

}  // namespace dagwright
