#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "dagwright/seams/observer.hpp"
#include "dagwright/sim/streams.hpp"
#include "timed_engine.hpp"

namespace dagwright::sim {

/// Gives device operations their durations, and their effect on memory when they finish.
///
/// Each block of a kernel takes its time once a slot is free; higher priorities get slots first. Copies queue
/// for their link.
class TimedExecutor final : public Executor, private TimedEngine::Alarm {
 public:
  TimedExecutor(TimedEngine& engine, Observer* observer, std::uint32_t devices, std::size_t carried_bytes);

  void begin(Streams& streams, Running operation) override;

  /// From the first operation's start to the last one's end, so far.
  Nanoseconds span_ns() const { return first_start_ns_ ? last_end_ns_ - *first_start_ns_ : 0; }

 private:
  struct Job {
    Running operation;
    std::int64_t blocks_waiting = 0;
    std::int64_t blocks_unfinished = 0;
    bool has_turn = false;  ///< To start, among the kernels of all streams.
    bool started = false;
  };

  struct Device {
    std::size_t jobs_waiting = 0;
    std::int64_t free_slots = 0;
    Nanoseconds next_start_ns = 0;
    std::array<std::deque<std::uint32_t>, 3> waiting;  ///< Jobs, by priority.
    std::array<Nanoseconds, 4> link_free_at_ns{};      ///< By route.
  };

  /// The low half of the payload is a job. The high half is `arrival`, or the number of blocks that ended.
  void ring(std::uint64_t payload) override;
  void arrive(std::uint32_t job);
  void transfer(std::uint32_t job, Route route, std::size_t bytes, Nanoseconds latency_ns);
  void grant_slots(Device& device);
  void start(Job& job, Nanoseconds time_ns);
  void finish(std::uint32_t job);
  Device& device_of(const Job& job) { return devices_[index_of(streams_->device(job.operation.stream))]; }

  TimedEngine& engine_;
  const CostModel& model_;
  Observer* observer_;
  std::size_t carried_bytes_;
  Streams* streams_ = nullptr;
  std::vector<Device> devices_;
  std::vector<Job> jobs_;
  std::vector<std::uint32_t> free_jobs_;
  std::optional<Nanoseconds> first_start_ns_;
  Nanoseconds last_end_ns_ = 0;
};

}  // namespace dagwright::sim
