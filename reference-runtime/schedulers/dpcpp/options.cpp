#include <memory>
#include <string>

#include "dagwright/policy.hpp"
#include "dpcpp_scheduler.hpp"

namespace dagwright {

SchedulerType dpcpp_scheduler() {
  // The words are in the order of their enumerations.
  const OptionSpec release{"release",
                           "blocked-users",
                           {"walk-all", "early-exit", "through-blocked", "host-deps", "blocked-users"},
                           0,
                           "How the commands behind a host task come to be enqueued"};
  const OptionSpec shortcuts{"shortcuts",
                             "when-safe",
                             {"waiting", "when-safe", "never"},
                             0,
                             "When a command with no buffer skips the graph"};
  const OptionSpec leaf_limit{
      "leaf_limit", "8", {}, 4096, "Readers that a buffer keeps before a new one must follow the oldest"};
  const OptionSpec preference{
      "lock_preference", "readers", {"readers", "writers"}, 0, "Whom the graph lock lets in first"};
  const auto configure = [=](const OptionValues& values) -> SchedulerFactory {
    const dpcpp::Options options{
        static_cast<dpcpp::Release>(release.word_index(values)),
        static_cast<dpcpp::Shortcuts>(shortcuts.word_index(values)), std::stoul(values.at(leaf_limit.name)),
        static_cast<SharedMutex::Preference>(preference.word_index(values)), CommonOptions::from(values)};
    return [options](const Services& services) {
      return std::make_unique<dpcpp::DpcppScheduler>(services, options);
    };
  };
  return {"dpcpp", with_common_options({release, shortcuts, leaf_limit, preference}, "1"), configure};
}

}  // namespace dagwright
