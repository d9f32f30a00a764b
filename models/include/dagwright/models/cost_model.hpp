#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dagwright/counters.hpp"
#include "dagwright/formats/settings.hpp"
#include "dagwright/ids.hpp"

namespace dagwright {

/// What one scheduler's work costs on top of what every scheduler's does, for a thousand of each kind.
struct SchedulerCosts {
  Nanoseconds submits_ns = 0;
  Nanoseconds accesses_ns = 0;
  Nanoseconds edges_ns = 0;
  Nanoseconds walk_visits_ns = 0;
  Nanoseconds list_scans_ns = 0;
  Nanoseconds retires_ns = 0;
  Nanoseconds bypassed_ns = 0;
  Nanoseconds issues_ns = 0;
  Nanoseconds batched_ns = 0;
  Nanoseconds fences_ns = 0;
  Nanoseconds driver_calls_ns = 0;
  Nanoseconds lock_moves_ns = 0;
  Nanoseconds cold_threads_ns = 0;
  Nanoseconds cold_starts_ns = 0;
};

inline constexpr std::array<std::string_view, 3> priced_schedulers{"native", "acpp", "dpcpp"};

/// What the simulator charges for things, and which hidden edges its driver has. `model_keys.cpp` says what
/// each member means.
struct CostModel {
  std::string name;
  std::string description;
  std::string source;
  bool measured = false;   ///< Otherwise it is estimated.
  std::string unmeasured;  ///< The keys of a measured model that could not be measured, between commas.

  Nanoseconds launch_ns = 0;
  Nanoseconds launch_argument_ns = 0;
  Nanoseconds stream_switch_ns = 0;
  Nanoseconds copy_ns = 0;
  Nanoseconds fill_ns = 0;
  Nanoseconds event_create_ns = 0;
  Nanoseconds event_record_ns = 0;
  Nanoseconds event_query_pending_ns = 0;
  Nanoseconds event_query_complete_ns = 0;
  Nanoseconds stream_create_ns = 0;
  Nanoseconds stream_wait_ns = 0;
  Nanoseconds synchronize_ns = 0;
  Nanoseconds flush_ns = 0;
  Nanoseconds allocate_ns = 0;
  Nanoseconds free_ns = 0;
  Nanoseconds compile_ns = 0;
  Nanoseconds load_cached_ns = 0;
  Nanoseconds batch_launch_ns = 0;
  Nanoseconds batch_instantiate_ns = 0;
  Nanoseconds batch_instantiate_node_ns = 0;
  Nanoseconds batch_instantiate_branched_node_ns = 0;
  Nanoseconds batch_instantiate_crossing_ns = 0;
  Nanoseconds batch_rewrite_node_ns = 0;
  Nanoseconds batch_replace_node_ns = 0;
  Nanoseconds batch_branch_ns = 0;
  Nanoseconds batch_branched_node_ns = 0;
  Nanoseconds batch_crossing_ns = 0;
  std::int64_t locked_percent = 0;

  Nanoseconds launch_latency_ns = 0;
  Nanoseconds completion_latency_ns = 0;
  Nanoseconds dispatch_ns = 0;
  Nanoseconds start_interval_ns = 0;
  Nanoseconds grid_start_ns = 0;
  Nanoseconds block_overhead_ns = 0;
  Nanoseconds shortest_kernel_ns = 0;
  Nanoseconds record_latency_ns = 0;
  Nanoseconds cross_stream_latency_ns = 0;
  Nanoseconds batch_latency_ns = 0;
  Nanoseconds branched_batch_latency_ns = 0;
  Nanoseconds batch_start_interval_ns = 0;
  Nanoseconds batch_dispatch_ns = 0;
  Nanoseconds early_dispatch_ns = 0;
  Nanoseconds crossing_latency_ns = 0;
  Nanoseconds fill_latency_ns = 0;
  Nanoseconds copy_latency_ns = 0;
  std::int64_t device_bandwidth = 1;
  std::int64_t host_bandwidth = 1;
  std::int64_t peer_bandwidth = 1;
  std::int64_t device_slots = 1;
  std::int64_t hardware_queues = 1;
  std::int64_t queue_depth = 1;

  bool batches = false;
  bool needs_flush = false;
  bool flushes_itself = false;
  bool pageable_copy_blocks = false;
  bool free_synchronizes = false;
  bool first_launch_synchronizes = false;
  bool reaches_pinned = true;
  bool kernels_cached = false;

  std::int64_t host_cores = 1;
  Nanoseconds lock_ns = 0;
  Nanoseconds pause_ns = 0;
  Nanoseconds lock_handoff_ns = 0;
  Nanoseconds wake_spinning_ns = 0;
  Nanoseconds wake_yielding_ns = 0;
  Nanoseconds wake_sleeping_ns = 0;
  Nanoseconds wake_call_ns = 0;
  Nanoseconds thread_start_ns = 0;

  Nanoseconds per_submit_ns = 0;
  Nanoseconds per_access_ns = 0;
  Nanoseconds per_edge_ns = 0;
  Nanoseconds per_walk_visit_ns = 0;
  Nanoseconds per_list_scan_ns = 0;
  Nanoseconds per_cache_lookup_ns = 0;
  Nanoseconds per_argument_kib_ns = 0;
  Nanoseconds per_retire_ns = 0;
  Nanoseconds per_player_step_ns = 0;

  std::array<SchedulerCosts, priced_schedulers.size()> schedulers{};
  SchedulerCosts scheduler{};  ///< The chosen one's.

  /// A plug-in's scheduler has no costs of its own.
  void choose_scheduler(std::string_view scheduler_name);
  Nanoseconds cost_of(Work kind, std::uint64_t count) const;
  /// Whether all that a run on so many devices depends on was measured.
  bool is_measured_for(std::uint32_t devices) const;
};

inline constexpr const char* default_model = "h100-cuda";

/// A key that neither the file nor what it extends gives has the default model's value. Throws `InputError`.
CostModel load_model(const std::string& name_or_path, const formats::Overrides& overrides = {});

std::vector<formats::SettingView> describe(const CostModel& model);
/// A file that gives every key.
std::string file_text(const CostModel& model);
/// Every time that the host spends, multiplied.
formats::Overrides host_costs_scaled(const CostModel& model, double factor);
std::span<const formats::ShippedFile> shipped_models();

constexpr const char* basis_name(bool measured) { return measured ? "measured" : "estimated"; }

}  // namespace dagwright
