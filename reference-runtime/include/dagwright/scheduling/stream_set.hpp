#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include "dagwright/seams/driver.hpp"

namespace dagwright {

/// Owns the streams behind the lanes.
class StreamSet {
 public:
  explicit StreamSet(Driver& driver) : driver_(driver) {}
  StreamSet(const StreamSet&) = delete;
  StreamSet& operator=(const StreamSet&) = delete;
  ~StreamSet() {
    for (const Stream stream : streams_) driver_.destroy(stream);
  }

  /// Valid until the next call.
  std::span<const Stream> create(DeviceId device, Priority priority, std::size_t count) {
    for (std::size_t made = 0; made < count; ++made)
      streams_.push_back(driver_.create_stream(device, priority));
    return std::span(streams_).last(count);
  }

  auto fields() const { return std::tie(streams_); }

 private:
  Driver& driver_;
  std::vector<Stream> streams_;
};

}  // namespace dagwright
