#include "plan.hpp"

#include "dagwright/models/cost_model.hpp"

namespace dagwright::studies {

std::vector<ProbeGroup> probe_groups(const formats::Overrides& facts, bool has_peer) {
  std::vector groups{thread_probes()};
  for (const auto& some : {driver_probes({facts.at("batches") == "true", has_peer}), scheduler_probes()})
    groups.insert(groups.end(), some.begin(), some.end());
  return groups;
}

formats::Overrides without_driver(formats::Overrides costs) {
  static const formats::Overrides nothing = [] {
    formats::Overrides keys{
        {"batches", "true"},        {"needs_flush", "false"},   {"pageable_copy_blocks", "false"},
        {"reaches_pinned", "true"}, {"queue_depth", "1000000"}, {"hardware_queues", "1024"}};
    for (const ProbeGroup& group : driver_probes({true, true})) {
      for (const Cost& cost : group.costs)
        keys[cost.key] = cost.unit == Cost::Unit::nanoseconds_a_megabyte ? "100000 GB" : "0";
    }
    for (const std::string_view scheduler : priced_schedulers)
      keys[std::string(scheduler) + ".per_1000_driver_calls"] = "0";
    return keys;
  }();
  for (const auto& [key, value] : nothing) costs[key] = value;
  return costs;
}

}  // namespace dagwright::studies
