#include <memory>
#include <string>

#include "dagwright/policy.hpp"
#include "native_scheduler.hpp"

namespace dagwright {

SchedulerType native_scheduler(const Placements& placements) {
  const auto configure = [placements](const OptionValues& values) -> SchedulerFactory {
    const native::Options options{values.at("batching") == "auto", placements.at(values.at("placement")),
                                  std::stoul(values.at("lanes")), std::stoul(values.at("convoy_after")),
                                  CommonOptions::from(values)};
    return [options](const Services& services) {
      return std::make_unique<native::NativeScheduler>(services, options);
    };
  };
  const std::vector<OptionSpec> own{
      {"batching",
       "auto",
       {"auto", "off"},
       0,
       "Batch kernels when submissions run ahead of the driver, and short host tasks"},
      {"convoy_after",
       "64",
       {},
       1'000'000'000,
       "Host tasks in a row after which one worker takes the rest in order, while they are short"},
      placement_option(placements, "affinity"),
      {"lanes", "8", {}, 64, "Streams that a device's out-of-order queues of one priority share"}};
  return {"native", with_common_options(own, "elastic"), configure, true};
}

}  // namespace dagwright
