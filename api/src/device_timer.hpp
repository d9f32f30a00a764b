#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "dagwright/rules/timeline.hpp"
#include "dagwright/seams/stopwatch.hpp"

namespace dagwright {

/// Makes stopwatches for one real device, whose readings are on the platform's clock. Any thread may call it.
/// The driver must outlive it and them.
class DeviceTimer {
  class TimedEvent;
  struct Epoch;

 public:
  class Timing;

  DeviceTimer(const World& world, DeviceId device);
  DeviceTimer(const DeviceTimer&) = delete;
  DeviceTimer& operator=(const DeviceTimer&) = delete;
  ~DeviceTimer();

  std::unique_ptr<Timing> make_stopwatch();

 private:
  std::shared_ptr<const Epoch> current_epoch();

  Platform& platform_;
  Driver& driver_;
  DeviceId device_;
  Stream idle_stream_;
  std::mutex mutex_;
  std::shared_ptr<const Epoch> epoch_;
};

class DeviceTimer::TimedEvent {
 public:
  TimedEvent(Driver& given, DeviceId device) : driver(given), handle(given.create_timed_event(device)) {}
  TimedEvent(const TimedEvent&) = delete;
  TimedEvent& operator=(const TimedEvent&) = delete;
  ~TimedEvent() { driver.destroy(handle); }

  Driver& driver;
  const DriverEvent handle;
};

class DeviceTimer::Timing final : public Stopwatch {
 public:
  explicit Timing(DeviceTimer& timer);

  void start(Stream stream) override;
  void stop(Stream stream) override;

  /// Whether the operation has been issued and has ended. Its stream must still exist.
  bool has_ended() const;
  /// Once it has ended. Nothing if it was never issued, as happens after a device failure.
  std::optional<rules::Interval> read() const;

 private:
  Platform& platform_;
  std::shared_ptr<const Epoch> epoch_;
  TimedEvent begin_;
  TimedEvent end_;
  Nanoseconds started_at_ns_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace dagwright
