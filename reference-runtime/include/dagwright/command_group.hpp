#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "dagwright/buffer.hpp"
#include "dagwright/command.hpp"
#include "dagwright/kernel.hpp"

namespace dagwright {

/// One end of a copy or fill: a buffer, or untracked memory.
class Endpoint {
 public:
  Endpoint(const SubBuffer& buffer) : access_(read(buffer)) {}
  Endpoint(const void* pointer) : pointer_(const_cast<void*>(pointer)) {}

 private:
  friend class CommandGroup;
  Access access_;
  void* pointer_ = nullptr;
};

/// Describes one command. Start from one of the five kinds, add to it, and hand it to `Queue::submit`,
/// which consumes it.
class CommandGroup {
 public:
  static CommandGroup launch(Kernel kernel, const LaunchShape& shape, const LaunchCost& cost = {});
  static CommandGroup host_task(HostFunction body);
  static CommandGroup copy(const Endpoint& from, const Endpoint& to, std::size_t bytes);
  /// `pattern_bytes` is 1, 2 or 4, and divides both `bytes` and the address.
  static CommandGroup fill(const Endpoint& to, std::size_t bytes, std::uint32_t pattern,
                           std::uint32_t pattern_bytes = 1);
  /// The queue's later commands wait for it. Without `after` it follows all the queue's earlier commands.
  static CommandGroup barrier() { return {}; }

  CommandGroup& after(Event event) {
    command_.after.push_back(event);
    return *this;
  }

  /// Declares an access without passing the buffer.
  CommandGroup& uses(const Access& access) {
    command_.accesses.push_back(access);
    return *this;
  }

  /// Declares an access and passes a pointer to its data.
  CommandGroup& argument(const Access& access) { return uses(access).argument_within_last_use(0); }

  /// Passes a pointer `offset` bytes into the access that was declared last.
  CommandGroup& argument_within_last_use(std::size_t offset) {
    if (command_.accesses.empty() || offset >= command_.accesses.back().range.size())
      refuse("the argument does not lie within the access that was declared last");
    Arguments& list = arguments();
    list.add(static_cast<void*>(nullptr));
    buffer_pointers_.push_back({static_cast<std::uint32_t>(list.count() - 1),
                                static_cast<std::uint32_t>(command_.accesses.size() - 1), offset});
    return *this;
  }

  /// Passes a value, or a pointer to untracked memory.
  template <class T>
  CommandGroup& argument(const T& value) {
    static_assert(!std::is_base_of_v<SubBuffer, T>, "pass read(buffer), write(buffer) or read_write(buffer)");
    arguments().add(value);
    return *this;
  }

  CommandGroup& argument_bytes(const void* bytes, std::size_t size) {
    arguments().add_bytes(bytes, size);
    return *this;
  }

  CommandGroup& identify(const Identity& identity) {
    command_.identity = identity;
    return *this;
  }

  /// For a kernel, a copy or a fill; see `seams/stopwatch.hpp`.
  CommandGroup& time_with(Stopwatch& stopwatch);

  /// Promises that the event will not be used, which can save recording one in the driver.
  CommandGroup& discard_event() {
    command_.event_wanted = false;
    return *this;
  }

 private:
  friend class Queue;

  /// A pointer in the operation that is known only once the buffer is allocated where the command runs.
  struct BufferPointer {
    static constexpr std::uint32_t source = UINT32_MAX;
    static constexpr std::uint32_t destination = UINT32_MAX - 1;
    std::uint32_t target;  ///< An argument's index, `source` or `destination`.
    std::uint32_t access;
    std::size_t offset;
  };

  CommandGroup() {}  // NOLINT(modernize-use-equals-default): `= default` would zero all its room.
  [[noreturn]] static void refuse(const char* why);

  Arguments& arguments() {
    if (auto* const launch = std::get_if<Launch>(&command_.operation)) return launch->arguments;
    if (auto* const task = std::get_if<HostTask>(&command_.operation)) return task->arguments;
    refuse("only kernels and host tasks take arguments");
  }

  void* bind(const Endpoint& endpoint, std::uint32_t target, std::size_t bytes);
  void set_pointer(std::uint32_t target, void* pointer) {
    target < BufferPointer::destination ? arguments().set_pointer(target, pointer)
                                        : set_endpoint(target, pointer);
  }
  void set_endpoint(std::uint32_t target, void* pointer);

  Command command_;
  Kernel kernel_;
  SmallVector<BufferPointer, 4> buffer_pointers_;
  bool submitted_ = false;
};

}  // namespace dagwright
