#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "dagwright/runtime.hpp"
#include "dagwright/seams/write_once.hpp"

namespace dagwright {

/// Where data can be: on the host, or in one context.
enum class Location : std::uint32_t { host = 0 };

inline Location location_of(const World& world, DeviceId device) {
  return static_cast<Location>(1 + (world.shared_context ? 0 : index_of(device)));
}

std::size_t location_count(const World& world);

/// A buffer's replicas, one for each location, allocated on first use. It does not know which are current.
class BufferStorage {
 public:
  BufferStorage(RuntimeCore& core, std::size_t size, void* host_data);
  BufferStorage(const BufferStorage&) = delete;
  BufferStorage& operator=(const BufferStorage&) = delete;

  /// These may call the driver, so no graph lock may be held.
  std::byte* allocate_on(DeviceId device);
  std::byte* allocate_on_host();

  /// The replica must be allocated already.
  std::byte* address(Location location) const { return replicas_[index_of(location)].peek().address; }

  /// Frees every replica. No command may still use one.
  void release();
  bool released() const { return released_; }

  RuntimeCore& core() const { return core_; }
  std::size_t size() const { return size_; }
  bool has_host_data() const { return host_data_ != nullptr; }
  bool pageable_on_host() const;

 private:
  struct Replica {
    std::byte* address = nullptr;
    DeviceId device{};
  };

  void refuse_if_released() const;

  RuntimeCore& core_;
  std::size_t size_;
  void* host_data_;
  std::deque<WriteOnce<Replica>> replicas_;
  bool released_ = false;
};

}  // namespace dagwright
