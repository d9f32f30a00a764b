#pragma once

#include <map>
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

  /// It is then reused only after one more `give_back`.
  void share(DriverEvent event) { ++shares_[event]; }

  /// The event must be complete.
  void give_back(DriverEvent event) {
    const auto shared = shares_.find(event);
    if (shared == shares_.end()) return spare_.push_back(event);
    if (--shared->second == 0) shares_.erase(shared);
  }

  auto fields() const { return std::tie(spare_, shares_); }

 private:
  Driver& driver_;
  DeviceId device_;
  std::vector<DriverEvent> all_;
  std::vector<DriverEvent> spare_;
  std::map<DriverEvent, std::uint32_t> shares_;
};

}  // namespace dagwright
