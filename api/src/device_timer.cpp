#include "device_timer.hpp"

#include <algorithm>

namespace dagwright {

/// An event whose time is known on both clocks.
struct DeviceTimer::Epoch {
  Epoch(Driver& driver, DeviceId device) : event(driver, device) {}

  TimedEvent event;
  Nanoseconds time_ns = 0;
  Nanoseconds asked_at_ns = 0;
};

DeviceTimer::DeviceTimer(const World& world, DeviceId device)
    : platform_(world.platform),
      driver_(world.driver),
      device_(device),
      idle_stream_(driver_.create_stream(device, Priority::high)) {}

DeviceTimer::~DeviceTimer() { driver_.destroy(idle_stream_); }

std::unique_ptr<DeviceTimer::Timing> DeviceTimer::make_stopwatch() { return std::make_unique<Timing>(*this); }

std::shared_ptr<const DeviceTimer::Epoch> DeviceTimer::current_epoch() {
  // CUDA gives the time between two events as a float of milliseconds, which is exact to 60 ns at a second.
  constexpr Nanoseconds lifetime_ns = 1'000'000'000;
  constexpr Nanoseconds quick_answer_ns = 20'000;
  constexpr int most_tries = 8;
  const std::scoped_lock lock(mutex_);
  if (epoch_ && platform_.now() - epoch_->asked_at_ns < lifetime_ns) return epoch_;

  const auto epoch = std::make_shared<Epoch>(driver_, device_);
  int tries = 0;
  do {
    epoch->asked_at_ns = platform_.now();
    driver_.record(idle_stream_, epoch->event.handle);
    driver_.wait(epoch->event.handle);
    epoch->time_ns = platform_.now();
  } while (!epoch_ && epoch->time_ns - epoch->asked_at_ns > quick_answer_ns && ++tries < most_tries);
  // Later epochs follow the device's clock, so that readings keep their order, but never lag the host's.
  if (epoch_) {
    epoch->time_ns =
        std::max(epoch->asked_at_ns,
                 epoch_->time_ns + driver_.time_between(epoch_->event.handle, epoch->event.handle));
  }
  return epoch_ = epoch;
}

DeviceTimer::Timing::Timing(DeviceTimer& timer)
    : platform_(timer.platform_),
      epoch_(timer.current_epoch()),
      begin_(timer.driver_, timer.device_),
      end_(timer.driver_, timer.device_) {}

void DeviceTimer::Timing::start(Stream stream) {
  started_at_ns_ = platform_.now();
  begin_.driver.record(stream, begin_.handle);
}

void DeviceTimer::Timing::stop(Stream stream) {
  end_.driver.record(stream, end_.handle);
  stopped_ = true;
}

bool DeviceTimer::Timing::has_ended() const { return stopped_ && end_.driver.query(end_.handle); }

std::optional<rules::Interval> DeviceTimer::Timing::read() const {
  if (!stopped_) return std::nullopt;
  Driver& driver = end_.driver;
  const Nanoseconds begin_ns =
      std::max(started_at_ns_, epoch_->time_ns + driver.time_between(epoch_->event.handle, begin_.handle));
  return {{begin_ns, begin_ns + std::max<Nanoseconds>(0, driver.time_between(begin_.handle, end_.handle))}};
}

}  // namespace dagwright
