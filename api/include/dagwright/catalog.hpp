#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dagwright/formats/settings.hpp"
#include "dagwright/policy.hpp"

namespace dagwright {

/// A scheduler with a value for each of its options.
struct Policy {
  std::string description;
  SchedulerType scheduler;
  OptionValues options;

  SchedulerFactory factory() const { return scheduler.configure(options); }
  Promises promises() const;
};

/// Throws `InputError`, also for an option that the scheduler lacks.
Policy load_policy(const std::string& name_or_path, const formats::Overrides& overrides = {},
                   const std::vector<std::string>& plugins = {});
/// The presets, then the schedulers of the plug-ins.
std::vector<std::string> policy_names(const std::vector<std::string>& plugins = {});
std::vector<formats::SettingView> describe(const Policy& policy,
                                           const std::vector<std::string>& plugins = {});
std::span<const formats::ShippedFile> shipped_policies();

struct DeviceListing {
  std::string name;  ///< As `open` takes it.
  bool available = false;
  std::string description;  ///< Or why it is not available.
};

std::vector<DeviceListing> list_devices();

/// The path of the library that lets a recording see threads start and be joined, if it is found. It is
/// looked for as an adapter is.
std::optional<std::string> thread_library();

}  // namespace dagwright
