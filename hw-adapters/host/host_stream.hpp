#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "dagwright/operation.hpp"
#include "dagwright/seams/guarded.hpp"

namespace dagwright::hw {

/// A FIFO of work on its own thread, which starts with the first item.
class HostStream {
 public:
  /// Stands for a stream's first `items` items.
  struct Mark {
    HostStream* stream = nullptr;
    std::uint64_t items = 0;

    auto fields() const { return std::tie(items); }
  };

  /// A launch's function is the address of its `KernelDefinition`. A mark is waited for. The time is written
  /// to a pointer.
  using Item = std::variant<Launch, Copy, Fill, Mark, Nanoseconds*>;

  explicit HostStream(Platform& platform)
      : platform_(platform), state_(platform), added_(platform), retired_(platform) {}
  HostStream(const HostStream&) = delete;
  HostStream& operator=(const HostStream&) = delete;
  ~HostStream();

  /// Blocks while the stream is full.
  void add(Item item);
  Mark tail();

  /// Both throw `DeviceError` once a kernel of this stream, or of one that it waited for, has thrown.
  bool reached(std::uint64_t items);
  void await(std::uint64_t items);

 private:
  struct State {
    std::vector<Item> waiting;
    std::uint64_t added = 0;
    std::uint64_t retired = 0;
    std::uint64_t earliest_awaited = UINT64_MAX;
    std::optional<ThreadId> thread;
    std::string failure;
    bool closing = false;

    auto fields() const { return std::tie(added, retired); }
  };

  void await_retired(std::uint64_t items);
  void drain();
  void execute(const Item& item);

  Platform& platform_;
  Guarded<State> state_;
  Condition added_;
  Condition retired_;
};

}  // namespace dagwright::hw
