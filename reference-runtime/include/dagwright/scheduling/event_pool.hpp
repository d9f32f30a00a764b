#pragma once

#include <tuple>
#include <vector>

#include "dagwright/seams/driver.hpp"

namespace dagwright {

/// One device's driver events, reused and destroyed with the pool. It has one user at a time.
class EventPool {
 public:
  EventPool(Driver& driver, DeviceId device) : driver_(driver), device_(device) {}
  EventPool(const EventPool&) = delete;
  EventPool& operator=(const EventPool&) = delete;
  ~EventPool() {
    for (const DriverEvent event : all_) driver_.destroy(event);
  }

  DriverEvent take() {
    if (spare_.empty()) return all_.emplace_back(driver_.create_event(device_));
    const DriverEvent event = spare_.back();
    spare_.pop_back();
    return event;
  }

  /// The event must be complete.
  void give_back(DriverEvent event) { spare_.push_back(event); }

  auto fields() const { return std::tie(spare_); }

 private:
  Driver& driver_;
  DeviceId device_;
  std::vector<DriverEvent> all_;
  std::vector<DriverEvent> spare_;
};

}  // namespace dagwright
