#include <fmt/format.h>

#include "costs.hpp"
#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/yaml.hpp"

namespace dagwright::scenarios::importing {
namespace {

/// Collects a model's lines under headings that say where their values come from.
class ModelText {
 public:
  void time(std::string_view key, const Cost& cost) { add(key, formats::exact_time(cost.value), cost); }
  void number(std::string_view key, const Cost& cost) { add(key, std::to_string(cost.value), cost); }
  void fixed(std::string_view key, std::string_view value) { fixed_ += fmt::format("{}: {}\n", key, value); }

  std::string text() const {
    return section("Seen in the trace. These include the profiler's overhead.", seen_) +
           section("Lowered, so that a call for each node keeps pace with the trace's graphs and backlog.",
                   lowered_) +
           section("Not seen in the trace, and assumed.", assumed_) +
           section(
               "For replay only: an imported scenario's steps and times already hold what these would add.",
               fixed_);
  }

 private:
  static std::string section(std::string_view heading, const std::string& lines) {
    return lines.empty() ? "" : fmt::format("\n# {}\n{}", heading, lines);
  }

  void add(std::string_view key, const std::string& value, const Cost& cost) {
    std::string& lines = cost.lowered ? lowered_ : cost.samples != 0 ? seen_ : assumed_;
    lines += fmt::format("{}: {}\n", key, value);
  }

  std::string seen_;
  std::string lowered_;
  std::string assumed_;
  std::string fixed_;
};

}  // namespace

// Every key on which a replay depends is written, since any other takes the default model's value.
std::string write_model(const Costs& costs, const std::string& description) {
  ModelText model;
  model.time("launch", costs.launch);
  model.time("copy", costs.copy);
  model.time("fill", costs.fill);
  model.time("event_record", costs.event_record);
  model.time("event_query_pending", costs.event_query);
  model.time("event_query_complete", costs.event_query);
  model.time("stream_wait", costs.stream_wait);
  model.time("synchronize", costs.synchronize);
  model.time("launch_latency", costs.launch_latency);
  model.time("completion_latency", costs.completion_latency);
  model.time("dispatch", costs.dispatch);
  model.time("block_overhead", costs.block_overhead);
  model.time("copy_latency", costs.copy_latency);
  model.number("device_bandwidth", costs.device_bandwidth);
  model.number("host_bandwidth", costs.host_bandwidth);
  model.number("peer_bandwidth", costs.peer_bandwidth);
  model.number("queue_depth", costs.queue_depth);
  model.number("hardware_queues", costs.hardware_queues);
  model.number("host_cores", costs.host_cores);
  for (const char* const key :
       {"launch_argument", "stream_switch", "event_create", "start_interval", "shortest_kernel", "grid_start",
        "record_latency", "cross_stream_latency", "fill_latency", "lock", "per_submit", "per_edge",
        "per_cache_lookup", "per_argument_kib", "per_player_step"})
    model.fixed(key, "0");
  for (const char* const kind :
       {"submits", "edges", "bypassed", "issues", "fences", "driver_calls", "lock_moves", "cold_starts"})
    model.fixed(fmt::format("native.per_1000_{}", kind), "0");
  model.fixed("needs_flush", "false");
  model.fixed("pageable_copy_blocks", "false");
  model.fixed("first_launch_synchronizes", "false");
  if (costs.has_several_threads) {
    model.fixed("wake_sleeping", "0");
    model.fixed("wake_call", "0");
  }
  return fmt::format("format: 1\ndescription: {}\nbasis: estimated\n{}", formats::yaml_quoted(description),
                     model.text());
}

}  // namespace dagwright::scenarios::importing
