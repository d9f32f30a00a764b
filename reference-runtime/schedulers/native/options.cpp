#include <memory>
#include <string>

#include "dagwright/policy.hpp"
#include "native_scheduler.hpp"

namespace dagwright {
namespace {

SchedulerFactory configure(const OptionValues& values) {
  native::Options options;
  options.batching = values.at("batching") == "auto";
  options.placement = values.at("placement") == "affinity" ? place_by_affinity : place_round_robin;
  options.lanes = std::stoul(values.at("lanes"));
  if (values.at("host_threads") != "elastic") options.host_threads = std::stoul(values.at("host_threads"));
  return [options](const Services& services) {
    return std::make_unique<native::NativeScheduler>(services, options);
  };
}

}  // namespace

SchedulerType native_scheduler() {
  return {
      "native",
      {{"batching", "auto", {"auto", "off"}, 0, "Batch kernels when submissions run ahead of the driver"},
       {"placement", "affinity", {"affinity", "round-robin"}, 0, "How an out-of-order queue picks a lane"},
       {"lanes", "8", {}, 64, "Streams that a device's out-of-order queues of one priority share"},
       {"host_threads", "elastic", {"elastic"}, 1024, "Threads that run host tasks"}},
      configure,
      true};
}

}  // namespace dagwright
