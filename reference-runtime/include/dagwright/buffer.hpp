#pragma once

#include <cstddef>

#include "dagwright/command.hpp"
#include "dagwright/ids.hpp"
#include "dagwright/owned.hpp"

namespace dagwright {

class RuntimeCore;

/// Holds a range of a buffer on the host. Conflicting commands wait until it is released or destroyed.
class HostAccessor {
 public:
  HostAccessor(HostAccessor&& other) noexcept;
  HostAccessor& operator=(HostAccessor&& other) noexcept;
  ~HostAccessor() { release(); }

  template <class T = std::byte>
  T* data() const {
    return static_cast<T*>(data_);
  }
  void release() noexcept;

  auto fields() const { return std::tie(event_); }

 private:
  friend class SubBuffer;
  HostAccessor(RuntimeCore& core, Event event, void* data) : core_(&core), event_(event), data_(data) {}

  RuntimeCore* core_;
  Event event_;
  void* data_;
};

/// A range of a buffer: a plain handle, valid while the `Buffer` lives. Disjoint ranges never conflict.
class SubBuffer {
 public:
  std::size_t size() const { return range_.size(); }
  SubBuffer sub_buffer(std::size_t offset, std::size_t size) const {
    if (size == 0 || offset > range_.size() || size > range_.size() - offset) refuse_range();
    return {storage_, id_, {range_.begin + offset, range_.begin + offset + size}};
  }
  Access access(AccessMode mode) const { return {storage_, id_, mode, range_}; }

  /// Where a command on that device, or a host task, finds the range. Each allocates at its first use, and
  /// the address then stays.
  void* address_on(DeviceId device) const;
  void* address_on_host() const;

  /// Blocks until earlier conflicting commands are complete and the data is on the host.
  HostAccessor acquire(AccessMode mode = AccessMode::read_write, const Identity& identity = {},
                       Origin origin = Origin::here()) const;

 protected:
  SubBuffer(BufferStorage* storage, BufferId id, ByteRange range)
      : storage_(storage), id_(id), range_(range) {}

 private:
  [[noreturn]] static void refuse_range();

  BufferStorage* storage_;
  BufferId id_;
  ByteRange range_;
};

inline Access read(const SubBuffer& buffer) { return buffer.access(AccessMode::read); }
inline Access write(const SubBuffer& buffer) { return buffer.access(AccessMode::write); }
inline Access read_write(const SubBuffer& buffer) { return buffer.access(AccessMode::read_write); }

/// Tracked storage: the runtime orders conflicting accesses and moves the data. It must not outlive its
/// runtime.
class Buffer : public SubBuffer {
 public:
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  /// Calls `destroy`. A device failure is left for the next wait to throw.
  ~Buffer();

  /// Allocates now rather than at the first use.
  void reserve_on(DeviceId device) const;
  void reserve_on_host() const;

  /// Blocks for the buffer's users, writes back to the host data if it was given any, and frees the storage.
  /// A later use throws `InputError`.
  void destroy(Origin origin = Origin::here());
  /// The same with no write-back. The host data holds whatever host accessors and host tasks last saw.
  void discard(Origin origin = Origin::here());

 private:
  friend class Runtime;
  explicit Buffer(Owned<BufferStorage> storage);
  void end(bool writes_back, Origin origin);
  void end_quietly(bool writes_back = true, Origin origin = {}) noexcept;

  Owned<BufferStorage> owned_;
};

}  // namespace dagwright
