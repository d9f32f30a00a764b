#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "host_waits.hpp"
#include "timeline.hpp"

namespace dagwright::scenarios::importing {

/// Each starts at what is assumed if the trace does not show it.
struct Cost {
  std::int64_t value = 0;
  std::size_t samples = 0;
  bool lowered = false;  ///< To keep pace with commands that had no call of their own.
};

/// What the replay of a trace depends on, under the names of a model's keys. Times are in nanoseconds.
struct Costs {
  Cost launch{3'000};
  Cost copy{3'000};
  Cost fill{3'000};
  Cost event_record{1'200};
  Cost event_query{200};
  Cost stream_wait{400};
  Cost synchronize{200};
  Cost launch_latency{3'000};
  Cost completion_latency{2'000};
  Cost dispatch{1'000};
  /// A profiler counts a kernel's start-up in its time, where a scenario leaves it to the model. On an H100,
  /// a kernel that does next to nothing is traced at 1.2 us, and takes no longer in a graph.
  Cost block_overhead{1'000};
  Cost copy_latency{1'000};
  Cost device_bandwidth{1'500'000'000'000};
  Cost host_bandwidth{50'000'000'000};
  Cost peer_bandwidth{350'000'000'000};
  Cost queue_depth{1024};
  Cost hardware_queues{8};
  Cost host_cores{16};
  bool has_several_threads = false;

  Nanoseconds call_ns(OperationKind kind) const;
  /// Of a copy or fill. Where the profiler gave no size, it is the one that takes the traced time.
  std::size_t bytes_of(const TracedOperation& transfer) const;
  Nanoseconds transfer_ns(const TracedOperation& transfer) const;
};

Costs measure_costs(const Timeline& timeline, std::span<const HostWait> waits);

/// The text of a model file.
std::string write_model(const Costs& costs, const std::string& description);

}  // namespace dagwright::scenarios::importing
