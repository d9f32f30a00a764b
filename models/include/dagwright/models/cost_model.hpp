#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dagwright/counters.hpp"
#include "dagwright/formats/settings.hpp"
#include "dagwright/ids.hpp"

namespace dagwright {

/// What the simulator charges for things, and which hidden edges its driver has. `model_keys.cpp` says what
/// each member means.
struct CostModel {
  std::string name;
  std::string description;
  bool measured = false;  ///< Otherwise some of it is estimated.

  Nanoseconds launch_ns = 0;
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
  Nanoseconds batch_instantiate_node_ns = 0;
  Nanoseconds batch_rewrite_node_ns = 0;
  Nanoseconds batch_replace_node_ns = 0;
  std::int64_t locked_percent = 0;

  Nanoseconds launch_latency_ns = 0;
  Nanoseconds completion_latency_ns = 0;
  Nanoseconds dispatch_ns = 0;
  Nanoseconds copy_latency_ns = 0;
  std::int64_t device_bandwidth = 1;
  std::int64_t host_bandwidth = 1;
  std::int64_t peer_bandwidth = 1;
  std::int64_t device_slots = 1;
  std::int64_t hardware_queues = 1;
  std::int64_t queue_depth = 1;

  bool batches = false;
  bool needs_flush = false;
  bool pageable_copy_blocks = false;
  bool free_synchronizes = false;
  bool first_launch_synchronizes = false;
  bool reaches_pinned = true;
  bool kernels_cached = false;

  std::int64_t host_cores = 1;
  Nanoseconds lock_ns = 0;
  Nanoseconds lock_handoff_ns = 0;
  Nanoseconds wake_spinning_ns = 0;
  Nanoseconds wake_sleeping_ns = 0;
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

  Nanoseconds cost_of(Work kind, std::uint64_t count) const;
};

inline constexpr const char* default_model = "h100-cuda";

/// A key that neither the file nor what it extends gives has the default model's value. Throws `InputError`.
CostModel load_model(const std::string& name_or_path, const formats::Overrides& overrides = {});

std::vector<formats::SettingView> describe(const CostModel& model);
std::span<const formats::ShippedFile> shipped_models();

}  // namespace dagwright
